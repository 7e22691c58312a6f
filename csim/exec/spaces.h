/* Where the bytes of each state space are, and who may touch them. Private to csim/exec. */
#pragma once

#include "csim/exec/mappings.h"
#include "csim/exec/paths.h"

/* Lane l's address `a` is at bytes + (a - first) + l * stride. */
typedef struct {
  uint8_t *bytes;
  uint64_t first;
  size_t stride;
} Image;

static inline uint8_t *image_at(Image image, uint64_t address, unsigned l) {
  return image.bytes + (int64_t)(address - image.first) + l * image.stride;
}

static inline Image space_image(const Warp *warp, Space space) {
  switch (space) {
    case SPACE_SHARED: return (Image){.bytes = warp->block->shared};
    case SPACE_LOCAL: return (Image){.bytes = warp->local, .stride = warp->local_stride};
    case SPACE_PARAM: return (Image){.bytes = (uint8_t *)warp->launch->parameters};
    default: return (Image){device_bytes(warp->launch->memory, DEVICE_BASE), DEVICE_BASE, 0};
  }
}

/* Finds the space of a generic address, and makes it an address within that space. */
static inline Space space_resolve(uint64_t *address) {
  static const struct {
    uint64_t base;
    Space space;
  } windows[] = {
      {SHARED_WINDOW, SPACE_SHARED}, {LOCAL_WINDOW, SPACE_LOCAL}, {PARAM_WINDOW, SPACE_PARAM}};
  for (size_t i = 0; i < COUNT_OF(windows); i++) {
    if (*address - windows[i].base + SHARED_SLACK > UINT32_MAX) continue;
    *address -= windows[i].base;
    return windows[i].space;
  }
  return SPACE_GLOBAL;
}

/* Outside device memory, addresses have 32 bits. */
static inline uint64_t space_narrow(Space space, uint64_t address) {
  return space == SPACE_GLOBAL || space == SPACE_CONSTANT ? address : (uint64_t)(int32_t)address;
}

/* Those of a mapping's addresses that need neither an alias nor care at the end of its pages. */
Allocation space_reach_mapped(const Warp *warp, uint64_t address, bool writes);

/* Addresses near `address` that the running instruction may use as they are. */
static inline Allocation space_reach(const Warp *warp, Space space, uint64_t address, bool writes) {
  Launch *launch = warp->launch;
  uint64_t slack = writes ? 0 : SHARED_SLACK;
  switch (space) {
    case SPACE_SHARED: return (Allocation){-slack, warp->block->shared_bytes + 2 * slack};
    case SPACE_LOCAL: return (Allocation){0, warp->local_stride};
    case SPACE_PARAM: return (Allocation){0, writes ? 0 : launch->kernel->parameter_bytes};
    default: break;
  }
  Allocation *last = &launch->reached[writes][warp->pc % COUNT_OF(launch->reached[0])];
  if (allocation_holds(*last, address, 1)) return *last;
  *last = device_reach(launch->memory, address, writes);
  return last->bytes || space != SPACE_GLOBAL ? *last : space_reach_mapped(warp, address, writes);
}

/* Whether the access is allowed. If not, the launch has its fault. In a timed step, an address in
 * one of the host's mappings becomes its alias. */
bool space_check(Warp *warp, const Op *op, unsigned l, Space space, uint64_t *address,
                 unsigned bytes, bool writes);

/* Finds and checks lane l's address, for an instruction that takes only shared memory. */
bool shared_address(Warp *warp, const Op *op, unsigned l, bool writes, uint64_t *address);

/* The address by which the timing model knows a byte that may be loaded. */
static inline uint64_t space_timed_address(const Warp *warp, uint64_t address) {
  if (address - DEVICE_BASE < DEVICE_SPAN) return address;
  return mappings_alias(device_mappings(warp->launch->memory), address, 1, false);
}

/* Brings a range of device memory out of the caches, to be used directly. */
void space_gather(const Warp *warp, uint64_t address, uint64_t bytes);

/* Checks and gathers a generic address. Returns NULL after a fault. */
uint8_t *generic_bytes(Warp *warp, const Op *op, unsigned l, uint64_t address, unsigned bytes);

/* Fills in all that is not particular to a lane. */
static inline void access_begin(Access *access, const Warp *warp, const Op *op, Space space,
                                LaneMask lanes) {
  access->space = op->is_call_parameter ? SPACE_PARAM : space;
  access->kind = op->kind;
  access->cache = op->cache;
  access->shape = SHAPE_SCATTERED;
  access->acquires = op->acquires;
  access->releases = op->releases;
  access->lanes = lanes;
  access->bytes = op->access_bytes;
  access->op = op;
  access->changes = &warp->launch->changes;
  access->registers = warp->banks[BANK_REGISTERS];
}

/* Copies what a store or atomic is to write, since the registers may change before it does. */
void access_capture(Access *access, const Warp *warp, const Op *op);

/* The operands of an Access made by cp.async. */
enum { COPY_TO, COPY_BYTES };

void access_apply(const Access *access, LaneMask lanes, Image image);
