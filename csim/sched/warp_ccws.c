/* Cache-conscious scheduling: a warp that misses on a line which it lost from the L1 gains weight,
 * and the youngest warps, pushed past the cut-off by that weight, may not issue loads. */
#include "csim/sched/warp_core.h"
#include "csim/sched/warp_starvation_guard.h"

enum { MAX_VICTIMS = 32, TAG_MASK = 0xfff, MAX_SCORE = 63 };

/* The tags of the latest lines that a warp lost. */
typedef struct {
  uint16_t tags[MAX_VICTIMS];
  unsigned count, next;
} Victims;

typedef struct {
  WarpCore core;
  StarvationGuard guard;
  WarpMask denied;
  WarpMask lost;        /* the warp, if any, that missed on one of its victims a cycle ago */
  unsigned timer;       /* issuing cycles since the scores last decayed */
  unsigned cursor, sum; /* the rank that the walk has reached, and the weight of those before it */
  uint32_t score[WARP_MAX_WARPS];
  Victims victims[WARP_MAX_WARPS];
} Ccws;

static bool victims_have(const Victims *victims, uint16_t tag) {
  for (unsigned i = 0; i < victims->count; i++)
    if (victims->tags[i] == (tag & TAG_MASK)) return true;
  return false;
}

static void victims_add(Victims *victims, uint16_t tag, unsigned capacity) {
  victims->tags[victims->next] = tag & TAG_MASK;
  victims->next = (victims->next + 1) % capacity;
  if (victims->count < capacity) victims->count++;
}

static void reset(WarpCore *core) { ((Ccws *)core)->guard.patience = core->params.ccws_patience; }

static WarpMask hold(const WarpCore *core, const WarpIn *in) {
  const Ccws *self = (const Ccws *)core;
  return guard_apply(&self->guard, self->denied & in->load);
}

static void walk_one_warp(Ccws *self) {
  const WarpTable *table = &self->core.table;
  if (self->cursor >= table->live_count) {
    self->cursor = self->sum = 0;
    return;
  }
  unsigned warp = bits_first(table->oldest[self->cursor + 1] & ~table->oldest[self->cursor]);
  bool past_cut_off = self->sum >= table->live_count;
  self->cursor++;
  self->denied = bits_with(self->denied, warp, past_cut_off);
  if (!past_cut_off && !warp_mask_has(table->waiting, warp)) self->sum += 1 + self->score[warp];
}

static void update_scores(Ccws *self, bool issuing) {
  const WarpParams *params = &self->core.params;
  if (issuing && ++self->timer == params->ccws_decay) {
    self->timer = 0;
    FOR_EACH_BIT(warp, self->core.table.live & ~self->lost) {
      if (self->score[warp]) self->score[warp]--;
    }
  }
  if (self->lost) {
    uint32_t *score = &self->score[bits_first(self->lost)];
    *score = *score + params->ccws_k < MAX_SCORE ? *score + params->ccws_k : MAX_SCORE;
  }
}

static void clock_edge(WarpCore *core, const WarpIn *in, WarpOut *out) {
  Ccws *self = (Ccws *)core;
  bool jammed = self->denied && !(warp_table_runnable(&core->table) & ~self->denied);
  if (in->miss || in->evict || self->lost || jammed) out->quiet = false;

  if (out->issue) walk_one_warp(self);
  if (jammed) self->denied = 0;
  update_scores(self, out->issue);

  bool lost_locality = in->miss && victims_have(&self->victims[in->miss_warp], in->miss_tag);
  self->lost = lost_locality ? core->table.live & warp_bit(in->miss_warp) : 0;
  if (in->evict)
    victims_add(&self->victims[in->evict_warp], in->evict_tag, core->params.ccws_victims);

  if (in->launch) {
    self->victims[in->launch_warp] = (Victims){0};
    self->score[in->launch_warp] = 0;
    self->denied &= ~warp_bit(in->launch_warp);
  }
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
