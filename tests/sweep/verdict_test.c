/* What a sweep makes of runs that fail, or that do different work. */
#include <string.h>

#include "sw/sweep/results.h"
#include "tests/support/test.h"

static int build_program(void **state) {
  (void)state;
  return shell("heddle cc \"$ROOT/tests/sweep/sizes.cu\" -o sizes").status;
}

static Outcome sweep(const char *programs, const char *options) {
  scratch_write("s.ini",
                xasprintf("[study]\nrepeats = 1\n[programs]\n%s\n[options]\nengine = model\n%s\n",
                          programs, options));
  return shell("rm -rf out; heddle sweep s.ini -o out");
}

static const char *cell(size_t row, const char *column) {
  Table table = {0};
  Error error = {0};
  assert_ok(table_read(&table, scratch_path("out/results.csv"), &error), &error);
  assert_true(table_column(&table, column) >= 0);
  return table_cell(&table, row, table_column(&table, column));
}

static void a_failed_launch_fails_the_run(void **state) {
  (void)state;
  Outcome outcome = sweep("plain = sizes 0\nwild = sizes wild\nadapt = sizes adapt",
                          "sm.shared_bytes = 49152 16384");
  assert_status(outcome, 125);
  assert_contains(outcome.err, "3 failed");
  static const char *const statuses[] = {"0", "125", "125", "125", "0", "0"};
  for (size_t i = 0; i < COUNT_OF(statuses); i++)
    assert_string_equal(cell(i + 1, "status"), statuses[i]);
  assert_contains(cell(2, "failure"), "launch");
  assert_string_equal(cell(2, "output_differs"), "");

  double speedup = strtod(cell(5, "cycles"), NULL) / strtod(cell(6, "cycles"), NULL);
  assert_contains(outcome.out, xasprintf("1.000*  %.3f*\n", speedup));
  assert_contains(outcome.out, "\n* over 1 of the 3 programs");
  assert_contains(
      outcome.out,
      "note: adapt printed something else with 16384: line 2 is \"skipped\", but "
      "\"done\" with 49152\n"
      "  If a scheduler changes a result, the program may have a race: try heddle run --check.\n"
      "note: adapt ran other launches with 16384: 1 launch, but 2 with 49152\n");
}

static void a_failed_baseline_gives_no_speedup(void **state) {
  (void)state;
  Outcome outcome = sweep("a = sizes 0", "max-cycles = 10 default\nkernels = default 2");
  assert_status(outcome, 125);
  assert_string_equal(shell("heddle sweep s.ini -o out | sed -n 2,3p | xargs").out,
                      "a failed failed - - geometric mean - - - -\n");
  assert_string_equal(cell(4, "launches_differ"), "it timed 2, but all with default/default");
}

static void means_are_over_the_same_programs(void **state) {
  (void)state;
  const bool has[] = {1, 1, 1, 0, /**/ 1, 1, 0, 0, /**/ 1, 1, 1, 0};
  bool is_counted[3];
  assert_int_equal(common_programs(has, 3, 4, is_counted), 2);
  assert_true(is_counted[0] && !is_counted[1] && is_counted[2]);
}

static void bad_stats_cost_only_their_own_row(void **state) {
  (void)state;
  scratch_write("spoil.sh", "#!/bin/sh\nfor f in out/a-*.json; do echo { >$f; done; ./sizes 0\n");
  scratch_write("s.ini", "[programs]\na = sizes 0\nb = spoil.sh\n[options]\nengine = model\n");
  assert_status(shell("chmod +x spoil.sh; rm -r out; heddle sweep s.ini -o out -j 1"), 125);
  assert_string_equal(cell(1, "status"), "125");
  assert_contains(cell(1, "failure"), ".json");
  assert_string_equal(cell(2, "status"), "0");
}

static void many_launches_take_little_room(void **state) {
  (void)state;
  assert_status(sweep("few = sizes 0\nmany = sizes 5000", ""), 0);
  assert_string_equal(shell("find out -size +1000k").out, "");
  assert_string_equal(cell(2, "blocks_per_sm"), cell(1, "blocks_per_sm"));
}

static void a_slower_clock_is_no_win(void **state) {
  (void)state;
  Outcome outcome = sweep("a = jacobi 64 1", "gpu = gtx480\ngpu.clock_mhz = 700 175");
  double cycles = strtod(cell(1, "cycles"), NULL) / strtod(cell(2, "cycles"), NULL);
  assert_true(cycles > 1);
  assert_contains(outcome.out, xasprintf("1.000  %.3f\n", cycles / 4));
}

static void results_in_files_are_compared(void **state) {
  (void)state;
  scratch_write("keep.sh", "#!/bin/sh\n./sizes adapt >answer.txt\n");
  shell("chmod +x keep.sh");
  assert_status(sweep("a = keep.sh", "sm.shared_bytes = 49152 49280 16384"), 0);
  assert_string_equal(cell(2, "output_differs"), "");
  assert_string_equal(cell(3, "output_differs"), "its file answer.txt is not as with 49152");
}

static void a_column_shows_the_value_that_was_used(void **state) {
  (void)state;
  Outcome outcome =
      sweep("a = sizes 0", "warp-sched = lrr\n[variants]\nkept =\nown = warp-sched=gto");
  assert_string_equal(cell(1, "warp-sched"), "lrr");
  assert_string_equal(cell(2, "warp-sched"), "gto");
  assert_contains(outcome.out, "speed-up over kept ");
  assert_status(sweep("a = sizes 0", "warp-sched = gto lrr\n[variants]\nown = warp-sched=gto"), 0);
  assert_string_equal(cell(2, "warp-sched"), "gto (not lrr)");
}

static void a_report_says_that_a_later_sweep_has_not_finished(void **state) {
  (void)state;
  const char *report = "heddle report out -o r.html && grep -o '\"is_outdated\":[a-z]*' r.html";
  assert_status(sweep("a = sizes 0", ""), 0);
  assert_contains(shell("%s", report).out, "false");
  scratch_write("s.ini", "[programs]\na = sh -c ': >started; exec sleep 100'\n");
  assert_status(shell("heddle sweep s.ini -o out & until [ -e started ]; do sleep 0.01; done; "
                      "kill $!; wait $!"),
                143);
  assert_contains(shell("%s", report).out, "true");
}

/* Unless each setting's rivals timed the same. */
static void timing_fewer_launches_wins_nothing(void **state) {
  (void)state;
  assert_contains(sweep("a = sizes 0", "kernels = 1-2 2").out,
                  "no winner: the variants timed different launches");
  const char *said = sweep("a = sizes 0", "kernels = 1-2 2\nwarp-sched = gto lrr").out;
  assert_contains(said, "no winner: without repeats");
  assert_null(strstr(said, "the variants timed different"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(timing_fewer_launches_wins_nothing),
      cmocka_unit_test(a_failed_launch_fails_the_run),
      cmocka_unit_test(a_failed_baseline_gives_no_speedup),
      cmocka_unit_test(means_are_over_the_same_programs),
      cmocka_unit_test(bad_stats_cost_only_their_own_row),
      cmocka_unit_test(a_slower_clock_is_no_win),
      cmocka_unit_test(results_in_files_are_compared),
      cmocka_unit_test(a_column_shows_the_value_that_was_used),
      cmocka_unit_test(a_report_says_that_a_later_sweep_has_not_finished),
      cmocka_unit_test(many_launches_take_little_room),
  };
  return cmocka_run_group_tests(tests, build_program, NULL);
}
