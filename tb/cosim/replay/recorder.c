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

static void free_ring(TraceRing *ring) {
  for (size_t i = 0; i < RECORDER_PARTS && ring->parts[i]; i++) {
    trace_free(ring->parts[i]);
    free(ring->parts[i]);
  }
}

void recorder_free(Recorder *recorder) {
  free_ring(&recorder->latest);
  free_ring(&recorder->landmarks);
}

__attribute__((noinline)) static Trace *begin_part(TraceRing *ring, const InputLayout *layout) {
  if (ring->present) {
    ring->filled_words += ring->present->used;
    ring->filled_steps += ring->present->steps;
    ring->filled++;
  }
  Trace **place = &ring->parts[ring->filled % RECORDER_PARTS];
  Trace *part = ring->present = *place = *place ? *place : xaligned(sizeof *part);
  *part = (Trace){.words = part->words, .capacity = part->capacity};
  trace_reserve(part, layout, ring->part_words, ring->filled); /* a short run fills none */
  return part;
}

static inline Trace *part_with_room(TraceRing *ring, const InputLayout *layout) {
  Trace *part = ring->present;
  return part && part->used < ring->part_words ? part : begin_part(ring, layout);
}

void recorder_add(Recorder *recorder, uint64_t cycle, const PortIn *in, bool is_landmark) {
  trace_add(part_with_room(&recorder->latest, recorder->layout), recorder->layout, cycle, false,
            in);
  if (is_landmark)
    trace_add(part_with_room(&recorder->landmarks, recorder->layout), recorder->layout, cycle,
              false, in);
}

bool recorder_is_whole(const Recorder *recorder) {
  return recorder->latest.filled < RECORDER_PARTS;
}

bool recorder_would_be_whole(const Recorder *recorder, size_t bytes) {
  const TraceRing *ring = &recorder->latest;
  const Trace *part = ring->present ? ring->present : &(Trace){0};
  return ring->filled_words + part->used <= RECORDER_PARTS * latest_part_words(bytes) &&
         ring->filled_steps + part->steps <= REPLAY_MAX_CYCLES;
}

static uint64_t oldest_part(const TraceRing *ring) {
  return ring->filled - MIN(ring->filled, RECORDER_PARTS - 1);
}

static void copy_steps(Trace *trace, const InputLayout *layout, const TraceRing *ring,
                       uint64_t before_cycle) {
  for (uint64_t i = oldest_part(ring); ring->present && i <= ring->filled; i++)
    for (TraceReader reader = {.trace = ring->parts[i % RECORDER_PARTS]};
         trace_next(&reader) && reader.step.cycle < before_cycle;)
      trace_add(trace, layout, reader.step.cycle, false, &reader.step.in);
}

Trace recorder_trace(const Recorder *recorder, bool with_landmarks) {
  const TraceRing *latest = &recorder->latest;
  Trace trace = {0};
  if (with_landmarks && latest->present)
    copy_steps(&trace, recorder->layout, &recorder->landmarks,
               latest->parts[oldest_part(latest) % RECORDER_PARTS]->first_cycle);
  copy_steps(&trace, recorder->layout, latest, UINT64_MAX);
  return trace;
}
