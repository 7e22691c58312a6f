/* heddle signoff on flawed.sv, at a size that builds quickly. */
#include <jansson.h>
#include <string.h>

#include "tests/support/test.h"

#define SIGNOFF                                                                            \
  "heddle signoff --rtl mine.f --warp-sched lrr --set sm.warps=4 --set sm.blocks=2 --set " \
  "sm.slots=2 -o out "

/* `edit` is a script for sed. */
static void write_design(const char *list, const char *edit) {
  scratch_write("mine.f", list);
  assert_status(
      shell("rm -f mine.waivers; sed '%s' \"$ROOT/tests/signoff/flawed.sv\" >flawed.sv", edit), 0);
}

/* The report's value at a path such as "lint.open", as JSON. */
static const char *reported(const char *path) {
  static char *text;
  json_t *root = json_loads(scratch_read("out/signoff.json"), 0, NULL), *value = root;
  for (size_t length; *path; path += length + !!path[length])
    value = json_object_getn(value, path, length = strcspn(path, "."));
  free(text);
  text = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
  json_decref(root);
  assert_non_null(text);
  return text;
}

static void holes_are_shown_and_waived(void **state) {
  (void)state;
  write_design("+define+COUNTS\nflawed.sv\n", "");
  scratch_write("mine.waivers",
                "[toggle]\nlaunches_q[29:24] = too <many>\nlaunches_q[1:0] = moves\n"
                "[lint]\nflawed.sv:19 UNUSEDSIGNAL = kept for later\n");
  Outcome outcome = shell(SIGNOFF "--steps lint,coverage,gates --effort 5 --seed 1 --strict");
  assert_status(outcome, 1);
  assert_contains(outcome.out, "mine.waivers:3: the waiver of launches_q[1:0] is stale");
  assert_string_equal(reported("passed"), "true");
  assert_string_equal(reported("complete"), "false");
  assert_string_equal(reported("mutants"), "{\"status\":\"skipped\",\"passed\":false}");
  assert_string_equal(reported("lint.waived"), "1");
  assert_string_equal(reported("gates.passed"), "true");
  assert_string_equal(reported("coverage.passed"), "false");
  assert_string_equal(reported("coverage.line.missed"), "1");
  assert_string_equal(reported("coverage.toggle.waived"), "6");
  assert_contains(reported("coverage.cover"), "\"covered\":1,\"waived\":0,\"missed\":1");
  const char *page = scratch_read("out/signoff.html");
  assert_contains(page, "late = launch_i;  // &#60;b&#62;never");
  assert_contains(page, "Waived: too &#60;many&#62;");
  assert_contains(page, "<code>launches_q[23:");
}

static void each_mutant_meets_its_fate(void **state) {
  (void)state;
  write_design("flawed.sv\n", "");
  assert_status(shell(SIGNOFF "--steps mutants --effort 1"), 0);
  assert_string_equal(reported("mutants.status"), "\"short\"");
  assert_string_equal(reported("mutants.killed"), "5");
  assert_string_equal(reported("mutants.equivalent"), "2"); /* without ready_i; never settled */
  assert_string_equal(reported("mutants.survived"), "1"); /* the reference keeps no such counter */
  assert_contains(reported("mutants.list"), "+  assign stat_late_o = ~launch_i;");
}

static void a_netlist_that_differs_is_a_fault(void **state) {
  (void)state;
  write_design(
      "flawed.sv\n",
      "s/^  assign fetch_o.*/`ifdef SYNTHESIS\\nassign fetch_o = 0;\\n`else\\n&\\n`endif/");
  Outcome outcome = shell(SIGNOFF "--steps gates");
  assert_status(outcome, 123);
  assert_contains(outcome.err, "disagrees with its RTL on fetch_o");
  assert_string_equal(reported("passed"), "false");

  write_design("flawed.sv\n",
               "s/assign stat_late_o = launch_i/logic l; always @* if (exit_i) l = launch_i; "
               "assign stat_late_o = l/");
  outcome = shell(SIGNOFF "--steps gates");
  assert_status(outcome, 123);
  assert_contains(outcome.err, "a latch holds");
}

static void bad_requests_are_refused(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"", "needs -o DIR"},
      {"-o o --minutes nan", "--minutes takes a number"},
      {"-o o --steps lint,proof", "did you mean 'proofs'"},
      {"-o o --warp-sched gto --block-sched rr", "one scheduler"},
      {"-o o --waivers absent", "absent"},
      {"-o kept", "signoff.json"}};
  assert_status(shell("mkdir kept && echo notes >kept/signoff.json"), 0);
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Outcome outcome = shell("heddle signoff %s", cases[i][0]);
    assert_status(outcome, 125);
    assert_contains(outcome.err, cases[i][1]);
  }
  assert_string_equal(scratch_read("kept/signoff.json"), "notes\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(holes_are_shown_and_waived),
                                     cmocka_unit_test(each_mutant_meets_its_fate),
                                     cmocka_unit_test(a_netlist_that_differs_is_a_fault),
                                     cmocka_unit_test(bad_requests_are_refused)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
