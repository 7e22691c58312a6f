#include "csim/exec/batch.h"

#include <stdatomic.h>
#include <string.h>
#include <time.h>

#include "base/alloc.h"
#include "csim/exec/slice.h"
#include "csim/exec/tracker.h"

enum { MAX_CHUNKS = 4096, UNDO_WORDS = 3 << 20, TOUCHES = 1 << 19 }; /* for all the threads */

/* A hand takes chunks in rising order, so its own blocks may depend on each other. */
typedef struct {
  _Alignas(64) Tracker tracker;
  Batch *batch;
  Launch *part;
  double busy_seconds;
} Hand;

typedef struct {
  const Hand *hand;
  size_t first_touch, end_touch;
} Chunk;

struct Batch {
  Team *team;
  Claims *claims;
  Hand *hands;
  unsigned hand_count;
  const BatchPlan *plan;
  unsigned chunk_count;
  atomic_bool has_failed, is_full;
  _Alignas(64) atomic_uint taken;
  _Alignas(64) Chunk chunks[MAX_CHUNKS];
};

Batch *batch_create(Team *team) {
  Batch *batch = xaligned(sizeof *batch);
  batch->team = team;
  batch->claims = claims_create();
  batch->hand_count = MIN(team_size(team), MAX_CLAIMANTS);
  batch->hands = xaligned(batch->hand_count * sizeof(Hand));
  return batch;
}

void batch_destroy(Batch *batch) {
  if (!batch) return;
  for (unsigned i = 0; i < batch->hand_count; i++) tracker_free(&batch->hands[i].tracker);
  claims_destroy(batch->claims);
  free(batch->hands);
  free(batch);
}

unsigned batch_threads(const Batch *batch) { return batch->hand_count; }

static void refuse_text(void *context, const char *text, size_t length) {
  (void)text, (void)length;
  ((Hand *)context)->batch->has_failed = true;
}

/* Textures are read with no claim. */
static void check_unwritten(void *context, uint64_t address, uint64_t bytes) {
  Hand *hand = context;
  if (tracker_may_change(&hand->tracker, address, address + bytes)) hand->batch->has_failed = true;
}

static void prepare_hand(Batch *batch, Hand *hand, Launch *launch) {
  Tracker *tracker = &hand->tracker;
  tracker_clear(tracker);
  tracker->memory = launch->memory;
  tracker->undo_limit = UNDO_WORDS / batch->hand_count;
  tracker->touch_limit = launch->tracker ? TOUCHES / batch->hand_count : 0;
  tracker->claims = batch->claims;
  tracker->claimant = (unsigned)(hand - batch->hands);
  tracker->written = batch->plan->written;
  tracker->written_count = batch->plan->written_count;
  hand->batch = batch;
  Launch *part = hand->part = launch_add_part(launch);
  part->tracker = tracker;
  part->context = part->gather_context = hand;
  part->print = refuse_text;
  part->gather = check_unwritten;
}

static bool run_chunk(Batch *batch, Hand *hand, Block *block, unsigned index) {
  const BatchPlan *plan = batch->plan;
  uint64_t first = plan->first + index * plan->chunk, end = MIN(first + plan->chunk, plan->end);
  size_t first_touch = hand->tracker.touch_count;
  for (uint64_t number = first; number < end && !batch->has_failed; number++)
    if (!slice_start(block, number) || block->live_warps || hand->part->has_read_clock)
      return false;
  batch->chunks[index] = (Chunk){hand, first_touch, hand->tracker.touch_count};
  return true;
}

static bool is_half_full(const Tracker *tracker) {
  return tracker->undo_count > tracker->undo_limit / 2 ||
         tracker->touch_count > tracker->touch_limit / 2 || claims_are_crowded(tracker->claims);
}

static double busy_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void work(void *context, unsigned item, unsigned member) {
  (void)member;
  Batch *batch = context;
  Hand *hand = &batch->hands[item];
  double began = busy_seconds();
  Block *block = NULL;
  hand->part->branches = xcalloc(hand->part->kernel->op_count, sizeof(BranchCount));
  for (unsigned index; !batch->has_failed && !batch->is_full &&
                       (index = atomic_fetch_add(&batch->taken, 1)) < batch->chunk_count;) {
    if (!block) block = block_create(hand->part);
    if (!run_chunk(batch, hand, block, index)) batch->has_failed = true;
    if (is_half_full(&hand->tracker)) batch->is_full = true;
  }
  block_destroy(block);
  hand->busy_seconds = busy_seconds() - began;
}

static bool fits(const Batch *batch, unsigned hands, const Tracker *whole) {
  size_t undo_count = 0, touch_count = 0;
  for (const Hand *hand = batch->hands; hand < batch->hands + hands; hand++) {
    undo_count += hand->tracker.undo_count;
    touch_count += hand->tracker.touch_count;
  }
  return !whole || tracker_has_room(whole, undo_count, touch_count);
}

static void keep(Hand *hand, Launch *launch) {
  launch->clock += hand->part->warp_instructions;
  kernel_add_branches(launch->kernel, hand->part->branches);
  if (launch->tracker) tracker_adopt(launch->tracker, &hand->tracker);
}

static void undo(Hand *hand) {
  tracker_undo(&hand->tracker);
  hand->part->warp_instructions = hand->part->thread_instructions = hand->part->changes = 0;
  hand->part->has_read_clock = false;
}

BatchResult batch_run(Batch *batch, Launch *launch, const BatchPlan *plan) {
  batch->plan = plan;
  batch->chunk_count = (unsigned)MIN((plan->end - plan->first - 1) / plan->chunk + 1, MAX_CHUNKS);
  batch->taken = 0;
  batch->has_failed = batch->is_full = false;
  claims_clear(batch->claims);
  unsigned hands = MIN(batch->hand_count, batch->chunk_count);
  for (unsigned i = 0; i < hands; i++) prepare_hand(batch, &batch->hands[i], launch);
  team_run(batch->team, hands, work, batch);

  bool holds = !batch->has_failed && fits(batch, hands, launch->tracker);
  unsigned chunks = holds ? MIN(batch->taken, batch->chunk_count) : 0;
  BatchResult result = {.blocks = MIN(chunks * plan->chunk, plan->end - plan->first)};
  for (Hand *hand = batch->hands; hand < batch->hands + hands; hand++) {
    if (holds)
      keep(hand, launch);
    else
      undo(hand);
    if (hand->tracker.state == TRACKER_UNFORESEEN) result.stray = hand->tracker.stray;
    result.busy_seconds += hand->busy_seconds;
    free(hand->part->branches);
  }
  for (const Chunk *chunk = batch->chunks; launch->tracker && chunk < batch->chunks + chunks;
       chunk++)
    tracker_adopt_touches(launch->tracker, &chunk->hand->tracker, chunk->first_touch,
                          chunk->end_touch);
  launch_end_parts(launch);
  return result;
}
