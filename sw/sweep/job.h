/* One run of a sweep, and the files that it leaves:
 *
 *   DIR/NAME.json       its stats
 *   DIR/logs/NAME.log   what it printed; NAME.out has its stdout alone
 *   DIR/logs/NAME.fst   after a mismatch, with NAME.replay
 *   DIR/logs/NAME.done  its receipt, written last; it is NAME.part while repeats are to come
 *   DIR/logs/NAME.lock  held while it runs, so that two sweeps never both do it */
#pragma once

#include "base/alloc.h"
#include "sw/sweep/receipt.h"
#include "sw/sweep/study.h"

typedef struct {
  const Study *study;
  const char *folder; /* DIR, absolute */
  unsigned jobs;      /* how many may run at once; 0 for no limit */
  unsigned threads;   /* for the run that this process makes */
  char *environment;  /* as sw/sweep/environment.h describes it */
} Sweep;

/* The cores that this process may use: in a Slurm job, no more than it was given. */
unsigned sweep_cores(void);

/* A hidden file in DIR/logs, for the sweep as a whole. The caller frees the path. */
char *sweep_own_file(const Sweep *sweep, const char *name);

/* Jobs are numbered by program, then by combination. */
static inline size_t sweep_job_count(const Sweep *sweep) {
  return arrlenu(sweep->study->programs) * sweep->study->combinations;
}

static inline const StudyProgram *job_program(const Sweep *sweep, size_t job) {
  return &sweep->study->programs[job / sweep->study->combinations];
}

/* The caller frees these. A path is DIR/`subfolder`NAME`suffix`; a title is for people. */
char *job_path(const Sweep *sweep, size_t job, const char *subfolder, const char *suffix);
char *job_title(const Sweep *sweep, size_t job);
char *job_variant(const Sweep *sweep, size_t job); /* its swept values, between slashes */

/* The file that its program stands for, for the caller to free; or NULL, and its run will say why.
 */
char *job_locate(const Sweep *sweep, size_t job);

bool job_has_ended(const Sweep *sweep, size_t job);

/* How it last ended, for the caller to free. One that did not end has failed. */
Receipt job_receipt(const Sweep *sweep, size_t job);
