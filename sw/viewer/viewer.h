/* Runs GTKWave on one unit of a waveform. */
#pragma once
#include "sw/viewer/survey.h"

/* Shows the cycles around a marker at `cycle`: in a window, or with `png`, in that picture, which
 * needs no display. `survey` is of the file `waveform`. */
bool viewer_show(const char *waveform, const Survey *survey, const char *unit, uint64_t cycle,
                 const char *png, Error *error);
