/* Moves out of inner loops the bundles that give the same result each time round. The compiler has
 * done so with all that it could see, which leaves constants and the parts of divisions. */
#include "csim/lower/steps.h"
#include "csim/lower/values.h"
#include "csim/ptx/flow.h"

enum { MAX_HOISTED = 12 }; /* registers that a loop may gain; past that ptxas computes them again */

enum { HOISTED = -1 };

typedef struct {
  const Lowering *lowering;
  Values values;
  int *loop_end;     /* by instruction: just past the last branch back to it, or 0 */
  int *first_jumper; /* by instruction: one more than the first that jumps to it, or 0 */
  int *written_in;   /* by register: one more than the start of the last loop that writes it, or
                        HOISTED */
} Hoister;

static void find_jumps(Hoister *hoister) {
  const PtxFunction *function = hoister->values.function;
  for (int i = 0; i < code_length(function); i++) {
    PtxOperand *labels;
    for (int n = ptx_branch_labels(&function->instructions[i], &labels); n--;) {
      int target = function->labels[labels[n].index].target;
      if (target <= i) hoister->loop_end[target] = i + 1;
      if (!hoister->first_jumper[target]) hoister->first_jumper[target] = i + 1;
    }
  }
}

/* It holds no other loop, and is entered only at its start. */
static bool is_inner_loop(const Hoister *hoister, int start) {
  for (int i = start + 1; i < hoister->loop_end[start]; i++)
    if (hoister->loop_end[i] || (hoister->first_jumper[i] && hoister->first_jumper[i] <= start))
      return false;
  return hoister->loop_end[start];
}

/* The register that the bundle writes, if it is invariant in the loop at `start`; else PTX_NONE. */
static int invariant_result(const Hoister *hoister, int start, int first, int end) {
  const PtxFunction *function = hoister->values.function;
  const PtxInstruction *last = &function->instructions[end - 1];
  PtxUses uses;
  for (int i = first; i < end; i++) {
    ptx_uses(&function->instructions[i], &uses);
    for (int n = 0; n < uses.read_count; n++)
      if (!function->registers[uses.reads[n]].is_folded &&
          hoister->written_in[uses.reads[n]] == start + 1)
        return PTX_NONE;
  }
  bool can_move = is_pure(function, last) && last->guard == PTX_NONE && uses.write_count == 1 &&
                  hoister->values.is_stable[uses.writes[0]];
  return can_move ? uses.writes[0] : PTX_NONE;
}

static int words_of(const PtxFunction *function, int reg) {
  return MAX(ptx_register_words(&function->registers[reg]), 1);
}

/* What has been hoisted for this instruction alone is not live in the loop after all. */
static int words_freed(const Hoister *hoister, const PtxInstruction *instruction) {
  PtxUses uses;
  ptx_uses(instruction, &uses);
  int words = 0;
  for (int n = 0; n < uses.read_count; n++)
    if (hoister->written_in[uses.reads[n]] == HOISTED &&
        --hoister->values.read_count[uses.reads[n]] == 0)
      words += words_of(hoister->values.function, uses.reads[n]);
  return words;
}

/* Appends the invariants to `code`, and drops them from the loop. Returns how many there were. */
static int take_invariants(Hoister *hoister, int start, PtxInstruction **code) {
  PtxFunction *function = hoister->lowering->function;
  for (int i = start; i < hoister->loop_end[start]; i++) {
    PtxUses uses;
    ptx_uses(&function->instructions[i], &uses);
    for (int n = 0; n < uses.write_count; n++) hoister->written_in[uses.writes[n]] = start + 1;
  }
  int count = 0, words = 0;
  for (int first = start, end; first < hoister->loop_end[start] && words < MAX_HOISTED;
       first = end) {
    end = ptx_bundle_end(function, first);
    int result = invariant_result(hoister, start, first, end);
    if (result == PTX_NONE) continue;
    hoister->written_in[result] = HOISTED;
    count++;
    words += words_of(function, result);
    for (int i = first; i < end; i++) {
      words -= words_freed(hoister, &function->instructions[i]);
      arrput(*code, function->instructions[i]);
      arrlast(*code).pragma = NULL;
      drop(&function->instructions[i]);
    }
  }
  return count;
}

/* Jumps from before the loop keep their label, which goes to the hoisted code. */
static void relabel_back_edges(const Hoister *hoister, int start) {
  PtxFunction *function = hoister->lowering->function;
  int label = ptx_add_label(hoister->lowering->module, function, "$L", start);
  for (int i = start; i < hoister->loop_end[start]; i++) {
    PtxOperand *labels;
    for (int n = ptx_branch_labels(&function->instructions[i], &labels); n--;)
      if (function->labels[labels[n].index].target == start) labels[n].index = label;
  }
}

void hoist_invariants(const Lowering *lowering) {
  PtxFunction *function = lowering->function;
  Hoister hoister = {lowering, values_begin(function), BY_INSTRUCTION(function, int),
                     BY_INSTRUCTION(function, int), BY_REGISTER(function, int)};
  find_jumps(&hoister);
  PtxInstruction *code = NULL;
  int *moved_to = BY_INSTRUCTION(function, int), *starts = NULL,
      first_label = (int)arrlen(function->labels);
  for (int i = 0; i < code_length(function); i++) {
    moved_to[i] = (int)arrlen(code);
    int count = is_inner_loop(&hoister, i) ? take_invariants(&hoister, i, &code) : 0;
    if (count) {
      lower_explain(lowering, function->instructions[i].line, "auto: %d instructions leave a loop",
                    count);
      relabel_back_edges(&hoister, i);
      arrput(starts, (int)arrlen(code));
    }
    arrput(code, function->instructions[i]);
  }
  ptx_replace_code(function, code, moved_to);
  for (int i = 0; i < arrlen(starts); i++) function->labels[first_label + i].target = starts[i];
  sweep(function);
  arrfree(starts);
  free(moved_to);
  free(hoister.loop_end);
  free(hoister.first_jumper);
  free(hoister.written_in);
  values_end(&hoister.values);
}
