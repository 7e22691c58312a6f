/* Random race-free programs on tiny caches, checked against flat memory.
 *
 * Each kernel deals a few lines out afresh, in runs of bytes, so that false sharing is everywhere.
 * A byte is one warp's own, or guarded by a lock, or only read, or only added to. */
#include <string.h>

#include "base/random.h"
#include "tests/mem/driver.h"
#include "tests/support/test.h"

enum { SMS = 4, WARPS = 3 * SMS, LOCKS = 3, LINES = 20, BYTES = LINES * LINE_BYTES };
enum { KERNELS = 8, ROUNDS = 6, BURST = 6, PROGRAMS = 80 };
enum { CONSTANT = WARPS + LOCKS, TALLY, REGIONS }; /* after one for each warp and each lock */

typedef enum { IDLE, LOCKING, ACQUIRING, WORKING, RELEASING, UNLOCKING } Phase;

typedef struct {
  Operation *operation;
  uint8_t expected[LINE_BYTES];
  bool is_checked;
} Pending;

typedef struct {
  Pending pending[BURST];
  Phase phase;
  int number, lock, rounds_left;
  unsigned count;
} Warp;

typedef struct {
  ByteMask regions[REGIONS][LINES];
  Driver *driver;
  Random random;
  uint8_t flat[BYTES];
  unsigned checked, wrong;
} Tester;

static void deal_regions(Tester *tester) {
  static const unsigned runs[] = {1, 2, 4, 4, 16, 32, 128};
  memset(tester->regions, 0, sizeof tester->regions);
  for (int line = 0; line < LINES; line++) {
    unsigned run = runs[random_below(&tester->random, COUNT_OF(runs))];
    for (unsigned at = 0; at < LINE_BYTES; at += run) {
      unsigned region = random_chance(&tester->random, 40)
                            ? WARPS + random_below(&tester->random, REGIONS - WARPS)
                            : random_below(&tester->random, REGIONS);
      tester->regions[region][line] |= ~(ByteMask)0 >> (LINE_BYTES - run) << at;
    }
  }
}

static Pending *start(Tester *tester, Warp *warp, Action action, unsigned line, ByteMask bytes) {
  Pending *pending = &warp->pending[warp->count++];
  uint64_t address = tester->driver->base + (uint64_t)line * LINE_BYTES;
  pending->operation = driver_start(tester->driver, warp->number % SMS, action, address, bytes);
  pending->is_checked = false;
  return pending;
}

/* The program is race-free, so flat memory can be brought up to date as each access starts. */
static void access_region(Tester *tester, Warp *warp, int region, unsigned line) {
  Random *random = &tester->random;
  ByteMask bytes = tester->regions[region][line];
  if (random_chance(random, 40)) bytes &= bytes_of_words((uint32_t)random_next(random));
  if (random_chance(random, 20)) bytes &= (ByteMask)random_next(random) << 64 | UINT32_MAX;
  if (!bytes) return;
  static const Action actions[] = {DO_LOAD, DO_LOAD, DO_LOAD, DO_STORE, DO_STORE, DO_ADD};
  Action action = actions[random_below(random, COUNT_OF(actions))];
  if (region >= CONSTANT) action = region == CONSTANT ? DO_LOAD : DO_ADD;

  Pending *pending = start(tester, warp, action, line, bytes);
  uint8_t *flat = &tester->flat[(size_t)line * LINE_BYTES];
  pending->operation->coherent = random_chance(random, 10);
  pending->operation->skips_l1 = random_chance(random, 10);
  pending->operation->evict_first = random_chance(random, 10);
  pending->is_checked = action != DO_STORE && region != TALLY;
  memcpy(pending->expected, flat, LINE_BYTES);
  for (int i = 0; i < LINE_BYTES && action != DO_LOAD; i++) {
    if (!(bytes >> i & 1)) continue;
    uint8_t operand = pending->operation->operand[i] = (uint8_t)random_next(random);
    flat[i] = action == DO_ADD ? (uint8_t)(flat[i] + operand) : operand;
  }
}

static void work(Tester *tester, Warp *warp, int own_region) {
  unsigned line = 0;
  for (int i = 0; i < BURST; i++) {
    if (i == 0 || random_chance(&tester->random, 50)) line = random_below(&tester->random, LINES);
    bool is_shared = random_chance(&tester->random, 25);
    int shared = CONSTANT + (int)random_below(&tester->random, 2);
    access_region(tester, warp, is_shared ? shared : own_region, line);
  }
}

/* The locks are neighbouring bytes of the line after the data. */
static void write_lock(Tester *tester, Warp *warp, Action action, uint8_t value) {
  Operation *operation = start(tester, warp, action, LINES, (ByteMask)1 << warp->lock)->operation;
  operation->operand[warp->lock] = value;
  operation->coherent = true;
}

static Phase next_round(Tester *tester, Warp *warp) {
  warp->rounds_left--;
  if (random_chance(&tester->random, 60)) {
    work(tester, warp, warp->number);
    return IDLE;
  }
  warp->lock = (int)random_below(&tester->random, LOCKS);
  write_lock(tester, warp, DO_EXCHANGE, 1);
  return LOCKING;
}

static Phase advance(Tester *tester, Warp *warp) {
  switch (warp->phase) {
    case LOCKING:
      if (warp->pending[0].operation->result[warp->lock]) {
        write_lock(tester, warp, DO_EXCHANGE, 1);
        return LOCKING;
      }
      start(tester, warp, DO_FENCE, 0, 0);
      return ACQUIRING;
    case ACQUIRING: work(tester, warp, WARPS + warp->lock); return WORKING;
    case WORKING: start(tester, warp, DO_FENCE, 0, 0); return RELEASING;
    case RELEASING:
      write_lock(tester, warp, random_chance(&tester->random, 50) ? DO_STORE : DO_EXCHANGE, 0);
      return UNLOCKING;
    default: return warp->rounds_left ? next_round(tester, warp) : IDLE;
  }
}

