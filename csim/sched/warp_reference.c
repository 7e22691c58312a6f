#include "csim/sched/warp_reference.h"

#include "csim/sched/warp_core.h"

#define WARP_POLICY(ID, id, ...) extern const WarpRules warp_##id##_rules;
#include "csim/sched/warp_policies.def"

WarpPort *warp_reference_create(const WarpParams *params) {
  static const WarpRules *const rules[] = {
#define WARP_POLICY(ID, id, ...) [WARP_##ID] = &warp_##id##_rules,
#include "csim/sched/warp_policies.def"
  };
  WarpPort *port = warp_core_create(params, rules[params->policy]);
  port->stat_count = warp_reference_stats(params->policy).count;
  return port;
}

PortStats warp_reference_stats(WarpPolicy policy) {
  PortStats stats[WARP_POLICY_COUNT] = {0};
#define POLICY_STAT(ID, name, bits, help) port_stats_add(&stats[WARP_##ID], "stat_" #name, bits);
#include "csim/sched/warp_policies.def"
  return stats[policy];
}
