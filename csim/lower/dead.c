/* Removes what nothing reads. */
#include <string.h>

#include "csim/lower/code.h"
#include "csim/lower/steps.h"
#include "csim/ptx/liveness.h"

static bool only_writes_registers(const PtxFunction *function, const PtxInstruction *instruction) {
  return is_pure(function, instruction) || is_plain_load(instruction);
}

static bool *find_needed(const PtxFunction *function) {
  bool *is_needed = find_pinned(function);
  Implication *implications = NULL;
  for (int i = 0; i < code_length(function); i++) {
    PtxUses uses;
    ptx_uses(&function->instructions[i], &uses);
    bool stays = !only_writes_registers(function, &function->instructions[i]);
    for (int r = 0; r < uses.read_count; r++) {
      is_needed[uses.reads[r]] |= stays;
      for (int w = 0; !stays && w < uses.write_count; w++)
        arrput(implications, ((Implication){uses.writes[w], uses.reads[r]}));
    }
  }
  spread_marks(is_needed, arrlenu(function->registers), implications);
  return is_needed;
}

/* An atomic whose result is unused is a reduction, for which no answer comes back. */
static void make_reduction(const Lowering *lowering, PtxInstruction *atomic) {
  if (ptx_has(atomic, PTX_MOD_EXCH) || ptx_has(atomic, PTX_MOD_CAS) ||
      ptx_has(atomic, PTX_MOD_ACQUIRE) || ptx_has(atomic, PTX_MOD_ACQ_REL))
    return;
  atomic->mnemonic = ptx_format(lowering->module, "red%s", atomic->mnemonic + strlen("atom"));
  atomic->opcode = PTX_OP_RED;
  atomic->operands++;
  atomic->operand_count--;
}

void remove_dead_code(const Lowering *lowering) {
  PtxFunction *function = lowering->function;
  bool *is_needed = find_needed(function);
  for (int i = 0; i < code_length(function); i++) {
    PtxInstruction *instruction = &function->instructions[i];
    PtxUses uses;
    ptx_uses(instruction, &uses);
    bool is_read = false;
    for (int w = 0; w < uses.write_count; w++) is_read |= is_needed[uses.writes[w]];
    if (is_read) continue;
    if (instruction->opcode == PTX_OP_ATOM) make_reduction(lowering, instruction);
    if (only_writes_registers(function, instruction)) drop(instruction);
  }
  free(is_needed);
  sweep(function);
}
