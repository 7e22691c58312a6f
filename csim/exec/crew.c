/* Whether a batch is worth trying, and how large. Time is reckoned in warp instructions. */
#include "csim/exec/crew.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "csim/exec/batch.h"
#include "csim/exec/op.h"

enum {
  WORTH_THREADS = 100000, /* in a run, before any thread is started */
  WORTH_A_BATCH = 4000,
  CHUNK_INSTRUCTIONS = 2000,
  CHUNKS_FOR_EACH = 4, /* thread, at least, so that they end together */
  PATIENCE = 50,       /* times what was lost */
  MOST_SAVINGS = 1 << 22,
  BATCH_GROWTH = 8
};

#define TRACKING_COST 1.15 /* of a batch's busy time, against one thread's, at a guess */

typedef struct {
  const Kernel *key;
  double balance;     /* what its batches have saved, less what they have lost */
  uint64_t last_kept; /* blocks */
  bool has_atomics;
} Account;

struct Crew {
  Team *team;
  Batch *batch;      /* NULL until the first */
  Account *accounts; /* stb_ds map */
  uint64_t experience, blocks;
  bool is_eager;
};

Crew *crew_create(Team *team) {
  Crew *crew = xcalloc(1, sizeof *crew);
  crew->team = team;
  return crew;
}

void crew_destroy(Crew *crew) {
  if (!crew) return;
  batch_destroy(crew->batch);
  hmfree(crew->accounts);
  free(crew);
}

void crew_make_eager(Crew *crew) { crew->is_eager = true; }
uint64_t crew_blocks(const Crew *crew) { return crew->blocks; }

static bool has_atomics(const Kernel *kernel) {
  for (unsigned pc = 0; pc < kernel->op_count; pc++)
    if (kernel->timing[pc].op_class == OP_GLOBAL && kernel->code->ops[pc].kind == ACCESS_ATOMIC)
      return true;
  return false;
}

/* It first takes in what the launch has run on one thread. */
static Account *account_of(Crew *crew, Shift *shift, const Launch *launch) {
  const Kernel *kernel = launch->kernel;
  if (hmgeti(crew->accounts, kernel) < 0)
    hmputs(crew->accounts, ((Account){kernel, .has_atomics = has_atomics(kernel)}));
  Account *account = hmgetp(crew->accounts, kernel);
  uint64_t alone = launch->warp_instructions - shift->credited;
  shift->credited = launch->warp_instructions;
  crew->experience += alone;
  if (account->balance < 0) account->balance = MIN(account->balance + (double)alone / PATIENCE, 0);
  return account;
}

void crew_end_shift(Crew *crew, Shift *shift, const Launch *launch) {
  account_of(crew, shift, launch);
}

/* With too many, the last grows to hold the rest. */
static void add_written(Shift *shift, Allocation range) {
  if (range.base - DEVICE_BASE >= DEVICE_SPAN) return;
  for (size_t i = 0; i < shift->written_count; i++)
    if (allocation_holds(shift->written[i], range.base, range.bytes)) return;
  if (shift->written_count == MAX_WRITTEN) {
    Allocation last = shift->written[--shift->written_count];
    uint64_t base = MIN(last.base, range.base);
    range = (Allocation){base, MAX(last.base + last.bytes, range.base + range.bytes) - base};
  }
  shift->written[shift->written_count++] = range;
}

/* Blocks that meet at an atomic often do so as they end, so a failure loses two whole blocks. */
static bool is_worth_trying(const Crew *crew, const Account *account, uint64_t blocks,
                            uint64_t each) {
  return account->balance >= 0 && blocks * each >= WORTH_A_BATCH &&
         crew->experience + blocks * each >= WORTH_THREADS &&
         (!account->has_atomics || blocks >= PATIENCE || crew->experience >= PATIENCE * each);
}

static uint64_t try_batch(Crew *crew, Shift *shift, Launch *launch, Account *account,
                          BatchPlan *plan) {
  double began = wall_seconds();
  uint64_t before = launch->warp_instructions;
  BatchResult result = batch_run(crew->batch, launch, plan);
  double kept = (double)(launch->warp_instructions - before);
  if (result.blocks)
    shift->seconds_each = MIN(shift->seconds_each, result.busy_seconds / TRACKING_COST / kept);
  account->balance += kept - (wall_seconds() - began) / shift->seconds_each;
  account->balance = MIN(account->balance, MOST_SAVINGS);
  account->last_kept = result.blocks ? MAX(account->last_kept, result.blocks) : 0;
  if (result.stray) add_written(shift, device_reach(launch->memory, result.stray, true));
  shift->credited = launch->warp_instructions;
  crew->blocks += result.blocks;
  return result.blocks;
}

uint64_t crew_run(Crew *crew, Shift *shift, Launch *launch, uint64_t first, uint64_t end) {
  if (launch->kernel->is_exclusive || launch->checker || launch->has_read_clock)
    shift->next_look = UINT64_MAX;
  if (!first) shift->began = wall_seconds();
  if (!first || end - first < 2 || launch->is_watched || !shift_is_due(shift, launch)) return 0;
  if (!shift->seconds_each)
    shift->seconds_each = (wall_seconds() - shift->began) / (double)launch->warp_instructions;
  Account *account = account_of(crew, shift, launch);
  uint64_t each = launch->warp_instructions / first + 1;
  if (!crew->is_eager && !is_worth_trying(crew, account, end - first, each)) {
    shift->next_look = launch->warp_instructions + WORTH_A_BATCH;
    return 0;
  }
  if (!crew->batch) crew->batch = batch_create(crew->team);
  for (size_t i = 0; i < COUNT_OF(launch->reached[true]); i++)
    add_written(shift, launch->reached[true][i]);
  uint64_t least_chunks = (uint64_t)batch_threads(crew->batch) * CHUNKS_FOR_EACH;
  uint64_t chunk = MAX(MIN(CHUNK_INSTRUCTIONS / each, (end - first) / least_chunks), 1);
  uint64_t most = MAX(least_chunks * chunk, BATCH_GROWTH * account->last_kept);
  BatchPlan plan = {first, MIN(end, first + most), chunk, shift->written, shift->written_count};
  return try_batch(crew, shift, launch, account, &plan);
}
