/* A heddle run that another command makes quietly, for the sake of its stats. */
#pragma once

#include "base/json.h"
#include "base/process.h"

/* A process for the caller to give options, a folder and variables. */
Process subrun_begin(void);

/* The same with these options, which end with NULL, and the quickest engine that they allow. */
Process subrun_begin_quick(const char *const *options);

/* Runs a command, which ends with NULL, and frees the process. With `is_shipped` its first word is
 * a workload, whatever files there are. Returns the stats without their launches, for the caller to
 * json_decref; or NULL, with the run's status in the error if it disagreed or was stuck. */
json_t *subrun_finish(Process *run, const char *const *command, bool is_shipped, Error *error);
