/* Cache-conscious scheduling: a warp that misses on lines that it lately lost from the L1 counts
 * for more than one warp, and the younger warps that this crowds out may not load. */
#include <string.h>

#include "base/alloc.h"
#include "csim/sched/warp_core.h"
#include "csim/sched/warp_starvation_guard.h"

enum { MAX_VICTIMS = 32, MAX_SCORE = 63, TAGS = 1 << 12 };

typedef struct {
  unsigned count;
  uint16_t tags[MAX_VICTIMS]; /* the latest first */
} Victims;

/* One walk over the counted warps, oldest first. */
typedef struct {
  unsigned cursor;
  unsigned total;   /* the weight of those allowed so far */
  WarpMask subject; /* one warp or none */
} Round;

typedef struct {
  WarpCore core;
  StarvationGuard guard;
  Victims victims[WARP_MAX_WARPS];
  uint8_t score[WARP_MAX_WARPS];
  WarpMask just_lost, gains; /* the warp that had a loss one cycle ago, and two */
  bool had_traffic;          /* a miss or an eviction, in the cycle before */
  WarpMask scored;           /* those whose score is not 0, and perhaps others */
  bool has_issued, has_exit; /* in the cycle before */
  unsigned exit_rank;
  uint64_t steps;
  Round round;
  WarpMask denied;
} Ccws;

static void add_victim(Victims *victims, unsigned tag, unsigned limit) {
  memmove(victims->tags + 1, victims->tags, (MAX_VICTIMS - 1) * sizeof *victims->tags);
  victims->tags[0] = (uint16_t)tag;
  victims->count = MIN(victims->count + 1, limit);
}

static bool is_loss(const Ccws *self, const WarpIn *in) {
  if (!in->miss || !warp_mask_has(self->core.table.live, in->miss_warp)) return false;
  const Victims *victims = &self->victims[in->miss_warp];
  for (unsigned i = 0; i < victims->count; i++)
    if (victims->tags[i] % TAGS == in->miss_tag % TAGS) return true;
  return false;
}

/* A warp that has just exited keeps its rank, but is not live. */
static WarpMask live_warp_of_rank(const Ccws *self, unsigned rank) {
  const WarpTable *table = &self->core.table;
  if (self->has_exit && rank == self->exit_rank) return 0;
  rank -= self->has_exit && rank > self->exit_rank;
  return warp_table_ranked_below(table, rank + 1) & ~warp_table_ranked_below(table, rank);
}

static void take_step(Ccws *self) {
  const WarpTable *table = &self->core.table;
  Round *round = &self->round;
  unsigned cut_off = (unsigned)table->live_count + self->has_exit;
  FOR_EACH_BIT(warp, round->subject) {
    bool denied = round->total >= cut_off;
    self->denied = bits_with(self->denied, warp, denied);
    if (!denied && !warp_mask_has(table->waiting, warp)) round->total += 1u + self->score[warp];
  }
  if (round->cursor < cut_off)
    round->subject = live_warp_of_rank(self, round->cursor++);
  else
    *round = (Round){0};
}

static void update_scores(Ccws *self, bool decays) {
  const WarpCore *core = &self->core;
  FOR_EACH_BIT(warp, self->gains)
    self->score[warp] = (uint8_t)MIN(self->score[warp] + core->params.ccws_k, MAX_SCORE);
  self->scored |= self->gains;
  if (!decays) return;
  FOR_EACH_BIT(warp, self->scored & ~self->gains) {
    if (self->score[warp]) self->score[warp]--;
    if (!self->score[warp]) self->scored &= ~warp_bit(warp);
  }
}

static void start_afresh(Ccws *self, unsigned warp) {
  self->victims[warp].count = 0;
  self->score[warp] = 0;
  self->denied &= ~warp_bit(warp);
}

static void reset(WarpCore *core) { ((Ccws *)core)->guard.patience = core->params.ccws_patience; }

static WarpMask hold(const WarpCore *core, const WarpIn *in) {
  const Ccws *self = (const Ccws *)core;
  return guard_apply(&self->guard, self->denied & in->load);
}

static void clock_edge(WarpCore *core, const WarpIn *in, WarpOut *out) {
  Ccws *self = (Ccws *)core;
  bool jammed = self->denied && !(warp_table_runnable(&core->table) & ~self->denied);
  if (in->miss || in->evict || self->had_traffic || self->gains || self->has_issued || jammed)
    out->quiet = false;

  /* Each step comes before those that change what it reads. */
  if (self->has_issued) take_step(self);
  if (jammed) self->denied = 0;
  update_scores(self, self->has_issued && ++self->steps % core->params.ccws_decay == 0);
  self->gains = self->just_lost;
  self->had_traffic = in->miss || in->evict;
  self->just_lost = is_loss(self, in) ? warp_bit(in->miss_warp) : 0;
  if (in->evict)
    add_victim(&self->victims[in->evict_warp], in->evict_tag, core->params.ccws_victims);
  if (in->launch) start_afresh(self, in->launch_warp);
  self->has_issued = out->issue;
  self->has_exit = in->exit;
  if (in->exit) self->exit_rank = core->table.rank[in->event_warp];
  guard_clock(&self->guard, in, out);
}

const WarpRules warp_ccws_rules = {
    .size = sizeof(Ccws),
    .reset = reset,
    .hold = hold,
    .choose = warp_choose_greedy,
    .clock = clock_edge,
    .reads = WARP_READS(load) | WARP_READS(miss_warp) | WARP_READS(miss_tag) |
             WARP_READS(evict_warp) | WARP_READS(evict_tag),
};
