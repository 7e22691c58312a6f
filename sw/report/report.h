/* A report: one HTML file that holds its data, its scripts and the plotting library. The C side
 * only gathers the data; sweep.js, run.js and pair.js draw it. */
#pragma once

#include <jansson.h>

#include "base/error.h"

/* The data for each of these, or NULL. The caller does json_decref. */
json_t *report_sweep_data(const char *folder, Error *error);
json_t *report_run_data(const char *stats_path, Error *error);
json_t *report_pair_data(char *const stats_paths[2], Error *error);

/* `scripts` are the names of those that draw this data, and end with NULL. */
bool report_write(const char *path, const char *const *scripts, json_t *data, Error *error);
