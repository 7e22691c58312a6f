/* What an SM is like for a while, as the bench of the warp schedulers plays it. */
#pragma once

#include "base/random.h"

typedef enum {
  NO_WARP,
  ONE_WARP,
  FEW_WARPS,
  HALF_OF_WARPS,
  MOST_WARPS,
  ALL_WARPS,
  DENSITIES
} Density;

/* Numbers without a comment are percentages: of cycles, or of the events that they qualify. */
typedef struct {
  Density ready, fetchable, long_wait, sfu, lsu, load;
  bool stays_ready;  /* until it issues, as in a real SM */
  uint8_t still;     /* no level changes */
  uint8_t scrambled; /* the details of events that are not happening change */
  uint8_t unit_busy;

  uint16_t kernel_blocks; /* the most that the SM gets of one kernel; 0 for a kernel with no end */
  uint8_t launch, exit, arrive;
  bool scattered;      /* warps and blocks take any free number, not the lowest */
  uint8_t block_warps; /* the most in a block; 0 for one */
  uint8_t counted;     /* blocks whose barrier waits for a count of warps */
  uint8_t passing;     /* their arrivals that do not wait */
  uint8_t stray;       /* arrivals at another barrier, or with another count */

  uint8_t miss, evict, report;
  uint8_t divergent, cached, conflicting; /* loads */
  uint16_t swing; /* if not 0: after this many loads, hits and misses trade places */
  uint16_t tags;  /* the largest tag, but for a few */
  uint8_t mshrs;  /* the most that are free */
  uint8_t mshr_idle;
} WarpMix;

typedef struct {
  const char *name;
  WarpMix mix;
} WarpScenario;

enum { WARP_SCENARIOS = 15 };
extern const WarpScenario warp_scenarios[WARP_SCENARIOS];

/* A mix that is not `risky` cannot deadlock a block at its barriers. */
WarpMix warp_mix_random(Random *random, bool risky);
