/* chunk, reset, flip and steal: each SM runs its own share of the grid. Each policy is the one
 * before it with one more rule. */
#include <string.h>

#include "csim/sched/block_core.h"
#include "csim/sched/block_policies.h"
#include "csim/sched/block_share.h"

enum {
  PICK_DELAY = 3,  /* cycles from a pick to its delivery */
  STEAL_DELAY = 4, /* and from a steal */
  CUT_DELAY = 7,   /* cycles of cutting, beyond one for each SM and each bit of the grid */
};

typedef struct {
  bool valid, stolen;
  uint32_t sm, block;
} Transit;

typedef struct {
  BlockCore core;
  Share shares[BLOCK_MAX_SMS];
  Transit transit[STEAL_DELAY]; /* entry i is delivered i cycles from now */
  uint32_t first_sm;            /* the owner of range 0 */
  uint32_t cutting;             /* cycles of cutting left, this one included */
  bool launched;                /* at least once since reset */
  bool backward;
  bool queue_filled;
} Chunks;

static bool any_in_transit(const Chunks *chunks) {
  for (int i = 0; i < STEAL_DELAY; i++)
    if (chunks->transit[i].valid) return true;
  return false;
}

/* Ranges are finished one a cycle, the last as the cutting ends. */
static bool range_is_cut(const Chunks *chunks, uint32_t sm) {
  uint32_t sms = chunks->core.params.sms, range = (sm + sms - chunks->first_sm) % sms;
  return chunks->cutting < sms - range;
}

static bool is_candidate(const BlockCore *core, uint32_t sm) {
  const Chunks *chunks = (const Chunks *)core;
  for (int i = 0; i < STEAL_DELAY; i++) {
    const Transit *transit = &chunks->transit[i];
    if (transit->valid && (transit->sm == sm || transit->stolen)) return false;
  }
  return range_is_cut(chunks, sm) && share_has_pending(&chunks->shares[sm]);
}

static Transit pick(Chunks *chunks, const BlockIn *in) {
  uint32_t sm = block_core_next_sm(&chunks->core, in, is_candidate);
  if (sm == NO_SM) return (Transit){0};
  block_core_pick(&chunks->core, sm);
  uint32_t block = share_next(&chunks->shares[sm], chunks->backward);
  return (Transit){.valid = true, .sm = sm, .block = block};
}

static bool is_victim(const Chunks *chunks, uint32_t sm, SharePart part) {
  return chunks->shares[sm].pending[part] && !block_core_has_room(&chunks->core, sm);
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
  uint32_t thief = block_core_next_sm(&chunks->core, in, NULL);
  if (thief == NO_SM) return (Transit){0};
  SharePart part = find_victim(chunks, thief, SHARE_QUEUE) != NO_SM ? SHARE_QUEUE : SHARE_RANGE;
  uint32_t victim = find_victim(chunks, thief, part);
  if (victim == NO_SM) return (Transit){0};

  uint32_t block = share_give_up(&chunks->shares[victim], part, chunks->backward);
  Share *share = &chunks->shares[thief];
  uint32_t capacity = chunks->core.params.steal_queue;
  if (share->queued < capacity) share_remember(share, block, chunks->backward);
  if (share->queued == capacity) chunks->queue_filled = true;
  block_core_pick(&chunks->core, thief);
  return (Transit){.valid = true, .stolen = true, .sm = thief, .block = block};
}

static uint32_t bit_length(uint32_t number) {
  uint32_t length = 0;
  for (; number; number /= 2) length++;
  return length;
}

static void cut(Chunks *chunks, const BlockIn *in, uint32_t first_sm) {
  uint32_t sms = chunks->core.params.sms, blocks = in->grid_x * in->grid_y * in->grid_z;
  for (uint32_t range = 0, low = 0; range < sms; range++) {
    uint32_t high = low + blocks / sms + (range < blocks % sms);
    chunks->shares[(first_sm + range) % sms] = (Share){.low = low, .high = high};
    low = high;
  }
  chunks->first_sm = first_sm;
  chunks->queue_filled = false;
  chunks->cutting =
      bit_length(in->grid_x) + bit_length(in->grid_y) + bit_length(in->grid_z) + sms + CUT_DELAY;
}

static void launch(Chunks *chunks, const BlockIn *in) {
  const BlockCore *core = &chunks->core;
  BlockPolicy policy = core->params.policy;
  uint32_t first_sm = policy == BLOCK_CHUNK ? core->after_last : 0;
  bool same_grid = in->grid_x == core->kernel.grid_x && in->grid_y == core->kernel.grid_y &&
                   in->grid_z == core->kernel.grid_z;
  if (!same_grid || first_sm != chunks->first_sm || chunks->queue_filled) cut(chunks, in, first_sm);

  for (uint32_t sm = 0; sm < core->params.sms; sm++) share_rewind(&chunks->shares[sm]);
  bool flips = policy == BLOCK_FLIP || policy == BLOCK_STEAL;
  chunks->backward = flips && chunks->launched && !chunks->backward;
  chunks->launched = true;
}

static void advance_transit(Chunks *chunks, Transit picked) {
  for (int i = 0; i + 1 < STEAL_DELAY; i++) chunks->transit[i] = chunks->transit[i + 1];
  chunks->transit[STEAL_DELAY - 1] = (Transit){0};
  if (picked.valid) chunks->transit[(picked.stolen ? STEAL_DELAY : PICK_DELAY) - 1] = picked;
}

static bool step(BlockPort *port, const BlockIn *in, BlockOut *out) {
  Chunks *chunks = (Chunks *)port;
  BlockCore *core = &chunks->core;
  memset(out, 0, sizeof *out);
  out->idle = block_core_idle(core) && !chunks->cutting;
  const Transit *due = &chunks->transit[0];
  if (due->valid) block_core_deliver(core, due->sm, due->block, out);
  out->stolen = due->stolen;

  bool busy = chunks->cutting || any_in_transit(chunks);
  Transit picked = pick(chunks, in);
  if (!picked.valid && !busy && core->params.policy == BLOCK_STEAL) picked = steal(chunks, in);
  out->quiet = !in->launch && !sm_mask_any(&in->done) && !picked.valid && !busy;

  advance_transit(chunks, picked);
  if (chunks->cutting) chunks->cutting--;
  if (in->launch) launch(chunks, in);
  block_core_clock(core, in, chunks->first_sm);
  return true;
}

static BlockPort *create(const BlockParams *params) {
  return block_core_create(sizeof(Chunks), params, step);
}

BlockPort *block_chunk_create(const BlockParams *params) { return create(params); }
BlockPort *block_reset_create(const BlockParams *params) { return create(params); }
BlockPort *block_flip_create(const BlockParams *params) { return create(params); }
BlockPort *block_steal_create(const BlockParams *params) { return create(params); }
