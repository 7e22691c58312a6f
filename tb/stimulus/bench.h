/* The bench: a run of episodes, each a unit's life from power-on with random register values.
 * The directed scenarios come first; the rest are constrained-random, with resets in mid-run. */
#pragma once

#include "tb/cosim/replay/drive.h"
#include "tb/cosim/replay/place.h"

typedef struct {
  UnitSetup unit; /* each episode gives it a seed */
  uint64_t seed, cycles;
  bool zeroed; /* registers power on as zeros */
  Watcher watcher;
  void (*episode_ends)(void *context); /* called with the watcher's context; may be NULL */
} Bench;

typedef struct {
  uint64_t cycles, decisions, episodes, resets;
} BenchTally;

/* Returns false at the first failure, which is then in the tally's last episode. */
bool bench_run(const Bench *bench, BenchTally *tally);

/* After a failure: shrinks it, leaves its replay and waveform in `place`, and explains it in
 * `error`. */
void bench_explain(const Bench *bench, const BenchTally *tally, const EvidencePlace *place,
                   Error *error);
