/* One step of `make signoff`, for one policy. It works in a folder of its own, and prints its
 * figures as NAME VALUE lines, which table.c gathers. */
#pragma once

#include "base/process.h"
#include "tb/stimulus/bench.h"

typedef struct {
  PortParams params; /* the default GPU's */
  /* The policy at the odd size, with constants small enough for its limits to be reached. Coverage,
   * mutants and the other simulators all use it. For the first two a dispatcher's grid is narrowed
   * as well, since no bench can count up to the top bit of a 31-bit position. */
  Dut small;
  const char *folder;
  bool quick; /* a small part of the effort, for CI */
} Job;

bool signoff_random(const Job *job, Error *error);
bool signoff_coverage(const Job *job, Error *error);
bool signoff_mutants(const Job *job, Error *error);
bool signoff_simulators(const Job *job, Error *error);

void job_figure(const char *name, uint64_t value);

/* A path in the job's folder. The caller frees it. */
char *job_path(const Job *job, const char *name);

/* Runs the bench. On a failure, leaves its evidence in the job's folder and explains it. */
bool job_bench(const Job *job, const Bench *bench, BenchTally *tally, Error *error);

/* Runs tb/signoff/SCRIPT.tcl in the job's folder, with `small` in the environment as
 * constraints/elaborate.tcl wants it, and `argument` in $ARGUMENT. */
bool job_yosys(const Job *job, const char *script, unsigned argument, Error *error);

/* `small`, with Verilog that Yosys wrote in the job's folder as its design. Its reference is
 * borrowed, so free the design alone. */
Dut job_rewritten(const Job *job, const char *file);
