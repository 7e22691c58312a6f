/* Turns waves/unit.gtkw and a port's table into a GTKWave save file for one unit of one waveform.
 */
#pragma once
#include "sw/viewer/survey.h"

/* Times for GTKWave, in picoseconds. */
typedef struct {
  uint64_t from, to, marker;
} Framing;

/* The cycles around a marker at `cycle`; or those that lead up to it, if it is the mismatch. */
Framing layout_framing(const Survey *survey, uint64_t cycle);

bool layout_write(const Survey *survey, const char *unit, uint64_t cycle, const char *path,
                  Error *error);
