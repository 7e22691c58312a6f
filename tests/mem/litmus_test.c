/* What each protocol promises, one short history at a time. Where a history needs a fence or a
 * launch, it first shows the stale value that is read without one. */
#include "tests/mem/driver.h"
#include "tests/support/test.h"

enum { DATA = 0, FLAG = LINE_BYTES, WRITER = 0, READER = 1 };

static Driver *start(const char *coherence) {
  char *settings = xasprintf("l1.coherence=%s l1.read_only=advised", coherence);
  Driver *driver = driver_create("reuse3", settings);
  free(settings);
  return driver;
}

static uint8_t load(Driver *driver, int sm, uint64_t offset) {
  return driver_do(driver, sm, DO_LOAD, offset, 0);
}

static void store(Driver *driver, int sm, uint64_t offset, uint8_t value) {
  driver_do(driver, sm, DO_STORE, offset, value);
}

static void fence(Driver *driver, int sm) { driver_do(driver, sm, DO_FENCE, 0, 0); }

static uint8_t load_volatile(Driver *driver, int sm, uint64_t line_offset) {
  Operation *operation = driver_start(driver, sm, DO_LOAD, driver->base + line_offset, 1);
  operation->coherent = true;
  driver_await(driver, operation);
  return operation->result[0];
}

static void relaunch(Driver *driver) {
  driver_finish(driver);
  mem_begin_kernel(driver->mem);
}

static void message_passing(void **coherence) {
  Driver *driver = start(*coherence);
  assert_int_equal(load(driver, READER, DATA), 0);
  store(driver, WRITER, DATA, 42);
  if (driver->config.l1_store_buffer) assert_int_equal(load_volatile(driver, 2, DATA), 0);
  fence(driver, WRITER);
  driver_do(driver, WRITER, DO_EXCHANGE, FLAG, 1);

  assert_int_equal(load_volatile(driver, READER, FLAG), 1);
  assert_int_equal(load(driver, READER, DATA), 0);
  fence(driver, READER);
  assert_int_equal(load(driver, READER, DATA), 42);
  driver_destroy(driver);
}

static void fill_overtaken_by_a_fence_is_not_kept(void **coherence) {
  Driver *driver = start(*coherence);
  Operation *slow = driver_start(driver, READER, DO_LOAD, driver->base + DATA, 0xf0);
  driver_step(driver);
  Operation *write = driver_start(driver, WRITER, DO_STORE, driver->base + DATA, 0xf);
  write->operand[0] = 42;
  fence(driver, WRITER);
  fence(driver, READER);
  assert_false(slow->done);
  assert_int_equal(load(driver, READER, DATA), 42);
  driver_destroy(driver);
}

static void lock_guards_a_count(void **coherence) {
  Driver *driver = start(*coherence);
  for (int turn = 0; turn < 30; turn++) {
    int sm = turn % 3;
    assert_int_equal(driver_do(driver, sm, DO_EXCHANGE, FLAG, 1), 0);
    assert_int_equal(driver_do(driver, (sm + 1) % 3, DO_EXCHANGE, FLAG, 1), 1);
    fence(driver, sm);
    store(driver, sm, DATA, load(driver, sm, DATA) + 1);
    fence(driver, sm);
    driver_do(driver, sm, DO_EXCHANGE, FLAG, 0);
  }
  driver_finish(driver);
  assert_int_equal(*driver_host(driver, MEM_HOST_READ, DATA, 1), 30);
  driver_destroy(driver);
}

static void unfenced_store_is_seen_in_the_end(void **coherence) {
  Driver *driver = start(*coherence);
  store(driver, WRITER, FLAG, 1);
  while (!load_volatile(driver, READER, FLAG))
    assert_true(driver->now < driver->config.l1_store_buffer_cycles + 1000);
  driver_destroy(driver);
}

static void bytes_of_one_word_from_three_sms(void **coherence) {
  Driver *driver = start(*coherence);
  for (int sm = 0; sm < 3; sm++) store(driver, sm, DATA + (uint64_t)sm, (uint8_t)(sm + 1));
  driver_finish(driver);
  assert_memory_equal(driver_host(driver, MEM_HOST_READ, DATA, 4), "\1\2\3\0", 4);
  driver_destroy(driver);
}

