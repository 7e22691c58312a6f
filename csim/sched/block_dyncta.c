/* dyncta: rr, with a limit on each SM's blocks that falls while it stalls on memory, and rises
 * while it does not or has nothing to run. */
#include <string.h>

#include "base/alloc.h"
#include "csim/sched/block_core.h"
#include "csim/sched/block_policies.h"

enum { STAT_THROTTLES };

/* The samples of the period so far, added up. */
typedef struct {
  uint32_t samples;
  uint32_t idle_slots[BLOCK_MAX_SMS], memory_stalls[BLOCK_MAX_SMS];
} Period;

typedef struct {
  BlockCore core;
  uint32_t limit[BLOCK_MAX_SMS];
  Period period;
} Dyncta;

static void start_afresh(Dyncta *self) {
  for (uint32_t sm = 0; sm < self->core.params.sms; sm++)
    self->limit[sm] = self->core.params.sm_blocks;
  self->period = (Period){0};
}

static bool below_limit(const BlockCore *core, uint32_t sm) {
  return core->on_sm[sm] < ((const Dyncta *)core)->limit[sm];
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
  uint32_t blocks = MIN(self->limit[sm], self->core.on_sm[sm]);
  if (stalls < params->dyncta_high || blocks <= 1) return false;
  self->limit[sm] = blocks - 1;
  return true;
}

static void take_sample(Dyncta *self, const BlockIn *in, BlockOut *out) {
  const BlockParams *params = &self->core.params;
  for (uint32_t sm = 0; sm < params->sms; sm++) {
    self->period.idle_slots[sm] += in->idle_slots[sm];
    self->period.memory_stalls[sm] += in->memory_stalls[sm];
  }
  if (++self->period.samples < params->dyncta_samples) return;
  for (uint32_t sm = 0; sm < params->sms; sm++) out->stats[STAT_THROTTLES] += review(self, sm);
  self->period = (Period){0};
}

static bool step(BlockPort *port, const BlockIn *in, BlockOut *out) {
  Dyncta *self = (Dyncta *)port;
  BlockCore *core = &self->core;
  memset(out, 0, sizeof *out);
  out->idle = block_core_idle(core);

  /* The choice sees the limits before the review, and the review the blocks before the pick. */
  uint32_t sm = block_core_next_sm(core, in, below_limit);
  if (in->launch)
    start_afresh(self);
  else if (in->sample)
    take_sample(self, in, out);
  if (sm != NO_SM) {
    block_core_deliver(core, sm, core->picked, out);
    block_core_pick(core, sm);
  }

  out->quiet = !in->launch && !sm_mask_any(&in->done) && !in->sample && !out->valid;
  block_core_clock(core, in, core->after_last);
  return true;
}

BlockPort *block_dyncta_create(const BlockParams *params) {
  BlockPort *port = block_core_create(sizeof(Dyncta), params, step);
  port->reads = BLOCK_READS(sample) | BLOCK_READS(idle_slots) | BLOCK_READS(memory_stalls);
  start_afresh((Dyncta *)port);
  return port;
}
