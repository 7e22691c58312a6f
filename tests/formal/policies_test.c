/* The lemmas fit the library: a policy of each port is proved whole, and every cover is reached. */
#include "tests/formal/models.h"
#include "tests/support/test.h"

static void check_proved(Dut *dut, const char *claim) {
  Error error = {0};
  Proofs proofs;
  assert_ok(prove_design(&proofs, dut, &(ProofOptions){scratch_folder(), .seconds = 120}, &error),
            &error);
  for (const Property *each = proofs.properties;
       each < proofs.properties + arrlenu(proofs.properties); each++)
    if (each->verdict != (each->kind == PROPERTY_COVER ? VERDICT_REACHED : VERDICT_PROVED))
      fail_msg("%s is %s: %s", each->name, verdict_name(each->verdict), each->method);
  assert_int_equal(property_named(proofs.properties, claim)->verdict, VERDICT_PROVED);
  proofs_release(&proofs);
  dut_free(dut);
}

static void a_warp_scheduler_is_proved(void **state) {
  (void)state;
  Dut dut;
  open_dut(&dut, "oaws-static", "sm.warps=9 sm.blocks=3 sm.slots=3");
  check_proved(&dut, "loads_keep_the_budget");
}

static void a_users_assertions_are_proved(void **state) {
  (void)state;
  Dut dut;
  open_dut(&dut, "tests/verilog/teams/cawa/cawa.f", "sm.warps=9 sm.blocks=3 sm.slots=3");
  check_proved(&dut, "warp_scheduler.a_cool");
}

static void open_narrow(Dut *dut, const char *name) {
  static const char *const narrow[] = {"HEDDLE_XW=3", "HEDDLE_YW=2", "HEDDLE_KW=2"};
  open_dut(dut, name, "gpu.sms=3 sm.blocks=4 steal.queue=2");
  for (size_t i = 0; i < COUNT_OF(narrow); i++) arrput(dut->design.defines, xstrdup(narrow[i]));
}

static void a_dispatcher_of_several_kernels_is_proved(void **state) {
  (void)state;
  Dut dut;
  open_narrow(&dut, "most-room");
  check_proved(&dut, "no_kernel_starved");
}

static void a_dispatcher_of_ranges_is_proved(void **state) {
  (void)state;
  Dut dut;
  open_narrow(&dut, "steal");
  check_proved(&dut, "no_block_is_left_after_the_last");
}

/* The cutter loses a block of the remainder. The harness takes the design's word for which block is
 * the last, so then not even a rule that has nothing to do with it may be called proved. */
static void a_false_premise_leaves_nothing_proved(void **state) {
  (void)state;
  assert_status(shell("sed 's/dispatch_reset/block_dispatcher/' "
                      "\"$ROOT/rtl/dispatch/policies/dispatch_reset.v\" >lossy.v && "
                      "sed 's/b1 < remainder/b1 + 1 < remainder/' "
                      "\"$ROOT/rtl/dispatch/parts/range_cutter.v\" >range_cutter.v"),
                0);
  Error error = {0};
  Dut dut;
  Model model;
  Property *properties = NULL;
  open_narrow(&dut, scratch_path("lossy.v"));
  assert_ok(model_open(&model, &dut.design, &properties, &error), &error);
  const Goal *premise = worst_goal(&model, properties, "no_block_is_left_after_the_last"),
             *rule = worst_goal(&model, properties, "zero_unless_valid");
  Lit kept[] = {premise->holds, rule->holds};
  for (Goal *goal = model.goals.goals; goal < model.goals.goals + arrlenu(model.goals.goals);
       goal++)
    if (goal->kind > GOAL_LEMMA && goal->holds != kept[0] && goal->holds != kept[1])
      goal->holds = LIT_TRUE;
  assert_ok(model_solve(&model, budget_of(20), &(ProofOptions){0}, &error), &error);
  assert_int_equal(worst_goal(&model, properties, "no_block_is_left_after_the_last")->state,
                   GOAL_BROKEN);
  rule = worst_goal(&model, properties, "zero_unless_valid");
  assert_true(rule->state == GOAL_OPEN && rule->is_conditional);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_warp_scheduler_is_proved),
      cmocka_unit_test(a_users_assertions_are_proved),
      cmocka_unit_test(a_dispatcher_of_several_kernels_is_proved),
      cmocka_unit_test(a_dispatcher_of_ranges_is_proved),
      cmocka_unit_test(a_false_premise_leaves_nothing_proved),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
