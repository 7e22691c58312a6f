/* What a failure leaves behind: a short replay, and the waveform that leads up to it. */
#pragma once

#include "tb/cosim/replay/drive.h"
#include "tb/cosim/replay/place.h"

enum { EVIDENCE_WAVE_CYCLES = 1000 }; /* clocks in the waveform, at most */

typedef struct {
  UnitSetup setup;
  Trace trace; /* up to the failing step */
  bool is_shrunk;
  EvidencePlace place;
  const char *origin; /* where it happened, in words */
  /* For the waveform of a program's run. */
  const char *kernel;
  uint64_t launch, launch_cycle;
  unsigned sm;
} Evidence;

/* Plays the trace. If the unit fails, returns false with the explanation (status 123). */
bool evidence_play(const Evidence *evidence, Watcher watcher, Error *failure);

/* Writes both files and adds to the message in `failure` how to use them, or why they are missing.
 * The waveform shows the trace as it is given; the replay has it shrunk. */
void evidence_leave(const Evidence *evidence, Error *failure);

/* Plays the trace on the traced variant, and writes the waveform of its last `cycles` clocks. If
 * the unit `fails` on the trace, so does the waveform, or the error says that it does not. */
bool evidence_write_wave(const Evidence *evidence, bool fails, const char *path, uint64_t cycles,
                         Error *error);
