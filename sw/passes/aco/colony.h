/* The back ends. Each sends out every ant of one iteration, and gives the least ant_rank. */
#pragma once

#include "sw/passes/aco/problem.h"

uint32_t colony_sequential(const AntProblem *problem);
uint32_t colony_threaded(const AntProblem *problem, const AcoOptions *options);

bool colony_load_kernel(Accelerator *accelerator, Error *error);
bool colony_accelerated(const Problem *problem, const AcoOptions *options, uint32_t *winner,
                        Error *error);

/* Up to ANT_GROUP consecutive ants of one kind, for one thread. */
typedef struct {
  uint32_t first, count;
  bool prunes;
  int16_t *scratch; /* 2 * (cells.count + row_length) of them, aligned */
} Party;

/* Returns the lesser of `winner` and the party's ranks. It may leave out an ant that fails. */
typedef uint32_t PartyWalk(const AntProblem *problem, const Party *party, uint32_t winner);

/* NULL on a processor without AVX2. */
PartyWalk *vector_party_walk(void);
