/* heddle run --check, on planted faults and on sound programs. */
#include <string.h>

#include "tests/run/stats_file.h"
#include "tests/support/test.h"

#define PLANTED "\"$ROOT/tests/check/planted.cu\""
#define SILENT "no race, unwritten memory or undefined mask"

static void expect_lines(const char *kernel) {
  Outcome run = shell("heddle run --check " PLANTED " %s", kernel);
  assert_status(run, STATUS_FINDING);
  char *lines = xstrdup(shell("grep -nF '/* %s */' " PLANTED " | cut -d: -f1", kernel).out);
  assert_true(*lines);
  for (char *rest = lines, *line; (line = strtok_r(rest, "\n", &rest));) {
    char *place = xasprintf("  planted.cu:%s: ", line);
    assert_contains(run.err, place);
    free(place);
  }
  free(lines);
}

static void each_planted_fault_is_found_with_its_lines(void **state) {
  (void)state;
  Outcome mended = shell("heddle run --check " PLANTED);
  assert_status(mended, 0);
  assert_contains(mended.err, SILENT);
  unsigned count = 0;
  char *kernels = xstrdup(mended.out);
  for (char *rest = kernels, *kernel; (kernel = strtok_r(rest, "\n", &rest)); count++)
    expect_lines(kernel);
  assert_int_equal(count, 15);
  free(kernels);
}

static void a_finding_is_a_failure_in_the_stats(void **state) {
  (void)state;
  Outcome run = shell("heddle run --check --stats s.json " PLANTED " lost_update");
  assert_contains(run.err, "kernel lost_update: race on global address");
  assert_contains(run.err, "1 finding");
  assert_string_equal(stats_text(stats_load("s.json"), "failure_kind"), "check");
}

static void copies_and_barriers_in_shared_memory_keep_order(void **state) {
  (void)state;
  Outcome run = shell("heddle run --check --gpu a100 \"$ROOT/tests/tensor/staged.cu\"");
  assert_status(run, 0);
  assert_contains(run.err, SILENT);
}

static void it_takes_no_other_engine_or_pass(void **state) {
  (void)state;
  Outcome run = shell("heddle run --check --engine model matmul");
  assert_status(run, STATUS_UNABLE);
  assert_contains(run.err, "leave out --engine");
  assert_contains(shell("heddle run --check --opt list matmul").err, "leave out --opt");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_planted_fault_is_found_with_its_lines),
      cmocka_unit_test(a_finding_is_a_failure_in_the_stats),
      cmocka_unit_test(copies_and_barriers_in_shared_memory_keep_order),
      cmocka_unit_test(it_takes_no_other_engine_or_pass),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
