#include "csim/sm/plan.h"

#include "base/alloc.h"

static uint8_t group_of(const OpTiming *timing, const OpCost *cost) {
  if (timing->is_load && timing->op_class == OP_GLOBAL) return GROUP_LOAD;
  return cost->kind == WARP_UNIT_F64 && cost->unit == UNIT_SFU ? GROUP_F64_ON_SFU
                                                               : (uint8_t)cost->kind;
}

static OpPlan plan_op(const GpuConfig *config, const OpTiming *timing, const OpCost *cost) {
  OpPlan plan = {.timing = timing,
                 .guard = timing->guard ? timing->slots[timing->guard - 1] : NO_SLOT,
                 .guard_cycles = timing->guard ? (uint16_t)config->sm_guard_cycles : 0,
                 .latency = (uint16_t)cost->latency,
                 .interval = (uint16_t)cost->interval,
                 .unit = (uint8_t)cost->unit,
                 .kind = (uint8_t)cost->kind,
                 .group = group_of(timing, cost),
                 .written = timing->write_count ? timing->slots[0] : NO_SLOT,
                 .waits_oddly = timing->slot_count > PLAN_SLOTS || timing->drains ||
                                timing->op_class == OP_FENCE || timing->copy >= COPY_WAITS,
                 .issues_oddly = timing->write_count > 1 || timing->copy ||
                                 timing->op_class >= OP_BRANCH || config->ideal_barriers};
  for (unsigned i = 0; i < PLAN_SLOTS; i++)
    plan.slots[i] = i < timing->slot_count ? timing->slots[i] : NO_SLOT;
  return plan;
}

OpPlan *plan_kernel(const GpuConfig *config, const Kernel *kernel) {
  OpCost costs[OP_CLASS_COUNT];
  for (OpClass op_class = 0; op_class < OP_CLASS_COUNT; op_class++)
    costs[op_class] = op_cost(config, op_class);
  OpPlan *plans = xaligned((kernel->op_count + 1) * sizeof *plans);
  for (unsigned pc = 0; pc < kernel->op_count; pc++)
    plans[pc] = plan_op(config, &kernel->timing[pc], &costs[kernel->timing[pc].op_class]);
  return plans;
}
