/* How the colony searches. */
#pragma once

#include "sw/accelerator/accelerator.h"
#include "sw/passes/backend.h"

enum { ACO_BLOCK_ANTS = 64, ACO_MAX_ANTS = 1 << 16 };

typedef struct {
  Backend backend;
  uint64_t seed;
  unsigned ants;   /* in each iteration: a multiple of ACO_BLOCK_ANTS */
  int near_enough; /* a region this many cycles from its lower bound skips the second pass */

  /* Ways to keep a GPU's lanes together. They change the schedule, in every back end alike. */
  bool shares_coin;  /* in the first pass, 32 ants toss one coin between greed and chance */
  bool groups_kinds; /* 32 ants have one heuristic, and all or none of them may stall */

  /* For BACKEND_CPU. */
  unsigned threads; /* 0 for one on each processor */
  bool prunes;      /* an ant stops once it cannot win its iteration */

  /* For BACKEND_CUDA. */
  bool interleaves;         /* neighbouring ants' arrays, so that their accesses coalesce */
  Accelerator *accelerator; /* or NULL for the machine's GPU, and failing that Heddle's model */
} AcoOptions;
