#include "tb/cosim/port/port.h"

#include <ctype.h>
#include <string.h>

#include "base/alloc.h"
#include "base/suggest.h"
#include "csim/sched/block_reference.h"
#include "csim/sched/warp_reference.h"

_Static_assert(sizeof(BlockOut) <= sizeof(WarpOut), "PortOut has as many words as a WarpOut");

const PortInfo port_infos[PORT_KINDS] = {
    [PORT_WARP] = {"warp", "warp scheduler", "warp_scheduler", "warp", warp_policy_names,
                   WARP_POLICY_COUNT, WARP_PORT_VERSION},
    [PORT_BLOCK] = {"block", "block dispatcher", "block_dispatcher", "dispatch", block_policy_names,
                    BLOCK_POLICY_COUNT, BLOCK_PORT_VERSION},
};

bool port_find(const char *name, PortKind *kind, Error *error) {
  const char *names[] = {port_infos[PORT_WARP].name, port_infos[PORT_BLOCK].name};
  int index = find_name("port", name, names, PORT_KINDS, error);
  if (index >= 0) *kind = (PortKind)index;
  return index >= 0;
}

static const Parameter warp_parameters[] = {
    {"warps", offsetof(PortParams, warp.warps), 1, WARP_MAX_WARPS, true},
    {"blocks", offsetof(PortParams, warp.blocks), 1, WARP_MAX_BLOCKS, true},
    {"slots", offsetof(PortParams, warp.slots), 1, WARP_MAX_SLOTS, true},
#define POLICY_KEY(policy, name, usual, least, most, ...) \
  {#policy "_" #name, offsetof(PortParams, warp.policy##_##name), least, most, false},
#include "csim/sched/warp_policies.def"
    {0},
};

static const Parameter block_parameters[] = {
    {"sms", offsetof(PortParams, block.sms), 1, BLOCK_MAX_SMS, true},
    {"sm_blocks", offsetof(PortParams, block.sm_blocks), 1, BLOCK_MAX_PER_SM, true},
    {"sm_warps", offsetof(PortParams, block.sm_warps), 1, WARP_MAX_WARPS, true},
    {"sm_registers", offsetof(PortParams, block.sm_registers), 0, BLOCK_MAX_NEED, true},
    {"sm_shared", offsetof(PortParams, block.sm_shared), 0, BLOCK_MAX_NEED, true},
#define POLICY_KEY(policy, name, usual, least, most, ...) \
  {#policy "_" #name, offsetof(PortParams, block.policy##_##name), least, most, false},
#include "csim/sched/block_policies.def"
    {0},
};

PortParams port_params(const GpuConfig *config, PortKind kind) {
  if (kind == PORT_WARP)
    return (PortParams){kind, .warp = config_warp_params(config), .rtl = config->rtl};
  return (PortParams){kind, .block = config_block_params(config), .rtl = config->rtl};
}

const Parameter *port_parameters(PortKind kind) {
  return kind == PORT_WARP ? warp_parameters : block_parameters;
}

char *parameter_verilog_name(const Parameter *parameter) {
  char *name = xstrdup(parameter->name);
  for (char *c = name; *c; c++) *c = (char)toupper(*c);
  return name;
}

uint32_t parameter_get(const Parameter *parameter, const PortParams *params) {
  uint32_t value;
  memcpy(&value, (const char *)params + parameter->offset, sizeof value);
  return value;
}

void parameter_set(const Parameter *parameter, PortParams *params, uint32_t value) {
  memcpy((char *)params + parameter->offset, &value, sizeof value);
}

const char *port_policy_name(const PortParams *params) {
  return params->kind == PORT_WARP ? warp_policy_names[params->warp.policy]
                                   : block_policy_names[params->block.policy];
}

PortStats port_policy_stats(const PortParams *params) {
  return params->kind == PORT_WARP ? warp_reference_stats(params->warp.policy)
                                   : block_reference_stats(params->block.policy);
}

bool port_set_policy(PortParams *params, const char *name, Error *error) {
  const PortInfo *info = &port_infos[params->kind];
  int policy = find_name(info->title, name, info->policies, info->policy_count, error);
  if (policy < 0) return false;
  if (params->kind == PORT_WARP)
    params->warp.policy = (WarpPolicy)policy;
  else
    params->block.policy = (BlockPolicy)policy;
  return true;
}
