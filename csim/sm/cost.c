#include "csim/sm/cost.h"

#define COST(unit, name)                                                                           \
  (OpCost) {                                                                                       \
    unit, config->sm_pipeline_cycles + config->latency_##name, .interval = config->interval_##name \
  }

static OpCost lsu_cost(const GpuConfig *config, uint32_t latency) {
  return (OpCost){UNIT_LSU, config->sm_pipeline_cycles + latency, .interval = config->lsu_interval};
}

/* A sub-core's branches have a unit of their own, and so do not hold its integer unit. */
static OpCost control_cost(const GpuConfig *config) {
  OpCost cost = COST(UNIT_SP, simple);
  if (config->sm_sub_cores) cost.interval = 1;
  return cost;
}

static OpCost tensor_cost(const GpuConfig *config, OpClass op_class) {
  uint32_t macs = 512U << (op_class - OP_TENSOR_512),
           interval = (macs - 1) / config->tensor_macs + 1;
  return (OpCost){UNIT_SP, config->sm_pipeline_cycles + interval + config->tensor_latency,
                  .interval = interval};
}

static OpCost pipeline_cost(const GpuConfig *config, OpClass op_class) {
  UnitClass f64 = config->sfu_runs_f64 && !config->sm_sub_cores ? UNIT_SFU : UNIT_SP;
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
    case OP_F64_DIV: return COST(config->sm_sub_cores ? f64 : UNIT_SFU, f64_div);
    case OP_SHUFFLE: return COST(config->sm_sub_cores ? UNIT_LSU : UNIT_SP, shuffle);
    case OP_SFU: return COST(UNIT_SFU, sfu);
    case OP_CONVERT: return COST(UNIT_SFU, convert);
    case OP_SPECIAL: return COST(UNIT_SP, special);
    case OP_TENSOR_512 ... OP_TENSOR_4096: return tensor_cost(config, op_class);
    case OP_BRANCH:
    case OP_BARRIER:
    case OP_EXIT: return control_cost(config);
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

/* A sub-core multiplies integers in its FP32 unit, and compares floats in its integer unit. */
static WarpUnit unit_kind(const GpuConfig *config, OpClass op_class, UnitClass pipeline) {
  bool has_sub_cores = config->sm_sub_cores;
  switch (op_class) {
    case OP_INT_MUL:
    case OP_INT_MAD: return has_sub_cores ? WARP_UNIT_F32 : WARP_UNIT_INTEGER;
    case OP_F32_MAX: return has_sub_cores ? WARP_UNIT_INTEGER : WARP_UNIT_F32;
    case OP_F64_DIV: return has_sub_cores ? WARP_UNIT_F64 : WARP_UNIT_SFU;
    case OP_TENSOR_512 ... OP_TENSOR_4096: return has_sub_cores ? WARP_UNIT_TENSOR : WARP_UNIT_F32;
    case OP_F32_ADD:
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
  cost.kind = unit_kind(config, op_class, cost.unit);
  return cost;
}
