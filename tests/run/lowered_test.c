/* Lowered code from the cache runs as that which was lowered afresh. */
#include <stdio.h>

#include "tests/support/test.h"

/* In a cache of its own. It leaves all of the stats but the host's times. */
static void run(const char *options, const char *program, const char *result) {
  assert_status(
      shell("XDG_CACHE_HOME=$PWD heddle run --engine model --set gpu.sms=2 %s --stats s.json ./%s "
            "&& grep -v '\"host\"' s.json >%s",
            options, program, result),
      0);
}

static long entries(void) {
  return strtol(shell("ls heddle/lowered/*/code | wc -l").out, NULL, 10);
}

/* Between them they have spills, calls, vectors of shared memory and several kernels. */
static void a_second_run_gives_the_same(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"", "chain"}, {"--set sm.thread_registers=24", "lattice"}, {"", "lu"}, {"", "corners"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    long before = entries();
    assert_status(shell("heddle cc \"$ROOT/sw/workloads/%s.cu\" -o %s", cases[i][1], cases[i][1]),
                  0);
    run(cases[i][0], cases[i][1], "first");
    assert_true(entries() > before);
    run(cases[i][0], cases[i][1], "second");
    assert_status(shell("cmp first second"), 0);
  }
}

static void another_gpu_or_a_damaged_entry_is_lowered_afresh(void **state) {
  (void)state;
  long before = entries();
  run("--set latency.f32_mad=40", "chain", "first");
  assert_int_equal(entries(), before + 1);
  assert_status(shell("truncate -s 999 heddle/lowered/*/code"), 0);
  run("--set latency.f32_mad=40", "chain", "second");
  assert_status(shell("cmp first second"), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_second_run_gives_the_same),
      cmocka_unit_test(another_gpu_or_a_damaged_entry_is_lowered_afresh)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
