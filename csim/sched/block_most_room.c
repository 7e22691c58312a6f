/* most-room: each block goes to an SM that could hold the most more of its kernel's. */
#include "csim/sched/block_policies.h"
#include "csim/sched/sharing_core.h"

/* Cycles to the next probe: from a start, from a probe that found SMs, and from a round's end. */
enum { AFTER_START = 2, AFTER_FIND = 2, AFTER_ROUND = 3 };

typedef struct {
  SharingCore core;
  SmMask round;
  uint32_t level;
  uint32_t until_probe; /* cycles */
  bool is_dealing;
  bool held_before; /* some SM held a block in the cycle before */
} MostRoom;

/* Returns whether the cycle is busy. */
static bool probe(MostRoom *self) {
  SmMask found = {0};
  for (uint32_t sm = 0; sm < self->core.params.sms; sm++)
    sm_mask_set(&found, sm, sharing_core_fitted(&self->core, sm, self->level));
  if (sm_mask_any(&found)) {
    self->round = found;
    self->level++;
    self->until_probe = AFTER_FIND;
    return true;
  }
  self->is_dealing = sm_mask_any(&self->round);
  if (self->is_dealing) self->level = self->level > 2 ? self->level - 2 : 1;
  return self->is_dealing;
}

static uint32_t first_of_round(const MostRoom *self) {
  const BlockParams *params = &self->core.params;
  for (uint32_t sm = 0; params->most_room_evens_first && sm < params->sms; sm += 2)
    if (sm_mask_has(&self->round, sm)) return sm;
  uint32_t sm = 0;
  while (!sm_mask_has(&self->round, sm)) sm++;
  return sm;
}

static void deal(MostRoom *self, const BlockIn *in, BlockOut *out) {
  SharingCore *core = &self->core;
  uint32_t sm = first_of_round(self);
  if (!sm_mask_has(&in->ready, sm)) return;
  sharing_core_deliver(core, core->head, sm, sharing_core_pick(core, sm), out);
  sm_mask_set(&self->round, sm, false);
  self->is_dealing = sm_mask_any(&self->round);
  if (!self->is_dealing) self->until_probe = AFTER_ROUND;
}

static bool step(BlockPort *port, const BlockIn *in, BlockOut *out) {
  MostRoom *self = (MostRoom *)port;
  SharingCore *core = &self->core;
  *out = (BlockOut){.idle = !core->waiting && !self->held_before};
  self->held_before = core->resident;

  SharingSay say = {.always_lags = true};
  if (self->until_probe) self->until_probe--;
  if (sharing_core_may_pick(core)) {
    if (self->is_dealing)
      deal(self, in, out);
    else if (!self->until_probe)
      say.is_busy = probe(self);
  }
  if (sharing_core_clock(core, in, say, out) != NO_KERNEL) {
    self->round = (SmMask){0};
    self->level = 1;
    self->until_probe = AFTER_START;
    self->is_dealing = false;
  }
  return true;
}

BlockPort *block_most_room_create(const BlockParams *params) {
  return sharing_core_create(sizeof(MostRoom), params, step);
}
