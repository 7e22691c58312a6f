/* What the registers hold, on a walk through a function's text. Private to csim/lower.
 *
 * A register is stable if one instruction writes it, before every read, as in SSA form. Of the
 * others, only what has happened since the last jump target is known. */
#pragma once

#include "csim/lower/code.h"

typedef struct {
  const PtxFunction *function;
  int register_count; /* when the walk began; it knows nothing of later ones */
  bool *is_stable, *is_target;
  int *last_write; /* by register: an instruction, or PTX_NONE */
  int *read_count; /* by register, in the whole function */
  int run_start;   /* the last jump target */
} Values;

Values values_begin(const PtxFunction *function);
void values_end(Values *values);

/* Call these for each instruction in turn: before asking about its operands, and after. */
void values_enter(Values *values, int index);
void values_leave(Values *values, int index);

/* Whether instruction `index`, run again now, would read the same values. */
bool values_are_intact(const Values *values, int index);

/* The pure, unguarded instruction that gave a register its value and would give it again now, or
 * NULL. */
const PtxInstruction *values_definition(const Values *values, int reg);

/* The same for an operand, which need not be a register. */
static inline const PtxInstruction *values_source(const Values *values, const PtxOperand *operand) {
  return is_register(operand) && !operand->is_written ? values_definition(values, operand->index)
                                                      : NULL;
}
