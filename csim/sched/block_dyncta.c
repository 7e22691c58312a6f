/* dyncta: rr, with a limit on each SM's blocks that falls while it stalls on memory, and rises
 * while it does not or has nothing to run. */
#include "base/alloc.h"
#include "csim/sched/block_policies.h"
#include "csim/sched/sharing_core.h"

enum { STAT_THROTTLES };

/* The samples of the period so far, added up. */
typedef struct {
  uint32_t samples;
  uint32_t idle_slots[BLOCK_MAX_SMS], memory_stalls[BLOCK_MAX_SMS];
} Period;

typedef struct {
  SharingCore core;
  uint32_t limit[BLOCK_MAX_SMS];
  Period period;
  uint32_t throttled[2]; /* SMs, in the cycle before and the one before that */
  bool was_due;          /* a review, in the cycle before */
} Dyncta;

static void start_afresh(Dyncta *self) {
  for (uint32_t sm = 0; sm < self->core.params.sms; sm++)
    self->limit[sm] = self->core.params.sm_blocks;
  self->period = (Period){0};
}

static bool below_limit(const SharingCore *core, uint32_t sm) {
  return core->held[sm].blocks < ((const Dyncta *)core)->limit[sm];
}

/* Returns whether the SM is throttled. */
static bool review(Dyncta *self, uint32_t sm) {
  const BlockParams *params = &self->core.params;
  double idle = (double)self->period.idle_slots[sm] / self->period.samples;
  double stalls = (double)self->period.memory_stalls[sm] / self->period.samples;
  if (idle > params->dyncta_idle || stalls < params->dyncta_low) {
    self->limit[sm] = MIN(self->limit[sm] + 1, params->sm_blocks);
    return false;
  }
  uint32_t blocks = MIN(self->limit[sm], self->core.held[sm].blocks);
  bool is_spared =
      self->core.head != NO_KERNEL && self->core.kernels[self->core.head].is_cooperative;
  if (stalls < params->dyncta_high || blocks <= 1 || is_spared) return false;
  self->limit[sm] = blocks - 1;
  return true;
}

static void take_sample(Dyncta *self, const BlockIn *in) {
  self->period.samples++;
  for (uint32_t sm = 0; sm < self->core.params.sms; sm++) {
    self->period.idle_slots[sm] += in->idle_slots[sm];
    self->period.memory_stalls[sm] += in->memory_stalls[sm];
  }
}

static void review_all(Dyncta *self) {
  for (uint32_t sm = 0; sm < self->core.params.sms; sm++) self->throttled[0] += review(self, sm);
  self->period = (Period){0};
}

static bool step(BlockPort *port, const BlockIn *in, BlockOut *out) {
  Dyncta *self = (Dyncta *)port;
  SharingCore *core = &self->core;
  *out = (BlockOut){.idle = sharing_core_idle(core), .stats[STAT_THROTTLES] = self->throttled[1]};
  self->throttled[1] = self->throttled[0];
  self->throttled[0] = 0;

  /* The choice sees the limits before the review, and the review the blocks before the pick. */
  uint32_t sm = sharing_core_next_sm(core, in, below_limit);
  bool reviews = self->period.samples == core->params.dyncta_samples;
  if (sharing_core_starts(core, in)) {
    start_afresh(self);
  } else {
    if (reviews) review_all(self);
    if (in->sample) take_sample(self, in);
  }
  if (sm != NO_SM) sharing_core_deliver(core, core->head, sm, sharing_core_pick(core, sm), out);

  SharingSay say = {.first_sm = core->after_last,
                    .is_busy = in->sample || reviews || self->was_due};
  self->was_due = reviews;
  sharing_core_clock(core, in, say, out);
  return true;
}

BlockPort *block_dyncta_create(const BlockParams *params) {
  BlockPort *port = sharing_core_create(sizeof(Dyncta), params, step);
  port->reads |= BLOCK_READS(sample) | BLOCK_READS(idle_slots) | BLOCK_READS(memory_stalls);
  start_afresh((Dyncta *)port);
  return port;
}
