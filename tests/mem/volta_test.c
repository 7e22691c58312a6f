/* The options that make Volta's memory system, one at a time on gtx480's. */
#include "tests/mem/driver.h"
#include "tests/support/test.h"

#define WHOLE_LINE (~(ByteMask)0)
#define SECTOR(n) ((ByteMask)UINT32_MAX << SECTOR_BYTES * (n))

#define KB UINT64_C(1024)
#define LINES_PER_KB (KB / LINE_BYTES)

static Operation *start(Driver *driver, Action action, uint64_t line, ByteMask bytes) {
  return driver_start(driver, 0, action, driver->base + line * LINE_BYTES, bytes);
}

static MemOutcome offer(Driver *driver, Operation *operation) {
  driver_step(driver);
  return operation->reply.outcome;
}

static MemOutcome run(Driver *driver, Operation *operation) {
  driver_await(driver, operation);
  return operation->reply.outcome;
}

static MemOutcome load(Driver *driver, uint64_t line, ByteMask bytes) {
  return run(driver, start(driver, DO_LOAD, line, bytes));
}

static uint64_t latency(Driver *driver, int sm, Action action, uint64_t line) {
  uint64_t before = driver->now;
  driver_do(driver, sm, action, line * LINE_BYTES, 0);
  return driver->now - before;
}

/* The L1 hits of a second pass over some lines. */
static uint64_t hits_again(Driver *driver, uint64_t lines, uint64_t stride) {
  uint64_t hits = 0;
  for (uint64_t i = 0; i < 2 * lines; i++)
    hits += load(driver, i % lines * stride, 1) == MEM_HIT && i >= lines;
  return hits;
}

static void a_miss_fetches_only_its_sectors(void **state) {
  (void)state;
  Driver *driver = driver_create("gtx480", "l1.sectored=yes");
  assert_int_equal(offer(driver, start(driver, DO_LOAD, 0, 1)), MEM_MISS);
  assert_int_equal(offer(driver, start(driver, DO_LOAD, 0, SECTOR(0))), MEM_MERGED);
  assert_int_equal(offer(driver, start(driver, DO_LOAD, 0, SECTOR(0) | SECTOR(2))), MEM_MISS);
  assert_int_equal(mem_free_mshrs(driver->mem, 0), 62);
  driver_finish(driver);
  assert_int_equal(driver->counters.l2_read_sectors, 2);
  assert_int_equal(driver->counters.dram_sector_reads, 2);
  assert_int_equal(load(driver, 0, SECTOR(0) | SECTOR(2)), MEM_HIT);
  assert_int_equal(load(driver, 0, WHOLE_LINE), MEM_MISS);
  assert_int_equal(driver->counters.l2_read_sectors, 4);
  driver_destroy(driver);
}

static void a_streaming_miss_needs_an_mshr_but_no_way(void **state) {
  (void)state;
  Driver *driver = driver_create("gtx480", "l1.streaming=yes l1.ways=1 l1.hashed=no l1.mshrs=3");
  *driver_host(driver, MEM_HOST_WRITE, 16 * KB, 1) = 42;
  Operation *loads[4];
  for (uint64_t i = 0; i < 4; i++) {
    loads[i] = start(driver, DO_LOAD, i * 16 * LINES_PER_KB, 1);
    assert_int_equal(offer(driver, loads[i]), i < 3 ? MEM_MISS : MEM_NO_MSHR);
  }
  driver_finish(driver);
  assert_int_equal(loads[1]->result[0], 42);
  assert_int_equal(mem_free_mshrs(driver->mem, 0), 3);
  driver_destroy(driver);
}

static void a_streaming_l1_asks_for_a_sector_once(void **state) {
  (void)state;
  Driver *driver = driver_create("gtx480", "l1.streaming=yes l1.sectored=yes l1.mshr_merges=2");
  static const MemOutcome outcomes[] = {MEM_MISS, MEM_MERGED, MEM_NO_MSHR};
  for (size_t i = 0; i < COUNT_OF(outcomes); i++)
    assert_int_equal(offer(driver, start(driver, DO_LOAD, 0, 1)), outcomes[i]);
  driver_finish(driver);
  assert_int_equal(driver->counters.l2_read_sectors, 1);
  driver_destroy(driver);
}