/* Checks the warp's accesses once all are done. */
static bool collect(Tester *tester, Warp *warp) {
  for (unsigned i = 0; i < warp->count; i++)
    if (!warp->pending[i].operation->done) return false;
  for (const Pending *pending = warp->pending; pending < warp->pending + warp->count; pending++) {
    Operation *operation = pending->operation;
    for (int i = 0; i < LINE_BYTES && pending->is_checked; i++)
      tester->wrong += operation->bytes >> i & 1 && operation->result[i] != pending->expected[i];
    tester->checked += pending->is_checked;
    operation->in_use = false;
  }
  warp->count = 0;
  return true;
}

static void run_kernel(Tester *tester) {
  Warp warps[WARPS];
  for (int i = 0; i < WARPS; i++) warps[i] = (Warp){.number = i, .rounds_left = ROUNDS};
  for (bool busy = true; busy;) {
    busy = false;
    for (Warp *warp = warps; warp < warps + WARPS; warp++) {
      while (collect(tester, warp) && (warp->phase != IDLE || warp->rounds_left))
        warp->phase = advance(tester, warp);
      busy |= warp->count > 0;
    }
    if (busy) driver_step(tester->driver);
  }
  driver_finish(tester->driver);
}

static void act_as_host(Tester *tester) {
  uint32_t offset = random_below(&tester->random, BYTES);
  uint32_t size = 1 + random_below(&tester->random, MIN(BYTES - offset, 600));
  MemHostAction action = (MemHostAction)random_below(&tester->random, MEM_HOST_READ_WRITE + 1);
  uint8_t *bytes = driver_host(tester->driver, action, offset, size);
  if (action > MEM_HOST_TAKE) return;
  tester->wrong += memcmp(bytes, tester->flat + offset, size) != 0;
  for (uint32_t i = 0; i < size && action != MEM_HOST_READ; i++)
    bytes[i] = tester->flat[offset + i] = (uint8_t)random_next(&tester->random);
}

static Driver *random_gpu(Random *random, const char *coherence) {
  static const char *const choices[][3] = {
      {"l1.ways=1", "l1.ways=2", "l1.ways=8"},
      {"l1.mshrs=1", "l1.mshrs=3", "l1.mshr_merges=2"},
      {"l1.store_buffer=0", "l1.store_buffer=2", "l1.store_buffer=64"},
      {"l1.store_buffer_cycles=9", "l1.uncached_requests=1", "l1.read_only=unwritten"},
      {"l2.size_kb=1", "l2.size_kb=2", "l2.size_kb=16"},
      {"noc.topology=mesh", "noc.flit_bytes=8", "noc.latency=0"},
      {"l1.sectored=no", "l1.sectored=yes", "l1.sectored=yes"},
      {"l1.streaming=no", "l1.streaming=yes", "l1.streaming=yes l1.hashed=all"},
      {"l1.stores=evict", "l1.stores=update", "l1.stores=update l1.store_buffer=0"},
      {"l2.hashed=yes", "l2.partitions=2 l2.partition_latency=50",
       "l2.dirty_percent=50 l2.write_back_cycles=1"},
      {"noc.queues=outputs", "noc.sms_per_port=2", "l2.fetch_bytes=64 l2.latency_spread=6"},
      {"dram.latency=0", "dram.latency=40", "dram.latency=3000"},
  };
  char *settings = xasprintf(
      "l1.coherence=%s gpu.sms=%d l1.size_kb=1 l2.banks=2 l2.ways=2 "
      "l2.latency=3 l1.unified=yes l1.evict_first=yes l2.evict_first=yes sm.shared_bytes=512",
      coherence, SMS);
  for (size_t i = 0; i < COUNT_OF(choices); i++) {
    char *longer = xasprintf("%s %s", settings, choices[i][random_below(random, 3)]);
    free(settings);
    settings = longer;
  }
  Driver *driver = driver_create("gtx480", settings);
  free(settings);
  return driver;
}

/* Returns how many values were wrong. */
static unsigned run_program(uint64_t seed, const char *coherence, bool launches_invalidate) {
  Tester tester = {.random = {seed}};
  tester.driver = random_gpu(&tester.random, coherence);
  driver_host(tester.driver, MEM_HOST_ALLOCATE, 0, BYTES);
  for (int kernel = 0; kernel < KERNELS; kernel++) {
    deal_regions(&tester);
    if (launches_invalidate) mem_begin_kernel(tester.driver->mem);
    mem_set_shared(tester.driver->mem, random_chance(&tester.random, 30));
    run_kernel(&tester);
    for (int i = 0; i < 3; i++) act_as_host(&tester);
  }
  const uint8_t *memory = driver_host(tester.driver, MEM_HOST_READ, 0, BYTES);
  tester.wrong += memcmp(memory, tester.flat, BYTES) != 0;
  assert_true(tester.checked > 100);
  driver_destroy(tester.driver);
  return tester.wrong;
}

static void agrees_with_flat_memory(void **coherence) {
  uint64_t first = test_seed(1);
  for (uint64_t seed = first; seed < first + PROGRAMS; seed++)
    if (run_program(seed, *coherence, true)) fail_msg("a wrong value, with SEED=%lu", seed);
}

static void fails_without_launch_invalidation(void **coherence) {
  uint64_t seed = 1;
  while (!run_program(seed, *coherence, false)) assert_true(++seed < PROGRAMS);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      UNDER_BOTH_PROTOCOLS(agrees_with_flat_memory),
      UNDER_BOTH_PROTOCOLS(fails_without_launch_invalidation),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
