/* The figures of a result, from the reports and netlists that the tools left in a folder. */
#pragma once

#include <jansson.h>

#include "sw/synth/flow.h"
#include "sw/synth/layout/timer.h"

/* Adds them to `result`. A figure that a report lacks is an error, and so is an unknown cell. For
 * standard cells it also writes timing.txt there. */
bool figures_read(const Flow *flow, const char *folder, json_t *result, Error *error);

bool figures_write_timing(const Timing *timing, const char *folder, Error *error);
