/* A run's stats file. docs/formats.md describes it. */
#pragma once

#include <jansson.h>

#include "sw/run/summary.h"

/* Reads a stats file in bounded memory, for the caller to json_decref; or NULL. Refuses a newer
 * version. "kernels" is left empty, and `visit`, unless NULL, gets each of its entries. */
json_t *stats_stream(const char *path, void (*visit)(void *context, json_t *launch), void *context,
                     Error *error);

typedef struct Stats Stats;

/* Gathers options->stats from the journal's records. The options must outlive it. */
Stats *stats_open(const RunOptions *options, Error *error);
void stats_add(Stats *stats, const Record *record);

/* Call it once. `command` is the program and its arguments, and ends with NULL. */
bool stats_write(Stats *stats, char *const *command, const Summary *summary, Error *error);
void stats_free(Stats *stats); /* which may be NULL */
