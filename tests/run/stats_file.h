/* Reading the stats that a test's run left in the scratch folder. */
#pragma once

#include <jansson.h>

/* Fails the test unless the file is valid. The result lasts until exit. */
json_t *stats_load(const char *name);

/* The value at a path such as "kernels.0.grid.1". Fails the test if there is none. */
json_t *stats_at(json_t *stats, const char *path);
json_int_t stats_number(json_t *stats, const char *path);
const char *stats_text(json_t *stats, const char *path);
