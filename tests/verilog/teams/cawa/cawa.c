#include "csim/sched/warp_core.h"
#ifndef THRESHOLD
#define THRESHOLD 16
#endif
typedef struct {
  WarpCore core;
  WarpMask hot;
  uint8_t crit[64];
} Cawa;
static WarpMask seen; /* eligible warps: choose() is const, and clock() is not told */
static WarpMask prefer(WarpMask p, WarpMask w) { return p & w ? p & w : p; }
static unsigned choose(const WarpCore *core, unsigned slot, WarpMask eligible) {
  (void)slot;
  seen |= eligible;
  return warp_table_oldest(&core->table,
                           prefer(prefer(eligible, core->last), ((const Cawa *)core)->hot));
}
static void tick(WarpCore *core, const WarpIn *in, WarpOut *out) {
  Cawa *c = (Cawa *)core;
  WarpMask clear = out->released | (in->launch ? 1ull << in->launch_warp : 0),
           lost = seen & ~out->issue;
  seen = 0;
  for (unsigned w = 0; w < core->params.warps; w++) {
    WarpMask b = 1ull << w;
    if (clear & b)
      c->crit[w] = 0, c->hot &= ~b;
    else if (lost & b) {
      c->hot = c->crit[w] >= THRESHOLD ? c->hot | b : c->hot & ~b;
      if (c->crit[w] < 255) c->crit[w]++;
    }
  }
}
WarpPort *warp_scheduler_create(const WarpParams *params) {
  return warp_core_create(params,
                          &(WarpRules){.size = sizeof(Cawa), .choose = choose, .clock = tick});
}