static void stores_go_through_and_stay(void **state) {
  (void)state;
  Driver *driver = driver_create("gtx480", "l1.sectored=yes l1.stores=update");
  Operation *store = start(driver, DO_STORE, 0, SECTOR(0) | (ByteMask)0xff << SECTOR_BYTES);
  store->operand[0] = 7;
  assert_int_equal(run(driver, store), MEM_HIT);
  assert_int_equal(driver_do(driver, 0, DO_LOAD, 0, 0), 7);
  assert_int_equal(driver->counters.l1_hits, 1);
  assert_int_equal(load(driver, 0, (ByteMask)1 << SECTOR_BYTES), MEM_MISS); /* written in part */
  assert_int_equal(driver_do(driver, 1, DO_LOAD, 0, 0), 7);
  assert_int_equal(driver->counters.l2_write_sectors, 2);

  store = start(driver, DO_STORE, 0, SECTOR(0));
  store->skips_l1 = true;
  run(driver, store);
  assert_int_equal(load(driver, 0, 1), MEM_MISS);
  driver_destroy(driver);
}

static void a_store_passes_a_fill_unseen_by_older_loads(void **state) {
  (void)state;
  Driver *driver = driver_create("gtx480", "l1.sectored=yes l1.streaming=yes l1.stores=update");
  Operation *older = start(driver, DO_LOAD, 0, 1);
  start(driver, DO_STORE, 0, SECTOR(0))->operand[0] = 7;
  Operation *younger = start(driver, DO_LOAD, 0, 1);
  for (int i = 0; i < 3; i++) driver_step(driver);
  assert_int_equal(younger->reply.outcome, MEM_MISS);
  driver_finish(driver);
  assert_int_equal(older->result[0], 0);
  assert_int_equal(younger->result[0], 7);
  assert_int_equal(driver_do(driver, 0, DO_LOAD, 0, 0), 7);
  driver_destroy(driver);
}

static void the_l1_takes_what_shared_memory_leaves(void **state) {
  (void)state;
  static const uint32_t cases[][2] = {{0, 128},      {1, 120},      {96 * KB, 32},
                                      {17 * KB, 96}, {65 * KB, 32}, {64 * KB, 64}};
  Driver *driver = driver_create(
      "gtx480",
      "gpu.sms=1 l1.unified=yes l1.size_kb=128 l1.ways=16 l1.hashed=no sm.shared_bytes=98304");
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    mem_begin_kernel(driver->mem);
    mem_set_shared(driver->mem, cases[i][0]);
    uint64_t ways = cases[i][1] / 8; /* of 8 KB each */
    assert_int_equal(hits_again(driver, ways, 8 * LINES_PER_KB), ways);
    mem_begin_kernel(driver->mem);
    assert_int_equal(hits_again(driver, ways + 1, 8 * LINES_PER_KB), 0);
  }
  driver_destroy(driver);
}

static void hashes_spread_a_stride_and_keep_a_dense_range(void **state) {
  (void)state;
  Driver *driver = driver_create("gtx480", "gpu.sms=1 l1.hashed=all l2.hashed=yes");
  assert_int_equal(hits_again(driver, 16 * LINES_PER_KB, 1), 16 * LINES_PER_KB);
  mem_begin_kernel(driver->mem);
  assert_in_range(hits_again(driver, 32, 64 * LINES_PER_KB), 27, 32);

  const L2 *l2 = &driver->mem->l2;
  enum { BANKS = 12, SETS = 64, WAYS = 8, STRIDED = 100 };
  unsigned in_set[BANKS * SETS] = {0}, in_bank[BANKS] = {0};
  for (uint64_t at = 0; at < 768 * KB; at += LINE_BYTES) in_set[l2_place(l2, at).set / WAYS]++;
  for (size_t set = 0; set < COUNT_OF(in_set); set++) assert_int_equal(in_set[set], WAYS);
  for (uint64_t i = 0; i < STRIDED * BANKS; i++) in_bank[l2_place(l2, i * BANKS * KB).bank]++;
  for (size_t bank = 0; bank < BANKS; bank++) assert_in_range(in_bank[bank], 70, 130);
  driver_destroy(driver);
}

