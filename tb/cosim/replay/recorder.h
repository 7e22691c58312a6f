/* Records a unit's inputs during a run, in case it fails, within a fixed amount of memory.
 *
 * It keeps the latest steps. Apart from them it keeps the latest landmarks, the rare steps that
 * decide which warps a scheduler holds; these reach much further back. Nothing is compressed: that
 * would slow every lockstep run by a sixth or more, to keep two or three times as much. */
#pragma once

#include "tb/cosim/replay/trace.h"

enum { RECORDER_PARTS = 8 };

/* When all its parts are full, the oldest is used again. */
typedef struct {
  Trace *present;               /* NULL before the first step */
  Trace *parts[RECORDER_PARTS]; /* each is made when it is first needed */
  size_t part_words;
  uint64_t filled, filled_words, filled_steps; /* the parts before the present one */
} TraceRing;

typedef struct {
  const InputLayout *layout;
  TraceRing latest, landmarks;
} Recorder;

void recorder_start(Recorder *recorder, const InputLayout *layout, size_t bytes);
void recorder_free(Recorder *recorder);

void recorder_add(Recorder *recorder, uint64_t cycle, const PortIn *in, bool is_landmark);

/* Whether it still has every step since power-on. */
bool recorder_is_whole(const Recorder *recorder);

/* Whether one started with `bytes` would, and a replay could hold them. */
bool recorder_would_be_whole(const Recorder *recorder, size_t bytes);

/* The latest steps, if asked with the landmarks that came before them. The caller frees it. */
Trace recorder_trace(const Recorder *recorder, bool with_landmarks);
