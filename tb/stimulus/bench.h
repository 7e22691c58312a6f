/* The bench: a run of episodes, each a unit's life from power-on with random values in its
 * registers and for each 'x. A taste of every directed scenario and of random odds comes first, so
 * that most faults show at once. Then come the scenarios in full, constrained-random episodes with
 * resets in mid-run, and last the long episodes. */
#pragma once

#include "tb/cosim/diagnosis/activity.h"
#include "tb/cosim/replay/drive.h"
#include "tb/cosim/replay/place.h"

/* Enough for a 16-bit count of any event to wrap several times, and a 20-bit one of cycles once. */
enum { BENCH_LONG_CYCLES = 1200000 };

typedef struct {
  UnitSetup unit; /* each episode gives it a seed, and says whether it skips quiet clocks */
  uint64_t seed, cycles;
  uint64_t long_cycles; /* after those, in episodes with no reset of up to 4.5 million each */
  double deadline;      /* by wall_seconds(), at which it stops as if it had passed; 0 for none */
  bool zeroed;          /* registers power on as zeros, and an 'x is zero */
  Activity *activity;   /* may be NULL */
  Watcher watcher;
} Bench;

typedef struct {
  uint64_t cycles, decisions, episodes, resets;
  uint64_t long_episodes; /* the last of `episodes` */
  uint64_t
      swerve_cycle; /* if not 0, the failure is on a course that leaves the long episode here, */
  uint64_t swerve_seed; /* by this seed */
  bool out_of_time;
} BenchTally;

/* Returns false at the first failure, which is then in the tally's last episode. */
bool bench_run(const Bench *bench, BenchTally *tally);

/* After a failure: shrinks it, leaves its replay and waveform in `place`, and explains it in
 * `error`. */
void bench_explain(const Bench *bench, const BenchTally *tally, const EvidencePlace *place,
                   Error *error);