static void data_used_once_is_evicted_first(void **state) {
  (void)state;
  Driver *driver = driver_create("gtx480",
                                 "l1.size_kb=1 l1.ways=8 l1.evict_first=yes l2.size_kb=1 "
                                 "l2.banks=1 l2.evict_first=yes");
  load(driver, 0, 1);
  for (uint64_t line = 1; line < 20; line++) {
    Operation *once = start(driver, DO_LOAD, line, 1);
    once->evict_first = true;
    run(driver, once);
  }
  assert_int_equal(load(driver, 0, 1), MEM_HIT);
  latency(driver, 1, DO_LOAD, 0);
  assert_int_equal(driver->counters.l2_hits, 1);
  driver_destroy(driver);
}

/* The cycles for each of two SMs to load or store `lines` whole lines. */
static uint64_t stream(Driver *driver, Action action, uint64_t lines) {
  Operation *window[DRIVER_OPERATIONS];
  uint64_t before = driver->now;
  for (uint64_t i = 0; i < 2 * lines + DRIVER_OPERATIONS; i++) {
    Operation **slot = &window[i % DRIVER_OPERATIONS];
    if (i >= DRIVER_OPERATIONS) driver_await(driver, *slot);
    if (i >= 2 * lines) continue;
    *slot = driver_start(driver, (int)(i % 2), action, driver->base + i * LINE_BYTES, WHOLE_LINE);
  }
  driver_finish(driver);
  return driver->now - before;
}

static void each_path_has_its_bandwidth(void **state) {
  (void)state;
  static const struct {
    const char *settings;
    Action action;
    uint64_t cycles; /* for a line from each SM */
  } cases[] = {
      {"noc.flit_bytes=72 noc.queues=outputs", DO_LOAD, 2},
      {"l2.size_kb=512 l2.banks=2 l2.bank_bytes=8", DO_LOAD, 16},
      {"noc.flit_bytes=72 noc.request_bytes=40 l2.acknowledges=writes", DO_STORE, 4},
      {"noc.sms_per_port=2", DO_STORE, 8},
      /* 8 sectors of a DRAM cycle each */
      {"l2.size_kb=12 dram.channels=1 dram.clock_mhz=350 l2.write_back_cycles=300", DO_STORE, 16},
  };
  enum { LINES = 2000 };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    char *settings =
        xasprintf("gpu.sms=2 l1.ways=32 l1.mshrs=128 l2.latency=20 %s", cases[i].settings);
    Driver *driver = driver_create("gtx480", settings);
    driver_host(driver, MEM_HOST_WRITE, 0, 2 * LINES * LINE_BYTES);
    uint64_t ideal = LINES * cases[i].cycles;
    assert_in_range(stream(driver, cases[i].action, LINES), ideal * 96 / 100, ideal * 104 / 100);
    driver_destroy(driver);
    free(settings);
  }
}

static void the_l2_reads_ahead_and_limits_its_dirty_lines(void **state) {
  (void)state;
  Driver *driver = driver_create(
      "gtx480", "gpu.sms=2 l1.sectored=yes l2.size_kb=48 l2.fetch_bytes=64 l2.dirty_percent=25");
  stream(driver, DO_STORE, 24 * LINES_PER_KB);
  assert_int_equal(driver->counters.dram_sector_writes, 36 * KB / SECTOR_BYTES);
  load(driver, 0, WHOLE_LINE); /* written back, but still there */
  assert_int_equal(driver->counters.dram_sector_reads, 0);
  load(driver, 1000, SECTOR(3));
  load(driver, 1000, SECTOR(2));
  assert_int_equal(driver->counters.dram_sector_reads, 2);
  assert_int_equal(driver->counters.l2_misses, 1);
  driver_destroy(driver);
}

static void a_partition_copies_what_it_reads_from_another(void **state) {
  (void)state;
  Driver *driver =
      driver_create("gtx480", "l2.partitions=2 l2.partition_latency=100 l2.atomic_latency=30");
  driver_host(driver, MEM_HOST_WRITE, 0, KB);
  int home = (int)(l2_place(&driver->mem->l2, driver->base).bank / 6), other = 1 - home;
  uint64_t near = latency(driver, home, DO_LOAD, 0);
  assert_int_equal(latency(driver, other, DO_LOAD, 0), near + 100);
  assert_int_equal(latency(driver, other + 2, DO_LOAD, 0), near);
  uint64_t atomic = near - 3 + 30; /* one flit comes back, not four */
  assert_int_equal(latency(driver, home, DO_ADD, 0), atomic);
  assert_int_equal(latency(driver, other, DO_ADD, 0), atomic + 100);
  driver_destroy(driver);
}

