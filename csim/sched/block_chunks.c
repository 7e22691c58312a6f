/* chunk, reset, flip and steal: each SM runs its own share of the grid. Each policy is the one
 * before it with one more rule. */
#include <string.h>

#include "base/alloc.h"
#include "csim/sched/block_policies.h"
#include "csim/sched/block_share.h"
#include "csim/sched/sharing_core.h"

enum {
  PICK_DELAY = 3,  /* cycles from a pick to its delivery */
  STEAL_DELAY = 4, /* and from a steal */
  CUT_DELAY = 7,   /* cycles of cutting, beyond one for each range and each bit of the grid */
};

typedef struct {
  bool valid, stolen;
  uint32_t kernel, sm, block;
} Transit;

typedef struct {
  Share shares[BLOCK_MAX_SMS];
  uint32_t grid[3], stream, first_sm; /* of the start that cut it */
  uint32_t lowest_sm;                 /* the owner of range 0 */
  uint32_t taker;
  uint64_t taker_order; /* since the taker's id may have passed to another kernel */
  bool backward, queue_filled;
} Plan;

typedef struct {
  SharingCore core;
  Plan plans[2], *plan;         /* and the current one */
  Transit transit[STEAL_DELAY]; /* entry i is delivered i cycles from now */
  uint32_t cutting;             /* cycles of cutting left, this one included */
  uint32_t new_ranges;          /* those with blocks, if the last start cut anew */
} Chunks;

static bool any_in_transit(const Chunks *chunks) {
  for (int i = 0; i < STEAL_DELAY; i++)
    if (chunks->transit[i].valid) return true;
  return false;
}

/* Ranges are finished one a cycle, the last as the cutting ends. */
static bool range_is_cut(const Chunks *chunks, uint32_t sm) {
  uint32_t sms = chunks->core.params.sms, range = (sm + sms - chunks->plan->lowest_sm) % sms;
  return !chunks->cutting || chunks->cutting + range < chunks->new_ranges;
}

static bool is_candidate(const SharingCore *core, uint32_t sm) {
  const Chunks *chunks = (const Chunks *)core;
  for (int i = 0; i < STEAL_DELAY; i++) {
    const Transit *transit = &chunks->transit[i];
    if (transit->valid && (transit->sm == sm || transit->stolen)) return false;
  }
  return range_is_cut(chunks, sm) && share_has_pending(&chunks->plan->shares[sm]);
}

static Transit pick(Chunks *chunks, const BlockIn *in) {
  uint32_t sm = sharing_core_next_sm(&chunks->core, in, is_candidate);
  if (sm == NO_SM) return (Transit){0};
  sharing_core_pick(&chunks->core, sm);
  uint32_t block = share_next(&chunks->plan->shares[sm], chunks->plan->backward);
  return (Transit){.valid = true, .kernel = chunks->core.head, .sm = sm, .block = block};
}

static bool is_victim(const Chunks *chunks, uint32_t sm, SharePart part) {
  return chunks->plan->shares[sm].pending[part] && !sharing_core_has_room(&chunks->core, sm);
}

static uint32_t find_victim(const Chunks *chunks, uint32_t thief, SharePart part) {
  uint32_t sms = chunks->core.params.sms;
  if (thief > 0 && is_victim(chunks, thief - 1, part)) return thief - 1;
  if (thief + 1 < sms && is_victim(chunks, thief + 1, part)) return thief + 1;
  for (uint32_t sm = 0; sm < sms; sm++)
    if (is_victim(chunks, sm, part)) return sm;
  return NO_SM;
}

static Transit steal(Chunks *chunks, const BlockIn *in) {
  uint32_t thief = sharing_core_next_sm(&chunks->core, in, NULL);
  if (thief == NO_SM) return (Transit){0};
  SharePart part = find_victim(chunks, thief, SHARE_QUEUE) != NO_SM ? SHARE_QUEUE : SHARE_RANGE;
  uint32_t victim = find_victim(chunks, thief, part);
  if (victim == NO_SM) return (Transit){0};

  uint32_t block = share_give_up(&chunks->plan->shares[victim], part, chunks->plan->backward);
  Share *share = &chunks->plan->shares[thief];
  uint32_t capacity = chunks->core.params.steal_queue;
  if (share->queued < capacity) share_remember(share, block, chunks->plan->backward);
  if (share->queued == capacity) chunks->plan->queue_filled = true;
  sharing_core_pick(&chunks->core, thief);
  return (Transit){
      .valid = true, .stolen = true, .kernel = chunks->core.head, .sm = thief, .block = block};
}

static uint32_t bit_length(uint32_t number) {
  uint32_t length = 0;
  for (; number; number /= 2) length++;
  return length;
}

