/* The names of the schedulers' own counters, as the journal gives them. */
#pragma once

#include "sw/run/journal.h"

enum { STAT_PLACES = 2 * PORT_MAX_STATS };

/* Start from {0}. */
typedef struct {
  char *at[STAT_PLACES]; /* by their place in Counters.stats; NULL where there is none */
} StatNames;

void stat_names_add(StatNames *names, const Record *record); /* ignores records of other kinds */
void stat_names_free(StatNames *names);

/* Whether a place is the first with its name. If so, gives the sum under that name, which both
 * ports may have. */
bool stat_names_sum(const StatNames *names, size_t place, const Counters *counters, uint64_t *sum);
