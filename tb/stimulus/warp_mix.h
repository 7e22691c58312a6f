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

/* Which free number a new warp or block takes. */
typedef enum {
  LOWEST_FREE,
  HIGHEST_FREE,
  ANY_FREE,
  LATEST_FREED,
  IN_LAST_SLOT,
  NUMBERINGS
} Numbering;

/* Numbers without a comment are percentages: of cycles, or of the events that they qualify. */
typedef struct {
  Density ready, fetchable, long_wait, sfu, lsu, load;
  bool stays_ready;  /* until it issues, as in a real SM */
  uint8_t still;     /* no level changes */
  uint8_t scrambled; /* the details of events that are not happening change */
  uint8_t unit_busy;
  uint16_t pcs;         /* if not 0, the program has this many instructions */
  uint16_t lull_period; /* if not 0, the cycles between spells in which nothing at all happens */
  uint32_t lull;        /* the length of those, give or take; 0 for any up to a thousand */

  uint16_t kernel_blocks; /* the most that the SM gets of one kernel; 0 for a kernel with no end */
  uint8_t launch, exit, arrive;
  Numbering numbering;
  uint8_t population; /* if not 0, no block starts while this many warps are live */
  uint8_t elders; /* blocks whose warps neither exit nor arrive, so that their state builds up */
  uint8_t focus;  /* events that name a warp which has just issued, or had another event */
  uint8_t block_warps; /* the most in a block; 0 for one */
  bool equal_blocks;   /* each has that many, as in a real kernel */
  uint8_t counted;     /* blocks whose barrier waits for a count of warps */
  uint8_t passing;     /* their arrivals that do not wait */
  uint8_t wholes;      /* their arrivals that wait for the whole block, at either barrier */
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

enum { WARP_SCENARIOS = 26 };
extern const WarpScenario warp_scenarios[WARP_SCENARIOS];

/* A mix that is not `risky` cannot deadlock a block at its barriers. */
WarpMix warp_mix_random(Random *random, bool risky);

/* The mix of the long episode from `cycle` on, and in *cycles for how long. */
WarpMix warp_mix_long(Random *random, uint64_t cycle, bool has_kernels, uint32_t *cycles);

/* Another for the long episode, whose kernels are like those of `mix`. */
WarpMix warp_mix_swerve(Random *random, const WarpMix *mix);
