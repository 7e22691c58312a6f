/* A policy with state for each warp: one that has often lost the choice becomes critical, and goes
 * ahead of older warps until its next barrier. */
#include "csim/sched/warp_core.h"

enum { THRESHOLD = 16 };

typedef struct {
  WarpCore core;
  unsigned losses[WARP_MAX_WARPS];
} Cawa;

static WarpMask prefer(WarpMask pool, WarpMask wanted) {
  return pool & wanted ? pool & wanted : pool;
}

static unsigned choose(const WarpCore *core, unsigned slot, WarpMask eligible) {
  (void)slot;
  WarpMask critical = 0;
  FOR_EACH_BIT(warp, eligible) {
    if (((const Cawa *)core)->losses[warp] > THRESHOLD) critical |= warp_bit(warp);
  }
  return warp_table_oldest(&core->table, prefer(prefer(eligible, core->last), critical));
}

static void clock_edge(WarpCore *core, const WarpIn *in, WarpOut *out) {
  unsigned *losses = ((Cawa *)core)->losses;
  FOR_EACH_BIT(warp, core->eligible & ~out->issue) losses[warp]++;
  FOR_EACH_BIT(warp, out->released) losses[warp] = 0;
  if (in->launch) losses[in->launch_warp] = 0;
}

WarpPort *warp_scheduler_create(const WarpParams *params) {
  return warp_core_create(params,
                          &(WarpRules){sizeof(Cawa), .choose = choose, .clock = clock_edge});
}
