/* The latencies, bandwidths and limits that the GPU files promise. */
#include "base/random.h"
#include "tests/mem/driver.h"
#include "tests/support/test.h"

#define WHOLE_LINE (~(ByteMask)0)

static Operation *start_load(Driver *driver, int sm, uint64_t line) {
  return driver_start(driver, sm, DO_LOAD, driver->base + line * LINE_BYTES, WHOLE_LINE);
}

/* From entering the L1's pipeline to the data. */
static uint64_t latency(Driver *driver, int sm, uint64_t line) {
  uint64_t offered = driver->now + 1;
  driver_await(driver, start_load(driver, sm, line));
  return driver->now - offered + driver->config.l1_latency;
}

static void reuse15_has_its_stated_latencies(void **state) {
  (void)state;
  Driver *driver = driver_create("reuse15", "");
  assert_int_equal(latency(driver, 0, 0), 197); /* bank 0 shares SM 0's node */
  assert_int_equal(latency(driver, 0, 0), 1);
  driver_host(driver, MEM_HOST_WRITE, 0, 16UL * LINE_BYTES);
  assert_int_equal(latency(driver, 0, 0), 29);
  assert_int_equal(driver->counters.noc_flits, 0);
  assert_int_equal(latency(driver, 0, 15), 65);
  assert_int_equal(driver->counters.noc_flits, (1 + 5) * 6);

  driver_await(driver, driver_start(driver, 3, DO_STORE, driver->base + 1536, WHOLE_LINE));
  driver_finish(driver);
  assert_int_equal(latency(driver, 0, 12), 71); /* 3 hops to the bank, 6 to SM 3, and 3 back */
  driver_destroy(driver);
}

/* The cycles for SMs to load `lines` lines, `stride` apart or with 0 at random, keeping many under
 * way. */
static uint64_t stream(Driver *driver, int sms, uint64_t lines, uint64_t stride) {
  Operation *window[DRIVER_OPERATIONS];
  uint64_t start = driver->now;
  Random random = {1};
  for (uint64_t i = 0; i < lines + DRIVER_OPERATIONS; i++) {
    Operation **slot = &window[i % DRIVER_OPERATIONS];
    if (i >= DRIVER_OPERATIONS) driver_await(driver, *slot);
    uint64_t line = stride ? i * stride : random_below(&random, (uint32_t)lines);
    if (i < lines) *slot = start_load(driver, (int)i % sms, line);
  }
  return driver->now - start;
}

static void each_resource_limits_bandwidth(void **state) {
  (void)state;
  Driver *driver = driver_create("gtx480", "l1.size_kb=64 l1.ways=64 dram.channels=1");
  /* 4 sectors of 2 DRAM cycles each, at 924 MHz against 700. */
  assert_in_range(stream(driver, 15, 2000, 1), 12100, 12500);
  mem_begin_kernel(driver->mem);
  assert_in_range(stream(driver, 1, 2000, 1), 8000, 8300); /* 4 flits into one SM */
  mem_begin_kernel(driver->mem);
  assert_in_range(stream(driver, 15, 80, 24), 320, 480); /* 4 sectors from one bank */
  assert_int_equal(driver->counters.l2_misses, 2000);
  driver_destroy(driver);
}

static void crossbar_blocks_at_its_inputs(void **state) {
  (void)state;
  enum { LINES = 4000, BANKS = 12, FLITS = 4 };
  Driver *driver = driver_create("gtx480", "l1.ways=64 l2.latency=0 noc.latency=0");
  driver_host(driver, MEM_HOST_WRITE, 0, (uint64_t)LINES * LINE_BYTES);
  uint64_t cycles = stream(driver, 15, LINES, 0);
  assert_in_range(100 * LINES * FLITS / BANKS / cycles, 45, 60);
  driver_destroy(driver);
}

