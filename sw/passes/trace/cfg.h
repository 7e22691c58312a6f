/* A function as blocks that can be edited, with the profile's counts on their branches.
 * Instructions are shared between copies of a graph, so copy one before changing its operands. */
#pragma once

#include "csim/ptx/liveness.h"
#include "sw/passes/pass.h"

/* How many warps went along an edge: with all their lanes, and with any. */
typedef struct {
  double whole, any;
} Traffic;

enum { NEXT, TAKEN };

typedef struct {
  PtxInstruction *code; /* stb_ds array, without the jump */
  PtxInstruction jump;  /* a guarded bra, or ret, exit or trap; unused unless has_jump */
  bool has_jump, is_removed;
  int successors[2]; /* by NEXT and TAKEN, or PTX_NONE */
  Traffic traffic[2];
  const char *pragma;
  int line;
  int label; /* in the function, or PTX_NONE until one is needed */

  /* Set by cfg_analyse. */
  int *predecessors; /* stb_ds array */
  int *live_in;      /* stb_ds array, ascending */
  int rank;          /* in reverse postorder, so only a loop's back edge goes to no higher rank */
  double visits;     /* by warps */
} CfgBlock;

typedef struct {
  const Job *job;
  CfgBlock *blocks; /* stb_ds array; the entry is 0, and has no predecessor */
  int registers;    /* the peak; set by cfg_analyse */
} Cfg;

/* The function must have no brx. */
Cfg cfg_build(const Job *job);
Cfg cfg_copy(const Cfg *cfg); /* not analysed */
void cfg_free(Cfg *cfg);

/* Adds an empty block that goes on to `next`. Pointers to blocks do not survive it. */
int cfg_add_block(Cfg *cfg, int next);

/* Skips empty blocks, drops unreachable ones and merges chains; then finds predecessors, ranks,
 * visits, liveness and the peak of registers. It uses the job's function as scratch space. */
void cfg_analyse(Cfg *cfg);

/* Writes the blocks in `order`, an stb_ds array, into the function. With `starts`, every block ends
 * in a jump, and starts[block] receives the index of its first instruction. */
void cfg_emit(Cfg *cfg, const int *order, int *starts);

bool cfg_is_live_in(const Cfg *cfg, int block, int reg);
Traffic cfg_traffic(const Cfg *cfg, int from, int to);

static inline bool block_branches(const CfgBlock *block) {
  return block->successors[TAKEN] != PTX_NONE;
}
