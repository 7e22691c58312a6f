/* Each form of assertion is proved where it is true, broken where it is nearly so, or else listed
 * with the reason. */
#include "base/file.h"
#include "base/paths.h"
#include "tests/formal/models.h"
#include "tests/support/test.h"

static Dut dut;
static Model model;
static Property *properties;

static int solve(void **state) {
  (void)state;
  Error error = {0};
  open_dut(&dut, "lrr", "sm.warps=2 sm.blocks=1 sm.slots=1");
  arrput(dut.design.listed, xstrdup(dut.design.file));
  arrput(dut.design.listed, absolute_path("tests/formal/verilog/assertions.sv"));
  assert_ok(model_open(&model, &dut.design, &properties, &error), &error);
  for (size_t g = 0; g < arrlenu(model.goals.goals); g++)
    if (!has_prefix(model.goals.goals[g].name, "timed.")) model.goals.goals[g].holds = LIT_TRUE;
  assert_ok(model_solve(&model, budget_of(30), &(ProofOptions){0}, &error), &error);
  return 0;
}

static size_t check_all(const char *prefix, GoalState expected) {
  size_t count = 0;
  for (const Property *each = properties; each < properties + arrlenu(properties); each++) {
    if (!has_prefix(each->name, prefix) || has_suffix(each->name, "'s antecedent")) continue;
    if (worst_goal(&model, properties, each->name)->state != expected)
      fail_msg("%s came out wrong", each->name);
    count++;
  }
  return count;
}

static void true_ones_are_proved(void **state) {
  (void)state;
  assert_int_equal(check_all("timed.t_", GOAL_PROVED), 19);
}

static void false_ones_are_broken(void **state) {
  (void)state;
  assert_int_equal(check_all("timed.f_", GOAL_BROKEN), 18);
}

static void covers_are_reached_or_shown_unreachable(void **state) {
  (void)state;
  assert_int_equal(check_all("timed.r_", GOAL_BROKEN) + check_all("timed.n_", GOAL_PROVED), 2);
}

static void an_antecedent_that_never_holds_is_shown(void **state) {
  (void)state;
  assert_int_equal(worst_goal(&model, properties, "timed.t_vacuous's antecedent")->state,
                   GOAL_PROVED);
  assert_int_equal(worst_goal(&model, properties, "timed.t_window's antecedent")->state,
                   GOAL_BROKEN);
}

static void the_rest_are_listed_with_a_reason_and_a_place(void **state) {
  (void)state;
  static const char *const reasons[][2] = {{"timed.u_eventually", "s_eventually"},
                                           {"timed.u_endless", "no bound"},
                                           {"timed.u_unknown", "$isunknown"},
                                           {"timed.u_falling", "rising edge"},
                                           {"timed.u_empty", "Yosys refuses it"}};
  for (size_t i = 0; i < COUNT_OF(reasons); i++) {
    const Property *property = property_named(properties, reasons[i][0]);
    assert_int_equal(property->verdict, VERDICT_UNKNOWN);
    assert_contains(property->method, reasons[i][1]);
  }
  assert_contains(property_named(properties, "timed.t_next")->place, "verilog/assertions.sv:31");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(true_ones_are_proved),
      cmocka_unit_test(false_ones_are_broken),
      cmocka_unit_test(covers_are_reached_or_shown_unreachable),
      cmocka_unit_test(an_antecedent_that_never_holds_is_shown),
      cmocka_unit_test(the_rest_are_listed_with_a_reason_and_a_place),
  };
  return cmocka_run_group_tests(tests, solve, NULL);
}
