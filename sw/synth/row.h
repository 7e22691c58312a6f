/* A scheduler's row in the manual's table: its cost in standard cells and on the iCE40, its power,
 * and its speed-up over the default policy of its port. */
#pragma once

#include "sw/synth/synth.h"

/* A quick workload, for a power that nobody chose a program for. It ends with NULL. */
extern const char *const usual_activity[];

/* As synth_run for SYNTH_ASIC, with the key "row" too. `gpu_options` are the start of the request's
 * activity's options, without those that choose the scheduler. The speed-up is over the request's
 * activity, or if it has none, over a few quick workloads. */
json_t *row_measure(const SynthRequest *request, const char *const *gpu_options, Error *error);
