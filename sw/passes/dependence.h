/* Cuts a function into scheduling regions, and builds the dependence graph of each. */
#pragma once

#include "sw/passes/pass.h"

typedef struct {
  int first;     /* where node 0 starts in the function; a node is a bundle */
  Region region; /* with its ceilings still to be set */
} PlacedRegion;

/* An stb_ds array, in program order. A region ends at its block's end, at an instruction that
 * nothing may cross, or at REGION_MAX_NODES. The caller frees each region, and the array. */
PlacedRegion *find_regions(const Job *job);