static void launch_drops_stale_copies(void **coherence) {
  Driver *driver = start(*coherence);
  load(driver, READER, DATA);
  store(driver, WRITER, DATA, 7);
  driver_finish(driver);
  assert_int_equal(load(driver, READER, DATA), 0);
  relaunch(driver);
  assert_int_equal(load(driver, READER, DATA), 7);
  driver_destroy(driver);
}

static void host_copy_replaces_written_words(void **coherence) {
  Driver *driver = start(*coherence);
  store(driver, WRITER, DATA, 7);
  store(driver, WRITER, DATA + 1, 8);
  driver_finish(driver);
  *driver_host(driver, MEM_HOST_WRITE, DATA, 1) = 9;
  relaunch(driver);
  assert_int_equal(load(driver, WRITER, DATA), 9);
  assert_int_equal(load(driver, READER, DATA + 1), 8);
  driver_destroy(driver);
}

static void read_mostly_survives_until_written(void **coherence) {
  Driver *driver = start(*coherence);
  driver_host(driver, MEM_HOST_READ_MOSTLY, DATA, 1024);
  load(driver, READER, DATA);
  relaunch(driver);
  load(driver, READER, DATA);
  assert_int_equal(driver->counters.l1_reuse_hits, 1);
  store(driver, WRITER, DATA, 7);
  relaunch(driver);
  assert_int_equal(load(driver, READER, DATA), 7);
  assert_int_equal(driver->counters.l1_reuse_hits, 1);
  driver_destroy(driver);
}

static void only_denovo_keeps_written_words(void **coherence) {
  Driver *driver = start(*coherence);
  bool is_denovo = driver->config.l1_coherence == COHERENCE_DENOVO;
  store(driver, WRITER, DATA, 7);
  relaunch(driver);
  assert_int_equal(load(driver, WRITER, DATA), 7);
  assert_int_equal(driver->counters.l1_reuse_hits, is_denovo);
  assert_int_equal(load(driver, READER, DATA), 7);
  assert_int_equal(driver->counters.l1_forwards, is_denovo);

  uint64_t flits = driver->counters.noc_flits;
  driver_do(driver, WRITER, DO_ADD, DATA, 1);
  driver_do(driver, READER, DO_ADD, FLAG + LINE_BYTES, 1);
  assert_true(driver->counters.noc_flits > flits);
  flits = driver->counters.noc_flits;
  driver_do(driver, READER, DO_ADD, FLAG + LINE_BYTES, 1);
  assert_int_equal(driver->counters.noc_flits == flits, is_denovo);
  driver_destroy(driver);
}

static void abandoned_kernel_lands_stores_and_nothing_else(void **coherence) {
  Driver *driver = start(*coherence);
  store(driver, WRITER, DATA, 7);
  Operation *atomic = driver_start(driver, READER, DO_ADD, driver->base + FLAG, 1);
  atomic->operand[0] = 1;
  driver_step(driver);
  mem_abandon(driver->mem);
  assert_false(atomic->done);
  assert_int_equal(*driver_host(driver, MEM_HOST_READ, DATA, 1), 7);
  assert_int_equal(*driver_host(driver, MEM_HOST_READ, FLAG, 1), 0);
  driver_destroy(driver);
}

/* A test under both protocols, and under both again with Volta's L1 and no store buffer. */
#define VOLTA " l1.sectored=yes l1.streaming=yes l1.stores=update l1.store_buffer=0"
#define UNDER_EVERY_L1(test)                                     \
  UNDER_BOTH_PROTOCOLS(test), UNDER_PROTOCOL(test, "gpu" VOLTA), \
      UNDER_PROTOCOL(test, "denovo" VOLTA)

int main(void) {
  const struct CMUnitTest tests[] = {
      UNDER_EVERY_L1(message_passing),
      UNDER_EVERY_L1(fill_overtaken_by_a_fence_is_not_kept),
      UNDER_EVERY_L1(lock_guards_a_count),
      UNDER_EVERY_L1(unfenced_store_is_seen_in_the_end),
      UNDER_EVERY_L1(bytes_of_one_word_from_three_sms),
      UNDER_EVERY_L1(launch_drops_stale_copies),
      UNDER_EVERY_L1(host_copy_replaces_written_words),
      UNDER_EVERY_L1(read_mostly_survives_until_written),
      UNDER_EVERY_L1(only_denovo_keeps_written_words),
      UNDER_EVERY_L1(abandoned_kernel_lands_stores_and_nothing_else),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
