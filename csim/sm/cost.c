#include "csim/sm/cost.h"

#define COST(unit, name)                                                                           \
  (OpCost) {                                                                                       \
    unit, config->sm_pipeline_cycles + config->latency_##name, .interval = config->interval_##name \
  }

static OpCost lsu_cost(const GpuConfig *config, uint32_t latency) {
  return (OpCost){UNIT_LSU, config->sm_pipeline_cycles + latency, .interval = 1};
}

static OpCost pipeline_cost(const GpuConfig *config, OpClass op_class) {
  UnitClass f64 = config->sfu_runs_f64 ? UNIT_SFU : UNIT_SP;
  switch (op_class) {
    case OP_INT_ADD: return COST(UNIT_SP, int_add);
    case OP_INT_MAX: return COST(UNIT_SP, int_max);
    case OP_INT_MUL: return COST(UNIT_SP, int_mul);
    case OP_INT_MAD: return COST(UNIT_SP, int_mad);
    case OP_INT_DIV: return COST(UNIT_SFU, int_div);
    case OP_F32_ADD: return COST(UNIT_SP, f32_add);
    case OP_F32_MAX: return COST(UNIT_SP, f32_max);
    case OP_F32_MUL: return COST(UNIT_SP, f32_mul);
    case OP_F32_MAD: return COST(UNIT_SP, f32_mad);
    case OP_F32_DIV: return COST(UNIT_SFU, f32_div);
    case OP_F64_ADD: return COST(f64, f64_add);
    case OP_F64_MAX: return COST(f64, f64_max);
    case OP_F64_MUL: return COST(f64, f64_mul);
    case OP_F64_MAD: return COST(f64, f64_mad);
    case OP_F64_DIV: return COST(UNIT_SFU, f64_div);
    case OP_SHUFFLE: return COST(UNIT_SP, shuffle);
    case OP_SFU: return COST(UNIT_SFU, sfu);
    case OP_PARAM:
    case OP_CONSTANT: return lsu_cost(config, config->constant_latency);
    case OP_SHARED: return lsu_cost(config, config->shared_latency);
    case OP_FENCE:
    case OP_LOCAL:
    case OP_GLOBAL:
    case OP_TEXTURE: return lsu_cost(config, config->l1_latency);
    default: return COST(UNIT_SP, simple);
  }
}

static WarpUnit unit_kind(OpClass op_class, UnitClass pipeline) {
  switch (op_class) {
    case OP_F32_ADD:
    case OP_F32_MAX:
    case OP_F32_MUL:
    case OP_F32_MAD: return WARP_UNIT_F32;
    case OP_F64_ADD:
    case OP_F64_MAX:
    case OP_F64_MUL:
    case OP_F64_MAD: return WARP_UNIT_F64;
    default:
      if (pipeline == UNIT_LSU) return WARP_UNIT_MEMORY;
      return pipeline == UNIT_SFU ? WARP_UNIT_SFU : WARP_UNIT_INTEGER;
  }
}

OpCost op_cost(const GpuConfig *config, OpClass op_class) {
  OpCost cost = pipeline_cost(config, op_class);
  cost.kind = unit_kind(op_class, cost.unit);
  return cost;
}