static void dram_turns_round_once_in_a_batch(void **state) {
  (void)state;
  GpuConfig config = config_default();
  config.dram_clock_mhz = config.gpu_clock_mhz;
  config.dram_read_cycles = config.dram_write_cycles = 1;
  config.dram_turnaround = 20;
  config.dram_batch_cycles = 100;
  Dram *dram = dram_create(&config);
  uint64_t done = 0;
  for (int i = 0; i < 2000; i++) done = dram->access(dram, (DramRequest){0, ALL_SECTORS, i % 2}, 0);
  assert_in_range(done, 9900, 10200); /* 8000 cycles of data are 80% of it */
  dram_destroy(dram);
}

static void a_refresh_holds_its_bank_for_a_while(void **state) {
  (void)state;
  GpuConfig config = config_default();
  config.dram_clock_mhz = config.gpu_clock_mhz;
  config.dram_refi = 1000;
  config.dram_rfc = 100;
  Dram *dram = dram_create(&config);
  DramRequest request = {.sectors = 1};
  dram->access(dram, request, 0);
  uint64_t hit = config.dram_latency + config.dram_read_cycles + config.dram_cl, delayed = 0;
  for (uint64_t now = 1000; now < 2000; now += 10) {
    uint64_t wait = dram->access(dram, request, now) - now - hit;
    assert_in_range(wait, 0, 100);
    delayed += wait > 0;
  }
  assert_in_range(delayed, 9, 10);
  dram_destroy(dram);
}

static void some_banks_are_nearer_than_others(void **state) {
  (void)state;
  enum { BANKS = 96 };
  Driver *even = driver_create("gtx480", "l2.banks=96");
  Driver *uneven = driver_create("gtx480", "l2.banks=96 l2.latency_spread=60");
  driver_host(even, MEM_HOST_WRITE, 0, 64 * KB);
  driver_host(uneven, MEM_HOST_WRITE, 0, 64 * KB);
  uint64_t mean = latency(even, 0, DO_LOAD, 0), least = UINT64_MAX, most = 0, sum = 0;
  for (uint64_t bank = 0; bank < BANKS; bank++) {
    uint64_t cycles = latency(uneven, 0, DO_LOAD, 2 * bank);
    least = MIN(least, cycles), most = MAX(most, cycles), sum += cycles;
  }
  assert_in_range(least, mean - 30, mean - 25);
  assert_in_range(most, mean + 25, mean + 30);
  assert_in_range(sum / BANKS, mean - 4, mean + 4);
  driver_destroy(even);
  driver_destroy(uneven);
}

static void a_cold_launch_keeps_values_and_no_lines(void **coherence) {
  char *settings = xasprintf("l2.cold=yes l1.coherence=%s", (const char *)*coherence);
  Driver *driver = driver_create("reuse3", settings);
  driver_do(driver, 0, DO_STORE, 0, 7);
  driver_finish(driver);
  mem_begin_kernel(driver->mem);
  driver->counters = (Counters){0};
  assert_int_equal(driver_do(driver, 0, DO_LOAD, 0, 0), 7);
  assert_int_equal(driver->counters.dram_sector_reads, 4);
  driver_destroy(driver);
  free(settings);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_miss_fetches_only_its_sectors),
      cmocka_unit_test(a_streaming_miss_needs_an_mshr_but_no_way),
      cmocka_unit_test(a_streaming_l1_asks_for_a_sector_once),
      cmocka_unit_test(stores_go_through_and_stay),
      cmocka_unit_test(a_store_passes_a_fill_unseen_by_older_loads),
      cmocka_unit_test(the_l1_takes_what_shared_memory_leaves),
      cmocka_unit_test(hashes_spread_a_stride_and_keep_a_dense_range),
      cmocka_unit_test(data_used_once_is_evicted_first),
      cmocka_unit_test(each_path_has_its_bandwidth),
      cmocka_unit_test(the_l2_reads_ahead_and_limits_its_dirty_lines),
      cmocka_unit_test(a_partition_copies_what_it_reads_from_another),
      cmocka_unit_test(dram_turns_round_once_in_a_batch),
      cmocka_unit_test(a_refresh_holds_its_bank_for_a_while),
      cmocka_unit_test(some_banks_are_nearer_than_others),
      UNDER_BOTH_PROTOCOLS(a_cold_launch_keeps_values_and_no_lines),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
