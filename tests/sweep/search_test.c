/* The search over a policy's parameters. */
#include <string.h>

#include "sw/sweep/results.h"
#include "tests/support/test.h"

/* On one SM, these want more than swl's two warps in a slot. */
#define STUDY                                                                                \
  "[study]\nrepeats = 2\n[programs]\nfirst = jacobi 64 1\nsecond = jacobi 96 1\n[options]\n" \
  "gpu = gtx480\ngpu.sms = 1\nwarp-sched = swl\n[search]\n"

static void it_reports_the_best_on_other_programs_within_its_budget(void **state) {
  (void)state;
  scratch_write("s.ini", STUDY "swl.warps = 1..64\nswl.patience = 1000..1000000\nbudget = 9\n");
  Outcome outcome = shell("heddle sweep s.ini -o out");
  assert_status(outcome, 0);
  assert_contains(outcome.out, "in 9 runs of a budget of 9\n  on first,");
  assert_string_equal(shell("ls out/search/*.json | cut -d- -f1 | uniq -c | xargs").out,
                      "9 out/search/first\n");
  const char *best =
      shell("sed 1d out/search/candidates.csv | sort -st, -k2n | head -1 | cut -d'\"' -f2").out;
  assert_contains(outcome.out, xasprintf("tuned: %s", best));

  Results results;
  Error error = {0};
  assert_ok(results_read(&results, scratch_path("out"), &error), &error);
  assert_int_equal(arrlenu(results.programs), 1);
  assert_string_equal(results.programs[0], "second");
  assert_string_equal(xasprintf("%s\n", results_text(&results, 0, 1, "tuned")), best);
  assert_true(results_value(&results, 0, 1, "cycles_high") <
              results_value(&results, 0, 0, "cycles"));

  /* As after an interrupt: some runs are lost, and the search takes the same way again. */
  Outcome again = shell("rm $(ls out/search/*.json | head -2); heddle sweep s.ini -o out -j 1");
  assert_string_equal(again.out, outcome.out);
  size_t runs = 0;
  for (const char *at = again.err; (at = strstr(at, "\n[")); at++) runs++;
  assert_int_equal(runs, 2);
}

static void a_small_space_is_tried_whole(void **state) {
  (void)state;
  scratch_write("s.ini", STUDY "rtl.SWL_WARPS = 1 3..4\ntune = sec*\n");
  assert_contains(shell("heddle sweep s.ini -o small").out, "tuned: swl.warps=4\n");
  assert_string_equal(
      shell("cut -d, -f1 small/search/candidates.csv small/results.csv | xargs").out,
      "candidate defaults swl.warps=1 swl.warps=3 swl.warps=4 program first first\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(it_reports_the_best_on_other_programs_within_its_budget),
      cmocka_unit_test(a_small_space_is_tried_whole),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
