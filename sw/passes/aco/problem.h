/* A region laid out for the ants of one pass, with its pheromone. */
#pragma once

#include "csim/lower/region.h"
#include "sw/passes/aco/ant.h"
#include "sw/passes/aco/options.h"

/* Every table of `ants` lies in the one block, so that it can be copied to a GPU whole. */
typedef struct {
  AntProblem ants;
  uint8_t *block, *trails;
  size_t bytes;
} Problem;

/* In place of a limit on pressure, which only the second pass has. */
enum { FIRST_PASS = ANT_NEVER / 2 };

/* Numbers the nodes by their places in `guide`. The caller sets each iteration's seed. */
Problem problem_create(const Region *region, const int *guide, const AcoOptions *options,
                       int pressure_limit);
void problem_free(Problem *problem);

/* Lets every trail fade, and adds `amount` along a schedule in the problem's own numbering. */
void problem_reinforce(Problem *problem, const int *order, int amount);
