#include "tb/stimulus/sizes.h"

#include "base/alloc.h"
#include "base/file.h"

/* The most for which sm_o has 7 bits. A module need not serve more unless its GPU has more. */
enum { NARROW_SMS = 128 };

static const struct {
  uint32_t warps, blocks, slots;
  uint32_t sms, registers, shared, queue;
} sizes[SIZES] = {
    [SIZE_SMALLEST] = {1, 1, 1, 1, 32, 0, 1},
    [SIZE_ODD] = {13, 5, 3, 5, 600, 419, 3},
    [SIZE_FERMI] = {48, 8, 2, 15, 32768, 49152, 32},
    [SIZE_LARGEST] = {WARP_MAX_WARPS, WARP_MAX_BLOCKS, WARP_MAX_SLOTS, NARROW_SMS, BLOCK_MAX_NEED,
                      BLOCK_MAX_NEED, BLOCK_MAX_STEAL_QUEUE},
};

PortParams params_at_size(const PortParams *params, Size size) {
  PortParams sized = *params;
  if (params->kind == PORT_WARP) {
    sized.warp.warps = sizes[size].warps;
    sized.warp.blocks = sizes[size].blocks;
    sized.warp.slots = sizes[size].slots;
  } else {
    bool is_wide = size == SIZE_LARGEST && params->block.sms > NARROW_SMS;
    sized.block.sms = is_wide ? BLOCK_MAX_SMS : sizes[size].sms;
    sized.block.sm_blocks = sizes[size].blocks;
    sized.block.sm_warps = sizes[size].warps;
    sized.block.sm_registers = sizes[size].registers;
    sized.block.sm_shared = sizes[size].shared;
    sized.block.steal_queue = sizes[size].queue;
  }
  return sized;
}

bool same_size(const PortParams *a, const PortParams *b) {
  for (const Parameter *size = port_parameters(a->kind); size->is_size; size++)
    if (parameter_get(size, a) != parameter_get(size, b)) return false;
  return true;
}

bool design_takes_size(const Design *design, const PortParams *params, Error *error) {
  bool ok = true;
  for (const Parameter *size = port_parameters(params->kind); ok && size->is_size; size++) {
    char *name = parameter_verilog_name(size), *setting = xasprintf("%s=", name);
    ok = parameter_get(size, params) == parameter_get(size, &design->port.params);
    for (size_t i = 0; i < arrlenu(design->parameters); i++)
      ok |= has_prefix(design->parameters[i], setting);
    if (!ok) fail(error, "it has no parameter %s", name);
    free(name), free(setting);
  }
  return ok;
}

static const char *plural(uint32_t count) { return count == 1 ? "" : "s"; }

char *size_text(const PortParams *params) {
  const WarpParams *warp = &params->warp;
  const BlockParams *block = &params->block;
  if (params->kind == PORT_BLOCK)
    return xasprintf("%u SM%s of %u block%s", block->sms, plural(block->sms), block->sm_blocks,
                     plural(block->sm_blocks));
  return xasprintf("%u warp%s, %u block%s, %u slot%s", warp->warps, plural(warp->warps),
                   warp->blocks, plural(warp->blocks), warp->slots, plural(warp->slots));
}
