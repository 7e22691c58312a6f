/* All that heddle run makes of the journal: the summary, and the files that were asked for. */
#pragma once

#include "sw/run/stats.h"
#include "sw/run/timeline.h"

typedef struct {
  Summary summary;

  /* Private. */
  const RunOptions *options;
  Stats *stats;
  Timeline *timeline;
  Profile profile;
  char *lowered; /* see lowered_add */
} Collector;

/* Fails unless every output could be written, and none would replace a file of another kind. A long
 * run must not end by finding that it cannot keep its results. */
bool collector_check(const RunOptions *options, Error *error);

/* The options must outlive it. Free it even if this fails. */
bool collector_open(Collector *collector, const RunOptions *options, Error *error);
void collector_add(Collector *collector, const Record *record);

/* Writes each file that it can. `command` is the program and its arguments, and ends with NULL. */
bool collector_write(Collector *collector, char *const *command, Error *error);
void collector_free(Collector *collector);
