/* Doing a job unless its receipt shows that it is up to date. */
#pragma once

#include "sw/sweep/job.h"

/* Whether it has succeeded, and nothing that went into it has changed since. If not, it is marked
 * as unfinished. Compiles the program if need be. */
bool job_check(const Sweep *sweep, size_t job);

typedef enum { JOB_RAN, JOB_WAS_CURRENT, JOB_LOST } JobResult;

/* Makes the run and its repeats, but for those that are current. It is lost, with an error, if its
 * files cannot be written. */
JobResult job_run(const Sweep *sweep, size_t job, Error *error);
