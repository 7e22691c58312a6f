/* Instruction scheduling by ant colony, after "Instruction Scheduling for the GPU on the GPU"
 * (CGO 2024, doi:10.1109/CGO57630.2024.10444869). docs/aco.md describes the search.
 *
 * A first pass lowers a region's register pressure, and a second shortens it within the occupancy
 * that the first reached. The schedule depends on the options, but not on the back end. */
#pragma once

#include "sw/passes/aco/accelerator.h"
#include "sw/passes/compiler.h"
#include "sw/passes/region.h"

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

/* Every optimisation on, and the numbers of docs/aco.md. */
AcoOptions aco_defaults(Backend backend, uint64_t seed);

typedef struct Aco Aco;

/* NULL if the options are bad or the kernel cannot load. A given accelerator stays the caller's,
 * and must outlive the result. */
Aco *aco_open(const AcoOptions *options, Error *error);
void aco_close(Aco *aco);

/* What BACKEND_CUDA runs on, for telling the user; NULL for the other back ends. */
const char *aco_device(const Aco *aco);

/* Improves the schedule in `order`, or leaves it. `why` is static text on how the search ended. */
bool aco_schedule(Aco *aco, const Region *region, int *order, const char **why, Error *error);
