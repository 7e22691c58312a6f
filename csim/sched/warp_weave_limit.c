#include "csim/sched/warp_weave_limit.h"

#include "base/alloc.h"

enum {
  LOCALITY_BOUND = 1024,
  MISS_VOTES = 4,        /* against one for each line, so three lines in four must hit */
  STREAMING_CREDIT = 32, /* times the usual: with no locality to protect, grow at once */
  WIDEST_LOAD = 32,      /* in lines */
};

static unsigned less_by(unsigned value, unsigned amount) { return value - MIN(value, amount); }

static void start_kernel(LoadLimit *self) {
  self->limit = self->most;
  self->locality = LOCALITY_BOUND;
  self->pressure = self->credit = 0;
  self->divergent = false;
}

void load_limit_reset(LoadLimit *self, const WarpParams *params) {
  *self =
      (LoadLimit){.params = params, .most = (params->warps + params->slots - 1) / params->slots};
  start_kernel(self);
}

static L1Sample next_sample(const L1Sample *old, WarpMask denied, const WarpIn *in, WarpMask held) {
  L1Sample next = {
      .capacity = MAX(old->capacity, in->mshr_free),
      .crowded = in->mshr_free <= old->capacity / 2,
      .slack = in->mshr_free > old->capacity - old->capacity / 4,
      .starved = held & in->ready && in->lsu_free,
  };
  if (in->load_done) {
    next.allowed = !warp_mask_has(denied, in->load_warp);
    next.lines = in->load_lines;
    next.misses = less_by(in->load_lines, in->load_hits);
  }
  next.vote = (int)next.lines - (in->miss ? MISS_VOTES : 0);
  return next;
}

static bool is_wide(const LoadLimit *self) {
  return self->sample.lines > self->params->weave_lines;
}

static bool is_local(const LoadLimit *self) { return self->locality >= 0; }

/* It takes more warps to keep the L1 busy with narrower loads. */
static bool load_counts(const LoadLimit *self, bool over_half) {
  unsigned lines = self->sample.lines, needed = lines >= 16 ? 1 : lines >= 8 ? 2 : 4;
  if (lines < 16 && !over_half) return false;
  return is_wide(self) && self->sample.allowed && self->limit > needed;
}

static unsigned next_pressure(const LoadLimit *self, bool over_half) {
  if (!load_counts(self, over_half)) return self->pressure;
  if (is_local(self) && self->sample.crowded) return self->pressure + self->sample.misses;
  return less_by(self->pressure, self->sample.lines);
}

static unsigned credit_gain(const LoadLimit *self) {
  if (!self->sample.starved) return 0;
  if (is_local(self)) return self->sample.slack ? self->limit : 0;
  return self->sample.crowded ? 0 : STREAMING_CREDIT * self->limit;
}

static unsigned moved_limit(const LoadLimit *self) {
  if (self->pressure < self->params->weave_pressure) return MIN(self->limit + 1, self->most);
  unsigned floor = MIN(MAX(less_by(self->sample.capacity, 1) / WIDEST_LOAD, 1), self->most);
  return MAX(floor, (self->limit + 1) / 2);
}

/* Misses into crowded MSHRs say nothing of locality: the crowd may be their cause. */
static int next_locality(const LoadLimit *self) {
  int vote = self->sample.vote;
  bool is_at_bound = vote > 0 ? self->locality >= LOCALITY_BOUND : self->locality < -LOCALITY_BOUND;
  return self->locality + (self->sample.crowded || is_at_bound ? 0 : vote);
}

static bool sample_rests(const L1Sample *now, const L1Sample *next) {
  return !now->lines && !now->vote && !now->allowed && now->capacity == next->capacity &&
         now->crowded == next->crowded && now->slack == next->slack &&
         now->starved == next->starved;
}

void load_limit_clock(LoadLimit *self, WarpMask denied, bool over_half, const WarpIn *in,
                      WarpOut *out) {
  L1Sample sample = next_sample(&self->sample, denied, in, out->held);
  unsigned gain = credit_gain(self);
  bool moves = load_limit_moves(self), has_event = in->kernel_start || in->load_done || in->miss;
  if (has_event || gain || moves || !sample_rests(&self->sample, &sample)) out->quiet = false;

  if (moves) {
    self->limit = moved_limit(self);
    self->pressure = self->credit = 0;
  } else {
    self->pressure = next_pressure(self, over_half);
    self->credit += gain;
  }
  self->divergent |= is_wide(self);
  self->locality = next_locality(self);
  self->sample = sample;
  if (in->kernel_start) start_kernel(self);
}
