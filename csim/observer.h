/* Watching a timed kernel: what its warps do, where its blocks run, and where its time goes.
 * Nothing here changes a result. */
#pragma once
#include <stdint.h>

#include "csim/sched/block_port.h"

typedef enum {
  STATE_EMPTY,      /* no warp is there, or it has exited */
  STATE_ISSUED,     /* it issues in this cycle */
  STATE_NOT_PICKED, /* it could issue, and another does */
#define WAIT(ID, name, help) STATE_##ID,
#include "csim/sm/waits.def"
  STATE_COUNT
} WarpState;

extern const char *const warp_state_names[STATE_COUNT];

/* Warp-cycles spent with one instruction next, by state. Those of STATE_ISSUED are exact, and so
 * count its executions; the others are estimated from one cycle in every PC_SAMPLE_CYCLES. */
typedef struct {
  uint64_t cycles[STATE_COUNT];
} PcProfile;

static inline void pc_profile_add(PcProfile *total, const PcProfile *more) {
  for (int state = 0; state < STATE_COUNT; state++) total->cycles[state] += more->cycles[state];
}

enum { PC_SAMPLE_CYCLES = 251 }; /* a prime, so as not to beat with a loop */

typedef struct {
  unsigned sm;
  uint64_t number; /* x first */
  bool stolen;
  uint64_t start, end; /* cycles from the start of the run */
  uint64_t launch;     /* the number of its Launch */
} BlockRun;

/* The caller owns it, and may change it at any time, in a callback too. Each callback may be NULL.
 */
typedef struct {
  void *context;
  void (*block_finished)(void *context, const BlockRun *run);

  /* A warp of a watched SM is in a new state from `cycle` on. */
  void (*warp_changed)(void *context, unsigned sm, unsigned warp, const BlockRun *block,
                       WarpState state, uint64_t cycle);
  SmMask watched;

  /* Some times a second, timed or not, with the figures that no ended kernel has taken. */
  void (*progress)(void *context, uint64_t cycles, uint64_t warp_instructions);
} Observer;
