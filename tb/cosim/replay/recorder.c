#include "tb/cosim/replay/recorder.h"

#include "base/alloc.h"
#include "tb/cosim/replay/replay.h"

enum { LANDMARKS_SHARE = 16 }; /* they get one byte in this many */

static size_t latest_part_words(size_t bytes) {
  return (bytes - bytes / LANDMARKS_SHARE) / RECORDER_PARTS / sizeof(uint64_t);
}

void recorder_start(Recorder *recorder, const InputLayout *layout, size_t bytes) {
  *recorder = (Recorder){
      .layout = layout,
      .latest.part_words = latest_part_words(bytes),
      .landmarks.part_words = bytes / LANDMARKS_SHARE / RECORDER_PARTS / sizeof(uint64_t)};
}

void recorder_free(Recorder *recorder) {
  for (size_t i = 0; i < RECORDER_PARTS; i++) {
    trace_free(&recorder->latest.parts[i]);
    trace_free(&recorder->landmarks.parts[i]);
  }
}

static inline Trace *part_with_room(TraceRing *ring) {
  Trace *part = &ring->parts[ring->filled % RECORDER_PARTS];
  if (part->used < ring->part_words) return part;
  ring->filled_words += part->used;
  ring->filled_steps += part->steps;
  part = &ring->parts[++ring->filled % RECORDER_PARTS];
  *part = (Trace){.words = part->words, .capacity = part->capacity};
  trace_reserve(part, ring->part_words);
  return part;
}

void recorder_add(Recorder *recorder, uint64_t cycle, const PortIn *in, bool is_landmark) {
  trace_add(part_with_room(&recorder->latest), recorder->layout, cycle, false, in);
  if (is_landmark)
    trace_add(part_with_room(&recorder->landmarks), recorder->layout, cycle, false, in);
}

bool recorder_is_whole(const Recorder *recorder) {
  return recorder->latest.filled < RECORDER_PARTS;
}

bool recorder_would_be_whole(const Recorder *recorder, size_t bytes) {
  const TraceRing *ring = &recorder->latest;
  const Trace *part = &ring->parts[ring->filled % RECORDER_PARTS];
  return ring->filled_words + part->used <= RECORDER_PARTS * latest_part_words(bytes) &&
         ring->filled_steps + part->steps <= REPLAY_MAX_CYCLES;
}

static uint64_t oldest_part(const TraceRing *ring) {
  return ring->filled - MIN(ring->filled, RECORDER_PARTS - 1);
}

static void copy_steps(Trace *trace, const InputLayout *layout, const TraceRing *ring,
                       uint64_t before_cycle) {
  for (uint64_t i = oldest_part(ring); i <= ring->filled; i++)
    for (TraceReader reader = {.trace = &ring->parts[i % RECORDER_PARTS]};
         trace_next(&reader) && reader.step.cycle < before_cycle;)
      trace_add(trace, layout, reader.step.cycle, false, &reader.step.in);
}

Trace recorder_trace(const Recorder *recorder, bool with_landmarks) {
  const TraceRing *latest = &recorder->latest;
  Trace trace = {0};
  if (with_landmarks)
    copy_steps(&trace, recorder->layout, &recorder->landmarks,
               latest->parts[oldest_part(latest) % RECORDER_PARTS].first_cycle);
  copy_steps(&trace, recorder->layout, latest, UINT64_MAX);
  return trace;
}
