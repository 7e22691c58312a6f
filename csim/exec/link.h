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
  struct {
    const char *key;
    struct Layout *value;
  } *layouts; /* stb_ds map, by the address of a mnemonic */
  unsigned frame_alignment;
  uint32_t next_folded; /* in the Ops */
  Error *error;

  /* The function in hand. */
  const PtxFunction *function;
  const Routine *routine;
  const PtxFlow *flow;
  const uint32_t *slots;
  Extent reserved;     /* the rows and predicates below these are never waited for */
  const uint32_t *pcs; /* by instruction; a folded one has that of its bundle */
} Linker;

/* Decodes an instruction and those that are folded into it. Fails without naming the place. */
bool decode_bundle(Linker *linker, int first);
Place *decode_parameters(const Linker *linker, PtxVariable **variables);

/* Sets op->run, for an Op whose operands are decoded. Returns false if there is no way to run it.
 */
bool choose_handler(Op *op, bool use_vectors);
