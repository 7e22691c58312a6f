/* The timeline, in the Trace Event Format that Perfetto opens. A cycle is drawn as
 * a microsecond. */
#pragma once

#include "sw/run/journal.h"
#include "sw/run/options.h"

typedef struct Timeline Timeline;

/* Gathers options->timeline from the journal's records. The options must outlive it. */
Timeline *timeline_open(const RunOptions *options, Error *error);
void timeline_add(Timeline *timeline, const Record *record);
bool timeline_write(Timeline *timeline, Error *error); /* once */
void timeline_free(Timeline *timeline);                /* which may be NULL */
