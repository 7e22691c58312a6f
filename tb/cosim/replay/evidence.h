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

/* Adds the diagnosis to the message in `failure`, writes both files, and adds how to use them or
 * why they are missing. The diagnosis and the waveform are of the trace as it is given; the replay
 * has it shrunk. */
void evidence_leave(const Evidence *evidence, Error *failure);

/* For a trace that has just been played, with `failure` empty if it passed: adds the diagnosis to
 * a failure, and writes the waveform of every clock to `wave` unless that is NULL. */
bool evidence_review(const Evidence *evidence, const char *wave, Error *failure, Error *error);
