/* How many machine registers a kernel needs, estimated from liveness. */
#include "base/alloc.h"
#include "csim/ptx/liveness.h"

enum { MAX_REGISTERS = 255, MAX_CALL_DEPTH = 64 };

static bool is_constant(const PtxOperand *operand, const int *weights) {
  switch (operand->kind) {
    case PTX_OPERAND_REGISTER: return !weights[operand->index];
    case PTX_OPERAND_SPECIAL: return ptx_is_launch_shape(operand->index);
    default: return !operand->count;
  }
}

static bool copies_constant(const PtxFunction *function, const PtxInstruction *instruction,
                            const int *weights) {
  switch (instruction->opcode) {
    case PTX_OP_LD: {
      const PtxOperand *base = instruction->operands[1].elements;
      if (!function->is_kernel || instruction->space != PTX_SPACE_PARAM) return false;
      return base->kind == PTX_OPERAND_VARIABLE ? ptx_is_parameter(function, base->variable)
                                                : is_constant(base, weights);
    }
    case PTX_OP_CVTA:
      return instruction->space == PTX_SPACE_GLOBAL &&
             is_constant(&instruction->operands[1], weights);
    case PTX_OP_MOV: return is_constant(&instruction->operands[1], weights);
    default: return false;
  }
}

int *ptx_register_weights(const PtxFunction *function) {
  size_t count = arrlenu(function->registers);
  int *weights = xcalloc(count + 1, sizeof(int)), *writes = xcalloc(count + 1, sizeof(int));
  for (size_t reg = 0; reg < count; reg++)
    weights[reg] = ptx_register_words(&function->registers[reg]);
  if (function->is_lowered) return free(writes), weights;
  PtxUses uses;
  for (int i = 0; i < arrlen(function->instructions); i++) {
    ptx_uses(&function->instructions[i], &uses);
    for (int n = 0; n < uses.write_count; n++) writes[uses.writes[n]]++;
  }
  for (int i = 0; i < arrlen(function->instructions); i++) {
    const PtxInstruction *instruction = &function->instructions[i];
    if (!ptx_overwrites(instruction) || !copies_constant(function, instruction, weights)) continue;
    ptx_uses(instruction, &uses);
    for (int n = 0; n < uses.write_count; n++)
      if (writes[uses.writes[n]] == 1) weights[uses.writes[n]] = 0;
  }
  free(writes);
  return weights;
}

PtxLiveSet ptx_live_create(const PtxFunction *function) {
  return (PtxLiveSet){function, ptx_register_weights(function),
                      .live_in_walk = xcalloc(arrlenu(function->registers) + 1, sizeof(int))};
}

void ptx_live_free(PtxLiveSet *set) {
  free(set->weights);
  free(set->live_in_walk);
}

static void set_live(PtxLiveSet *set, const int *registers, int count, bool is_live) {
  for (int i = 0; i < count; i++) {
    int reg = registers[i];
    if (ptx_is_live(set, reg) == is_live) continue;
    set->live_in_walk[reg] = is_live ? set->walk : 0;
    set->pressure += is_live ? set->weights[reg] : -set->weights[reg];
  }
}

void ptx_live_add(PtxLiveSet *set, const int *registers, int count) {
  set_live(set, registers, count, true);
}

void ptx_live_start(PtxLiveSet *set, const PtxLiveness *liveness, int block) {
  set->walk++;
  set->pressure = 0;
  set_live(set, liveness->live_out[block], (int)arrlen(liveness->live_out[block]), true);
}

void ptx_live_step_back(PtxLiveSet *set, const PtxInstruction *instruction) {
  PtxUses uses;
  ptx_live_uses(set->function, instruction, &uses);
  if (ptx_overwrites(instruction)) set_live(set, uses.writes, uses.write_count, false);
  set_live(set, uses.reads, uses.read_count, true);
}

typedef struct {
  const PtxModule *module;
  int *peaks; /* by function, plus one; 0 until visited */
  int depth;
} Survey;

static int function_peak(Survey *survey, const PtxFunction *function);

/* An indirect call may reach any function with as many parameters. */
static int callee_peak(Survey *survey, const PtxInstruction *call) {
  if (call->operands[1].kind == PTX_OPERAND_FUNCTION)
    return function_peak(survey, call->operands[1].function);
  int peak = 0;
  for (int i = 0; i < arrlen(survey->module->functions); i++) {
    const PtxFunction *callee = survey->module->functions[i];
    if (callee->is_kernel || arrlen(callee->parameters) != call->operands[2].count) continue;
    int need = function_peak(survey, callee);
    peak = MAX(peak, need);
  }
  return peak;
}

static int block_peak(Survey *survey, const PtxBlock *block, PtxLiveSet *set) {
  int peak = set->pressure;
  for (int i = block->end - 1; i >= block->first; i--) {
    const PtxInstruction *instruction = &set->function->instructions[i];
    ptx_live_step_back(set, instruction);
    int in_callee = instruction->opcode == PTX_OP_CALL ? callee_peak(survey, instruction) : 0;
    peak = MAX(peak, set->pressure + in_callee);
  }
  return MIN(peak, MAX_REGISTERS);
}

/* A recursive call adds nothing: the caller's values go to the stack. */
static int function_peak(Survey *survey, const PtxFunction *function) {
  int *known = &survey->peaks[function->index];
  if (*known) return *known - 1;
  if (!function->is_defined || survey->depth == MAX_CALL_DEPTH) return 0;
  *known = 1;
  survey->depth++;
  PtxFlow flow = ptx_flow_build(function);
  PtxLiveness liveness = ptx_liveness_build(function, &flow);
  PtxLiveSet set = ptx_live_create(function);
  int peak = 0;
  for (int b = 0; b < flow.block_count; b++) {
    ptx_live_start(&set, &liveness, b);
    int need = block_peak(survey, &flow.blocks[b], &set);
    peak = MAX(peak, need);
  }
  ptx_live_free(&set);
  ptx_liveness_free(&liveness);
  ptx_flow_free(&flow);
  survey->depth--;
  *known = peak + 1;
  return peak;
}

int ptx_callee_registers(const PtxModule *module, const PtxInstruction *call) {
  Survey survey = {module, .peaks = xcalloc(arrlenu(module->functions), sizeof(int))};
  int peak = callee_peak(&survey, call);
  free(survey.peaks);
  return peak;
}

int ptx_peak_registers(const PtxModule *module, const PtxFunction *kernel) {
  Survey survey = {module, .peaks = xcalloc(arrlenu(module->functions), sizeof(int))};
  int peak = function_peak(&survey, kernel);
  free(survey.peaks);
  if (kernel->max_registers && !kernel->is_lowered) peak = MIN(peak, (int)kernel->max_registers);
  return MAX(peak, 1);
}
