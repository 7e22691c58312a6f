/* Turns a kernel and the functions that it reaches into Ops. Private to csim/exec. */
#pragma once

#include "csim/exec/handlers.h"
#include "csim/ptx/flow.h"

typedef struct {
  const PtxModule *module;
  bool use_vectors;
  /* By variable: its address within its space. Those in device memory are given, and 0 if they are
   * not defined; the linker fills in the others. */
  uint64_t *addresses;
} LinkInput;

Kernel *kernel_link(const LinkInput *input, const PtxFunction *function, Error *error);

/* The rest is between link.c, which lays a kernel out, and decode.c, which fills each Op in. */

typedef struct {
  uint64_t key;
  uint32_t value;
} ConstantRow;

typedef struct {
  const LinkInput *input;
  Kernel *kernel;
  ConstantRow *constants; /* stb_ds map from a value to the first of its two rows */
  unsigned frame_alignment;
  Error *error;

  /* The function in hand. */
  const PtxFunction *function;
  const Routine *routine;
  const PtxFlow *flow;
  const uint32_t *slots;
} Linker;

/* Fails without naming the place. */
bool decode_instruction(Linker *linker, int index);
Place *decode_parameters(const Linker *linker, PtxVariable **variables);

/* Sets op->run, for an Op whose operands are decoded. Returns false if there is no way to run it.
 */
bool choose_handler(Op *op, bool use_vectors);
