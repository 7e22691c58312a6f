/* Cuts a function into scheduling regions, and builds the dependence graph of each. */
#pragma once

#include "csim/lower/region.h"
#include "csim/ptx/ptx.h"

typedef struct {
  int first;     /* where node 0 starts in the function; a node is a bundle */
  Region region; /* with its ceilings still to be set */
} PlacedRegion;

/* The cycles that a scheduler reckons from an instruction's issue to that of a user; at least 1. */
typedef int Latency(const void *context, const PtxInstruction *instruction);

/* An stb_ds array, in program order. A region ends at its block's end, at an instruction that
 * nothing may cross, or at REGION_MAX_NODES. The caller frees each region, and the array. */
PlacedRegion *find_regions(const PtxFunction *function, Latency *latency, const void *context);

/* Puts the region's bundles in this order. Jumps keep their indices. */
void reorder_region(PtxFunction *function, const PlacedRegion *placed, const int *order);
