/* Stimulus for the benches. An episode is one unit's life from power-on; its inputs follow a mix of
 * odds, which is either a directed scenario's or is drawn, and redrawn, at random. */
#pragma once

#include "base/random.h"
#include "tb/cosim/replay/drive.h"

typedef struct {
  InputSet shaped; /* the optional inputs that it drives; the bench makes noise on the others */
  unsigned scenario_count;
  const char *(*scenario_name)(unsigned scenario);

  /* A scenario of `scenario_count` or above means a random mix. Free the result with free(). */
  void *(*create)(const Port *port, unsigned scenario, uint64_t seed);

  /* Turns the previous cycle's inputs into the next, given the unit's last outputs. Returns false
   * if only a reset can get things moving again. */
  bool (*next)(void *stimulus, const SchedulerUnit *unit, PortIn *in);

  /* The unit has been reset. */
  void (*restart)(void *stimulus);

  /* For the long episode: it never needs a reset, and within BENCH_LONG_CYCLES has every event more
   * than 2^16 times, amid contention that shows a wrong count. If NULL, a random mix serves. */
  void *(*create_long)(const Port *port, uint64_t seed);

  /* From here on, the long episode takes another course, in which picks hang on much of the state.
   */
  void (*swerve)(void *stimulus, uint64_t seed);
} Stimulus;

extern const Stimulus warp_stimulus, block_stimulus;

/* From `least` to `most`, with small and large values about equally likely on a log scale. */
static inline uint32_t random_magnitude(Random *random, uint32_t least, uint32_t most) {
  uint32_t span = most - least;
  if (span) span >>= random_below(random, 32 - (uint32_t)__builtin_clz(span));
  return least + random_below(random, span + 1);
}

/* One of a few percentages, the extremes among them. */
static inline uint8_t random_odds(Random *random) {
  static const uint8_t odds[] = {0, 1, 3, 10, 30, 60, 90, 100};
  return odds[random_below(random, sizeof odds)];
}
