/* What Yosys's cells compute, as in its manual's "Word-level cells". An undefined bit is a new
 * input, so whatever is proved holds for both its values. */
#pragma once

#include "tb/formal/circuit/netlist.h"
#include "tb/formal/circuit/words.h"

typedef enum {
  /* Each bit of these depends only on the same bit of the operands, and on a multiplexer's select.
   */
  OP_COPY,
  OP_NOT,
  OP_AND,
  OP_OR,
  OP_XOR,
  OP_XNOR,
  OP_MUX,
  OP_REGISTER,
  OP_LATCH,
  OP_UNKNOWN,
  /* These are worked out whole. */
  OP_NEGATE,
  OP_ADD,
  OP_SUBTRACT,
  OP_MULTIPLY,
  OP_DIVIDE,
  OP_REMAINDER,
  OP_POWER,
  OP_EQUAL,
  OP_UNEQUAL,
  OP_LESS,
  OP_AT_MOST,
  OP_GREATER,
  OP_AT_LEAST,
  OP_ANY,
  OP_NONE,
  OP_ALL,
  OP_ODD,
  OP_EVEN,
  OP_BOTH,
  OP_EITHER,
  OP_SHIFT_UP,
  OP_SHIFT_DOWN,
  OP_SHIFT_DOWN_SIGNED,
  OP_SHIFT,
  OP_SELECT,
  OP_ONE_HOT_MUX,
  OP_BINARY_MUX,
  OP_DEMUX,
} Operation;

Operation cell_operation(const Cell *cell);

/* Up to OP_MUX. */
Lit cell_bit(Aig *aig, Operation operation, Lit a, Lit b, Lit select);

/* From OP_NEGATE on, given the values of its pins A, B and S. */
Word cell_word(Aig *aig, Operation operation, const Cell *cell, Word a, Word b, Word select);
