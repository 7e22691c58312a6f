#include "csim/lower/values.h"

#include "csim/ptx/liveness.h"

static void find_stable(Values *values) {
  const PtxFunction *function = values->function;
  int *writes = BY_REGISTER(function, int);
  for (int i = 0; i < code_length(function); i++) {
    PtxUses uses;
    ptx_live_uses(function, &function->instructions[i], &uses);
    for (int n = 0; n < uses.write_count; n++) writes[uses.writes[n]]++;
    for (int n = 0; n < uses.read_count; n++) values->read_count[uses.reads[n]]++;
  }
  bool *is_pinned = find_pinned(function);
  for (int reg = 0; reg < values->register_count; reg++)
    values->is_stable[reg] = writes[reg] == 1 && !is_pinned[reg];
  PtxFlow flow = ptx_flow_build(function);
  PtxLiveness liveness = ptx_liveness_build(function, &flow);
  for (int i = 0; i < arrlen(liveness.live_in[0]); i++)
    values->is_stable[liveness.live_in[0][i]] = false;
  ptx_liveness_free(&liveness);
  ptx_flow_free(&flow);
  free(is_pinned);
  free(writes);
}

Values values_begin(const PtxFunction *function) {
  Values values = {.function = function,
                   .register_count = (int)arrlen(function->registers),
                   .is_stable = BY_REGISTER(function, bool),
                   .is_target = find_targets(function),
                   .last_write = BY_REGISTER(function, int),
                   .read_count = BY_REGISTER(function, int)};
  for (int reg = 0; reg < values.register_count; reg++) values.last_write[reg] = PTX_NONE;
  find_stable(&values);
  return values;
}

void values_end(Values *values) {
  free(values->is_stable);
  free(values->is_target);
  free(values->last_write);
  free(values->read_count);
}

void values_enter(Values *values, int index) {
  if (values->is_target[index]) values->run_start = index;
}

void values_leave(Values *values, int index) {
  PtxUses uses;
  ptx_uses(&values->function->instructions[index], &uses);
  for (int n = 0; n < uses.write_count; n++) values->last_write[uses.writes[n]] = index;
}

bool values_are_intact(const Values *values, int index) {
  PtxUses uses;
  ptx_uses(&values->function->instructions[index], &uses);
  for (int n = 0; n < uses.read_count; n++) {
    int reg = uses.reads[n];
    if (!values->is_stable[reg] && (index < values->run_start || values->last_write[reg] >= index))
      return false;
  }
  return true;
}

const PtxInstruction *values_definition(const Values *values, int reg) {
  int index = reg < values->register_count ? values->last_write[reg] : PTX_NONE;
  if (index == PTX_NONE || (index < values->run_start && !values->is_stable[reg])) return NULL;
  const PtxInstruction *instruction = &values->function->instructions[index];
  bool is_known = instruction->mnemonic && instruction->guard == PTX_NONE &&
                  is_pure(values->function, instruction) && values_are_intact(values, index);
  return is_known ? instruction : NULL;
}
