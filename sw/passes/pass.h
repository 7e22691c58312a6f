/* What the passes share while they work on one function. */
#pragma once

#include "csim/lower/dependence.h"
#include "sw/passes/aco/aco.h"
#include "sw/passes/options.h"

typedef struct {
  PtxModule *module;
  PtxFunction *function;
  const CompilerOptions *options;
  const FunctionProfile *profile; /* or NULL */
  Aco *aco;                       /* if a pass needs it */
  /* For each count of registers, the highest that gives the same occupancy. */
  int ceiling[REGION_MAX_PRESSURE + 1];
  /* A stall on a short latency is mostly filled by other warps, and counts as 1 / overlap. */
  int overlap;
} Job;

/* occupancy.c */
void survey_occupancy(Job *job); /* sets the ceilings and the overlap */

/* Adds a line to the explanation. `line` is in the PTX that was read. */
void explain(const Job *job, int line, const char *format, ...) PRINTF_LIKE(3);

/* As find_regions, with the latencies that other warps leave exposed. */
PlacedRegion *job_regions(const Job *job);

/* Reorders each region, by PASS_LIST or PASS_ACO. Jumps keep their indices. */
bool schedule_function(const Job *job, Pass pass, Error *error);

/* Reshapes the function along its hot traces. */
void trace_function(const Job *job);