static void dram_prefers_open_rows(void **state) {
  (void)state;
  GpuConfig config = config_default();
  config.dram_channels = config.dram_banks = 1;
  config.dram_clock_mhz = config.gpu_clock_mhz;
  Dram *dram = dram_create(&config);
  DramRequest near = {.line = 0, .sectors = 1}, far = {.line = 4096, .sectors = 1};
  uint64_t hit = config.dram_latency + config.dram_read_cycles + config.dram_cl;
  uint64_t miss = hit + config.dram_rp + config.dram_rcd;
  assert_int_equal(dram->access(dram, near, 0), miss);
  assert_int_equal(dram->access(dram, near, 1000), 1000 + hit);
  assert_int_equal(dram->access(dram, far, 2000), 2000 + miss);
  uint64_t conflict = dram->access(dram, near, 2000);
  assert_int_equal(conflict, 2000 + miss + config.dram_ras + config.dram_rp);
  assert_true(dram->access(dram, far, 2001) < conflict);
  dram_destroy(dram);
}

static MemOutcome outcome_of_load(Driver *driver, uint64_t line) {
  Operation *operation = start_load(driver, 0, line);
  driver_step(driver);
  return operation->reply.outcome;
}

static void refusals_say_why(void **state) {
  (void)state;
  Driver *driver = driver_create("gtx480", "l1.ways=2 l1.hashed=no l1.mshrs=3 l1.mshr_merges=2");
  assert_int_equal(outcome_of_load(driver, 0), MEM_MISS);
  assert_int_equal(outcome_of_load(driver, 0), MEM_MERGED);
  assert_int_equal(mem_free_mshrs(driver->mem, 0), 2);
  assert_int_equal(outcome_of_load(driver, 0), MEM_NO_MSHR);
  driver_finish(driver);
  assert_int_equal(driver->counters.l1_misses, 2);
  assert_int_equal(driver->counters.l1_hits, 1);

  for (uint64_t line = 1; line <= 4; line++)
    assert_int_equal(outcome_of_load(driver, line), line < 4 ? MEM_MISS : MEM_NO_MSHR);
  driver_finish(driver);
  for (uint64_t way = 1; way <= 3; way++)
    assert_int_equal(outcome_of_load(driver, 64 * way), way < 3 ? MEM_MISS : MEM_NO_LINE);
  driver_destroy(driver);
}

static void eviction_names_the_oldest_line_and_its_warp(void **state) {
  (void)state;
  Driver *driver = driver_create("gtx480", "l1.ways=2 l1.hashed=no");
  start_load(driver, 0, 5);
  Operation *second = start_load(driver, 0, 64 + 5);
  driver_finish(driver);
  assert_int_equal(outcome_of_load(driver, 5), MEM_HIT);
  Operation *third = start_load(driver, 0, 128 + 5);
  driver_finish(driver);
  assert_int_equal(third->reply.set, 5);
  assert_int_equal(third->reply.victim, second->line);
  assert_int_equal(third->reply.victim_warp, second - driver->operations);
  driver_destroy(driver);
}

static void local_memory_is_written_back_on_eviction(void **state) {
  (void)state;
  Driver *driver = driver_create("gtx480", "l1.size_kb=1 l1.store_buffer=1");
  for (uint64_t line = 0; line < 12; line++)
    driver_start(driver, 0, DO_STORE, MEM_UNBACKED + line * LINE_BYTES, WHOLE_LINE);
  driver_finish(driver);
  assert_int_equal(driver->counters.l2_sectors, (12 - 8) * 4);
  driver_destroy(driver);
}

static void energy_is_the_sum_of_its_events(void **state) {
  (void)state;
  Driver *driver = driver_create("gtx480", "");
  latency(driver, 0, 0);
  driver->counters.warp_instructions = 1;
  driver->counters.thread_instructions = 32;
  driver->counters.cycles = 2;
  mem_add_energy(&driver->config, &driver->counters);
  assert_int_equal(driver->counters.energy_pj,
                   70 + 32 * 10 + 2 * 320 + 4 * 400 + 5 * 350 + 4 * 5200 + 2 * 15 * 3800);
  driver_destroy(driver);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(reuse15_has_its_stated_latencies),
      cmocka_unit_test(each_resource_limits_bandwidth),
      cmocka_unit_test(crossbar_blocks_at_its_inputs),
      cmocka_unit_test(dram_prefers_open_rows),
      cmocka_unit_test(refusals_say_why),
      cmocka_unit_test(eviction_names_the_oldest_line_and_its_warp),
      cmocka_unit_test(local_memory_is_written_back_on_eviction),
      cmocka_unit_test(energy_is_the_sum_of_its_events),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
