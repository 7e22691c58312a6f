/* Records a unit's inputs during a run, in case it fails. Only the latest are kept in memory; the
 * rest go to an unnamed temporary file, up to a limit. */
#pragma once

#include <stdio.h>

#include "tb/cosim/replay/trace.h"

enum { RECORDER_LIMIT = 64 << 20 }; /* bytes: above a million busy cycles of a warp scheduler */

/* Start from {0}. */
typedef struct {
  Trace trace;
  FILE *spill;
  size_t spilled; /* words */
  bool lost;      /* past the limit, or out of room for the file */
} Recorder;

void recorder_add(Recorder *recorder, uint64_t cycle, const PortIn *in);

/* Gives the whole trace, which the caller frees, or returns false if it was lost. */
bool recorder_take(Recorder *recorder, Trace *trace);

void recorder_free(Recorder *recorder);
