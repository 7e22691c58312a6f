#include "csim/sched/block_reference.h"

#include "csim/sched/block_policies.h"

BlockPort *block_reference_create(const BlockParams *params) {
  static BlockPort *(*const constructors[])(const BlockParams *) = {
#define BLOCK_POLICY(ID, id, ...) [BLOCK_##ID] = block_##id##_create,
#include "csim/sched/block_policies.def"
  };
  BlockPort *port = constructors[params->policy](params);
  port->stat_count = block_reference_stats(params->policy).count;
  return port;
}

PortStats block_reference_stats(BlockPolicy policy) {
  PortStats stats[BLOCK_POLICY_COUNT] = {0};
#define POLICY_STAT(ID, name, bits, help) port_stats_add(&stats[BLOCK_##ID], "stat_" #name, bits);
#include "csim/sched/block_policies.def"
  return stats[policy];
}
