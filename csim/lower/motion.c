#include "csim/lower/motion.h"

#include "csim/lower/code.h"
#include "csim/sm/cost.h"

/* Such an access has to stay beside its call or return, and cannot have a guard. */
static bool passes_argument(const PtxFunction *function, const PtxInstruction *access) {
  if (access->space != PTX_SPACE_PARAM) return false;
  if (access->opcode == PTX_OP_ST) return true;
  const PtxOperand *base = access->operands[1].elements;
  if (base->kind != PTX_OPERAND_VARIABLE) return !function->is_kernel;
  return !ptx_is_parameter(function, base->variable);
}

static bool is_plain_access(const PtxFunction *function, const PtxInstruction *access) {
  return is_weak(access) && !passes_argument(function, access);
}

static bool is_relaxed_atomic(const PtxInstruction *instruction) {
  PtxModifier order = ptx_modifier_among(instruction, PTX_MOD_VOLATILE, PTX_MOD_MMIO);
  return (instruction->opcode == PTX_OP_ATOM || instruction->opcode == PTX_OP_RED) &&
         (!order || order == PTX_MOD_RELAXED);
}

Motion motion_of(const PtxFunction *function, const PtxInstruction *instruction) {
  if (instruction->is_opaque || reads_clock(instruction->operands, instruction->operand_count))
    return MOTION_NONE;
  if (instruction->opcode == PTX_OP_STEP &&
      (!instruction->operand_count || op_class(instruction) == OP_BRANCH))
    return MOTION_NONE;
  switch (ptx_opcode_effect(instruction->opcode)) {
    case PTX_EFFECT_PURE: return uses_carry(instruction) ? MOTION_LOCAL : MOTION_FREE;
    case PTX_EFFECT_LOAD: return is_plain_access(function, instruction) ? MOTION_LOAD : MOTION_NONE;
    case PTX_EFFECT_STORE:
      return is_plain_access(function, instruction) ? MOTION_STORE : MOTION_NONE;
    case PTX_EFFECT_COLLECTIVE: return MOTION_LOCAL;
    default: return MOTION_NONE;
  }
}

Motion motion_in_block(const PtxFunction *function, const PtxInstruction *instruction) {
  if (instruction->is_opaque) return MOTION_NONE;
  switch (ptx_opcode_timing(instruction->opcode)) {
    case PTX_TIMING_BARRIER:
    case PTX_TIMING_FENCE: return MOTION_LOCAL;
    case PTX_TIMING_TENSOR: return op_class(instruction) == OP_SIMPLE ? MOTION_LOCAL : MOTION_FREE;
    case PTX_TIMING_SHARED:
      return instruction->opcode == PTX_OP_LDMATRIX ? MOTION_LOAD : MOTION_LOCAL;
    case PTX_TIMING_COPY: return MOTION_LOCAL;
    case PTX_TIMING_MEMORY:
      if (is_relaxed_atomic(instruction)) return MOTION_STORE;
      if (instruction->space != PTX_SPACE_PARAM && motion_of(function, instruction) == MOTION_NONE)
        return MOTION_LOCAL;
      break;
    default: break;
  }
  return motion_of(function, instruction);
}

bool is_long_load(const PtxInstruction *instruction) {
  OpClass class = op_class(instruction);
  return ptx_opcode_effect(instruction->opcode) == PTX_EFFECT_LOAD &&
         (class == OP_GLOBAL || class == OP_TEXTURE);
}

int latency_of(const GpuConfig *config, const PtxInstruction *instruction) {
  uint32_t beyond = is_long_load(instruction) ? config->l2_latency : 0;
  return (int)(op_cost(config, op_class(instruction)).latency + beyond);
}

int interval_of(const GpuConfig *config, const PtxInstruction *instruction) {
  return (int)op_cost(config, op_class(instruction)).interval;
}
