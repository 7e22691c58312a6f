/* A report: one HTML file that holds its data, its scripts and the plotting library. The C side
 * only gathers the data; sweep.js and run.js draw it. */
#pragma once

#include <jansson.h>

#include "base/error.h"

/* The data for sweep.js and for run.js, or NULL. The caller does json_decref. */
json_t *report_sweep_data(const char *folder, Error *error);
json_t *report_run_data(const char *stats_path, Error *error);

/* The instructions of an entry of the stats' kernels that took issue slots. */
json_int_t timed_instructions(const json_t *launch);

/* `script` is the name of the one that draws this data. */
bool report_write(const char *path, const char *script, json_t *data, Error *error);
