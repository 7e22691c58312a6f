#include "csim/exec/spaces.h"

Allocation space_reach_mapped(const Warp *warp, uint64_t address, bool writes) {
  if (warp->access) return (Allocation){0};
  Allocation reach = mappings_reach(device_mappings(warp->launch->memory), address, writes);
  if (reach.bytes && !writes) reach.bytes -= READ_PAST;
  return reach;
}

static void refuse(Warp *warp, const Op *op, unsigned l, Space space, uint64_t address,
                   unsigned bytes, bool writes, bool is_inside) {
  static const char *const names[][2] = {
      [SPACE_GLOBAL] = {"global", "any allocation"},
      [SPACE_SHARED] = {"shared", "the block's shared memory"},
      [SPACE_LOCAL] = {"local", "the thread's stack"},
      [SPACE_CONSTANT] = {"constant", "any allocation"},
      [SPACE_PARAM] = {"parameter", "what the kernel may use of its parameters"}};
  const Mapping *mapping = mappings_find(device_mappings(warp->launch->memory), address, 1);
  const char *action = !writes ? "load" : op->kind == ACCESS_ATOMIC ? "atomic" : "store";
  if (is_inside)
    warp_fault(warp, op, l, FAULT_MISALIGNED, "misaligned %u-byte %s at %s address 0x%lx", bytes,
               action, names[space][0], address);
  else if (mapping && writes && mapping->flags & DEVICE_READ_ONLY)
    warp_fault(warp, op, l, FAULT_ILLEGAL_ADDRESS,
               "illegal %u-byte %s at address 0x%lx, which was registered as read-only", bytes,
               action, address);
  else
    warp_fault(warp, op, l, FAULT_ILLEGAL_ADDRESS,
               "illegal %u-byte %s at %s address 0x%lx, outside %s", bytes, action, names[space][0],
               address, names[space][1]);
  warp->launch->fault.address = address;
}

bool space_check(Warp *warp, const Op *op, unsigned l, Space space, uint64_t *address,
                 unsigned bytes, bool writes) {
  bool is_aligned = *address % bytes == 0;
  bool is_inside = allocation_holds(space_reach(warp, space, *address, writes), *address, bytes);
  if (!is_inside && space == SPACE_GLOBAL) {
    uint64_t alias = mappings_alias(device_mappings(warp->launch->memory), *address, bytes, writes);
    if (alias && is_aligned && warp->access) *address = alias;
    is_inside = alias;
  }
  if (is_inside && is_aligned) return true;
  refuse(warp, op, l, space, *address, bytes, writes, is_inside);
  return false;
}

bool shared_address(Warp *warp, const Op *op, unsigned l, bool writes, uint64_t *address) {
  *address = lane_read(warp, op->source[0], l) + (uint64_t)op->offset;
  if (op->is_generic && space_resolve(address) != SPACE_SHARED) {
    warp_fault(warp, op, l, FAULT_ILLEGAL_ADDRESS,
               "%s needs an address in shared memory, not 0x%lx", op->instruction->mnemonic,
               *address);
    return false;
  }
  *address = space_narrow(SPACE_SHARED, *address);
  return space_check(warp, op, l, SPACE_SHARED, address, op->access_bytes, writes);
}

void space_gather(const Warp *warp, uint64_t address, uint64_t bytes) {
  const Launch *launch = warp->launch;
  if (launch->gather)
    launch->gather(launch->gather_context, space_timed_address(warp, address), bytes);
}

uint8_t *generic_bytes(Warp *warp, const Op *op, unsigned l, uint64_t address, unsigned bytes) {
  Space space = space_resolve(&address);
  if (!space_check(warp, op, l, space, &(uint64_t){address}, bytes, false)) return NULL;
  if (space == SPACE_GLOBAL) space_gather(warp, address, bytes);
  return image_at(space_image(warp, space), address, l);
}
