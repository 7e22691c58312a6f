/* Running a study's jobs, here or under Slurm, and gathering their results. */
#pragma once

#include "base/table.h"
#include "sw/sweep/job.h"

/* Each returns when every job has ended, or after an interrupt. A failed job is not an error. */
typedef bool SweepRunner(const Sweep *sweep, Error *error);
SweepRunner sweep_locally, sweep_on_slurm;

/* What a task's request must hold, if the array is for a search. Needs only the sweep's folder.
 * Free them with strings_free. */
char **sweep_slurm_candidates(const Sweep *sweep, bool *is_tuning, Error *error);

/* What one task of the Slurm array does. */
bool sweep_slurm_task(const Sweep *sweep, size_t task, Error *error);

/* Tells the user how far the sweep is. Start from {sweep}. */
typedef struct {
  const Sweep *sweep;
  size_t ended, current, failed;
} Progress;

void progress_note(Progress *progress, size_t job, bool was_current);
void progress_finish(const Progress *progress);

/* Fills in the rows of results.csv, and returns the sweep's exit status. If synthesis fails there
 * is an error, and the table lacks only those columns. */
Status sweep_gather(const Sweep *sweep, Table *table, Error *error);