static void cut(Chunks *chunks, const SharedKernel *kernel, uint32_t first_sm, uint32_t lowest_sm) {
  Plan *plan = chunks->plan;
  uint32_t sms = chunks->core.params.sms;
  for (uint32_t range = 0, low = 0; range < sms; range++) {
    uint32_t high = low + kernel->blocks / sms + (range < kernel->blocks % sms);
    plan->shares[(lowest_sm + range) % sms] = (Share){.low = low, .high = high};
    low = high;
  }
  memcpy(plan->grid, kernel->grid, sizeof plan->grid);
  plan->stream = kernel->stream;
  plan->first_sm = first_sm;
  plan->lowest_sm = lowest_sm;
  plan->queue_filled = false;
  chunks->new_ranges = MIN(kernel->blocks, sms);
  chunks->cutting = chunks->new_ranges + CUT_DELAY;
  for (int side = 0; side < 3; side++) chunks->cutting += bit_length(kernel->grid[side]);
}

static bool is_held(const Chunks *chunks, const Plan *plan) {
  const SharedKernel *taker = &chunks->core.kernels[plan->taker];
  return taker->is_waiting && taker->order == plan->taker_order;
}

static Plan *plan_held_by(Chunks *chunks, uint32_t kernel) {
  for (Plan *plan = chunks->plans; plan < chunks->plans + 2; plan++)
    if (is_held(chunks, plan) && plan->taker == kernel) return plan;
  return NULL;
}

static bool matches(const Plan *plan, const SharedKernel *kernel) {
  return memcmp(plan->grid, kernel->grid, sizeof plan->grid) == 0 && plan->stream == kernel->stream;
}

static Plan *choose_plan(Chunks *chunks, const SharedKernel *kernel) {
  Plan *current = chunks->plan, *other = &chunks->plans[current == chunks->plans];
  if (matches(current, kernel) && !is_held(chunks, current)) return current;
  return is_held(chunks, other) ? current : other;
}

static void start(Chunks *chunks, uint32_t id, uint32_t first_sm) {
  const SharingCore *core = &chunks->core;
  const SharedKernel *kernel = &core->kernels[id];
  chunks->cutting = 0;
  chunks->new_ranges = 0;
  Plan *before = chunks->plan, *resumed = plan_held_by(chunks, id);
  Plan *plan = chunks->plan = resumed ? resumed : choose_plan(chunks, kernel);
  if (resumed) return;

  bool is_match = matches(plan, kernel);
  bool flips = core->params.policy == BLOCK_FLIP || core->params.policy == BLOCK_STEAL;
  plan->backward = flips && !(is_match ? plan : before)->backward;
  plan->taker = id;
  plan->taker_order = kernel->order;
  bool lies_beside = kernel->blocks < core->params.sms && !core->is_alone;
  if (!is_match || first_sm != plan->first_sm || plan->queue_filled)
    cut(chunks, kernel, first_sm, lies_beside ? core->turn : first_sm);
  for (uint32_t sm = 0; sm < core->params.sms; sm++) share_rewind(&plan->shares[sm]);
}

static bool lacks_a_plan(Chunks *chunks) {
  return is_held(chunks, &chunks->plans[0]) && is_held(chunks, &chunks->plans[1]) &&
         !plan_held_by(chunks, sharing_core_best(&chunks->core));
}

static void advance_transit(Chunks *chunks, Transit picked) {
  for (int i = 0; i + 1 < STEAL_DELAY; i++) chunks->transit[i] = chunks->transit[i + 1];
  chunks->transit[STEAL_DELAY - 1] = (Transit){0};
  if (picked.valid) chunks->transit[(picked.stolen ? STEAL_DELAY : PICK_DELAY) - 1] = picked;
}

static bool step(BlockPort *port, const BlockIn *in, BlockOut *out) {
  Chunks *chunks = (Chunks *)port;
  SharingCore *core = &chunks->core;
  *out = (BlockOut){.idle = sharing_core_idle(core) && !chunks->cutting};
  const Transit *due = &chunks->transit[0];
  if (due->valid) sharing_core_deliver(core, due->kernel, due->sm, due->block, out);
  out->stolen = due->stolen;

  BlockPolicy policy = core->params.policy;
  SharingSay say = {.first_sm = policy == BLOCK_CHUNK ? core->after_last : 0,
                    .is_busy = chunks->cutting || any_in_transit(chunks),
                    .bars_change = chunks->cutting || lacks_a_plan(chunks)};
  Transit picked = pick(chunks, in);
  if (!picked.valid && !say.is_busy && policy == BLOCK_STEAL) picked = steal(chunks, in);

  advance_transit(chunks, picked);
  if (chunks->cutting) chunks->cutting--;
  uint32_t starter = sharing_core_clock(core, in, say, out);
  if (starter != NO_KERNEL) start(chunks, starter, say.first_sm);
  return true;
}

static BlockPort *create(const BlockParams *params) {
  Chunks *chunks = (Chunks *)sharing_core_create(sizeof(Chunks), params, step);
  chunks->core.port.reads |= BLOCK_READS(launch_stream);
  chunks->plan = chunks->plans;
  chunks->plans[0].backward = chunks->plans[1].backward = true;
  return &chunks->core.port;
}

BlockPort *block_chunk_create(const BlockParams *params) { return create(params); }
BlockPort *block_reset_create(const BlockParams *params) { return create(params); }
BlockPort *block_flip_create(const BlockParams *params) { return create(params); }
BlockPort *block_steal_create(const BlockParams *params) { return create(params); }
