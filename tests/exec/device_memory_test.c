#include <string.h>

#include "base/random.h"
#include "csim/exec/memory.h"
#include "tests/support/test.h"

enum { CAPACITY = 8 << 20 };

static int open_memory(void **state) {
  Error error = {0};
  *state = device_create(CAPACITY, false, &error);
  return *state ? 0 : error_report(&error);
}

static int close_memory(void **state) {
  device_destroy(*state);
  return 0;
}

static void capacity_is_a_limit(void **state) {
  assert_int_equal(device_allocate(*state, UINT64_MAX), 0);
  assert_int_equal(device_allocate(*state, CAPACITY + 1), 0);
  uint64_t all = device_allocate(*state, CAPACITY);
  assert_int_not_equal(all, 0);
  assert_int_equal(device_allocate(*state, 1), 0);
  assert_false(device_free(*state, all + DEVICE_ALIGNMENT));
  assert_true(device_free(*state, all));
  assert_false(device_free(*state, all));
}

static void check_and_free(DeviceMemory *memory, Allocation allocation, uint8_t mark) {
  Allocation found;
  const uint8_t *bytes = device_bytes(memory, allocation.base);
  assert_true(bytes[0] == mark && bytes[allocation.bytes - 1] == mark);
  assert_true(device_find(memory, allocation.base + allocation.bytes - 1, &found));
  assert_memory_equal(&found, &allocation, sizeof found);
  assert_true(device_free(memory, allocation.base));
  assert_false(device_find(memory, allocation.base, &found));
}

static void allocations_are_clear_and_apart(void **state) {
  enum { SLOTS = 32 };
  DeviceMemory *memory = *state;
  Random random = {test_seed(1)};
  Allocation held[SLOTS] = {0};
  uint64_t first = device_allocate(memory, CAPACITY);
  device_free(memory, first);
  for (int round = 0; round < 2000; round++) {
    uint32_t i = random_below(&random, SLOTS);
    if (held[i].base) check_and_free(memory, held[i], (uint8_t)(i + 1));
    held[i].bytes = 1 + random_below(&random, 1U << random_below(&random, 19));
    held[i].base = device_allocate(memory, held[i].bytes);
    assert_true(held[i].base && held[i].base % DEVICE_ALIGNMENT == 0);
    uint8_t *bytes = device_bytes(memory, held[i].base);
    assert_true(bytes[0] == 0 && memcmp(bytes, bytes + 1, held[i].bytes - 1) == 0);
    memset(bytes, (int)i + 1, held[i].bytes);
  }
  for (uint32_t i = 0; i < SLOTS; i++) check_and_free(memory, held[i], (uint8_t)(i + 1));
  assert_int_equal(device_bytes_used(memory), 0);
  assert_int_equal(device_allocate(memory, CAPACITY), first);
}

/* Cycles depend on addresses, so the allocator is held to a plain first fit. There are enough
 * allocations for three levels of its tree. */
static void the_lowest_hole_that_fits_is_taken(void **state) {
  enum { SLOTS = 3000, UNITS = CAPACITY / DEVICE_ALIGNMENT };
  static Allocation held[SLOTS];
  static char is_taken[UNITS];
  static const char vacant[8];
  Random random = {test_seed(2)};
  uint64_t first = device_allocate(*state, 1);
  device_free(*state, first);
  for (int round = 0; round < 10 * SLOTS; round++) {
    Allocation *slot = &held[random_below(&random, SLOTS)];
    if (slot->base) {
      assert_true(device_free(*state, slot->base));
      memset(is_taken + (slot->base - first) / DEVICE_ALIGNMENT, 0, slot->bytes / DEVICE_ALIGNMENT);
      slot->base = 0;
      continue;
    }
    size_t units = 1 + random_below(&random, sizeof vacant);
    char *place = memmem(is_taken, UNITS, vacant, units);
    memset(place, 1, units);
    *slot = (Allocation){first + (uint64_t)(place - is_taken) * DEVICE_ALIGNMENT,
                         units * DEVICE_ALIGNMENT};
    assert_int_equal(device_allocate(*state, slot->bytes), slot->base);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup_teardown(capacity_is_a_limit, open_memory, close_memory),
      cmocka_unit_test_setup_teardown(the_lowest_hole_that_fits_is_taken, open_memory,
                                      close_memory),
      cmocka_unit_test_setup_teardown(allocations_are_clear_and_apart, open_memory, close_memory)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
