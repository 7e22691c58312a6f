#include "csim/lower/lower.h"

#include "csim/lower/code.h"
#include "csim/lower/steps.h"

/* What an opaque instruction reads and writes is not known, and it cannot be run. */
static bool is_understood(const PtxFunction *function) {
  for (int i = 0; i < code_length(function); i++)
    if (function->instructions[i].is_opaque) return false;
  return true;
}

static int count_bundles(const PtxFunction *function) {
  int count = 0;
  for (int i = 0; i < code_length(function); i++) count += !function->instructions[i].is_folded;
  return count;
}

void lower_select(const Lowering *lowering) {
  PtxFunction *function = lowering->function;
  int written = code_length(function);
  if (!is_understood(function)) return;
  function->is_lowered = true;
  /* The steps edit operands, which an earlier pass may have left shared between instructions. */
  for (int i = 0; i < written; i++)
    function->instructions[i] = ptx_copy_instruction(lowering->module, &function->instructions[i]);
  lay_out(lowering);
  simplify(lowering);
  convert_branches(lowering);
  simplify(lowering);
  unroll(lowering);
  simplify(lowering);
  vectorize_shared_loads(lowering);

  find_narrow_registers(lowering);
  fold(lowering);
  remove_dead_code(lowering);
  coalesce_moves(lowering);
  lay_out(lowering);
  expand(lowering);
  hoist_invariants(lowering);
  add_convergence(lowering);
  lower_explain(lowering, function->line, "%s: %d PTX instructions -> %d machine instructions",
                function->name, written, count_bundles(function));
}
