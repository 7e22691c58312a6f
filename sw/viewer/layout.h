/* Turns waves/unit.gtkw and a port's table into a GTKWave save file for one unit of one waveform.
 */
#pragma once
#include "sw/viewer/survey.h"

typedef struct {
  uint64_t from, to, marker; /* times for GTKWave, in picoseconds */
  unsigned width, height;    /* of its window, in pixels */
} Framing;

/* Shows the cycles around a marker at `cycle`; or those that lead up to it, if it is the mismatch.
 * The window fits a screen, unless it is for a picture: then it holds every row that is open. */
bool layout_write(const Survey *survey, const char *unit, uint64_t cycle, bool is_for_picture,
                  const char *path, Framing *framing, Error *error);
