/* Each rule can fail, and a counterexample is a replay that fails. */
#include "base/file.h"
#include "tests/formal/models.h"
#include "tests/support/test.h"

/* `spared` has the rules that no fault is planted for. */
static void check_every_rule_breaks(const char *file, const char *settings, const char *spared,
                                    size_t rules) {
  Error error = {0};
  Dut dut;
  Model model;
  Property *properties = NULL;
  open_dut(&dut, file, settings);
  assert_ok(model_open(&model, &dut.design, &properties, &error), &error);
  for (size_t g = 0; g < arrlenu(model.goals.goals); g++) {
    const Property *property = &properties[model.purposes[g].property];
    model.goals.goals[g].wants_witness = false;
    if (model.purposes[g].role == ROLE_LEMMA || property->kind != PROPERTY_RULE ||
        strstr(spared, property->name))
      model.goals.goals[g].holds = LIT_TRUE;
  }
  assert_ok(model_solve(&model, budget_of(20), &(ProofOptions){0}, &error), &error);
  for (const Property *each = properties; each < properties + arrlenu(properties); each++) {
    if (each->kind != PROPERTY_RULE || strstr(spared, each->name)) continue;
    if (worst_goal(&model, properties, each->name)->state != GOAL_BROKEN)
      fail_msg("%s is not broken", each->name);
    rules--;
  }
  assert_int_equal(rules, 0);
}

static void every_warp_rule_can_fail(void **state) {
  (void)state;
  check_every_rule_breaks("tests/formal/verilog/faulty_scheduler.v",
                          "sm.warps=6 sm.blocks=2 sm.slots=3", "", 17);
}

static void every_block_rule_can_fail(void **state) {
  (void)state;
  check_every_rule_breaks("tests/formal/verilog/faulty_dispatcher.v", "gpu.sms=2 sm.blocks=2",
                          "no_kernel_starved", 13);
}

/* The fault needs a key that no random run would hit on. */
static void a_counterexample_is_a_replay_that_fails(void **state) {
  (void)state;
  assert_status(shell("sed 's/^endmodule/  reg armed_q;\\n"
                      "  always @(posedge clk_i) armed_q <= rst_ni \\&\\& launch_i \\&\\& "
                      "launch_barriers_i == 16'\"'\"'hbeef;\\n"
                      "  a_key: assert property (@(posedge clk_i) disable iff (!rst_ni) armed_q "
                      "|=> !exit_i);\\n&/'"
                      " \"$ROOT/tb/templates/warp.v\" >keyed.sv"),
                0);
  Error error = {0};
  Dut dut;
  Proofs proofs;
  open_dut(&dut, scratch_path("keyed.sv"), "sm.warps=3 sm.blocks=1 sm.slots=3");
  assert_ok(
      prove_design(&proofs, &dut, &(ProofOptions){scratch_path("replays"), .seconds = 60}, &error),
      &error);
  const Property *key = property_named(proofs.properties, "warp_scheduler.a_key");
  assert_int_equal(key->verdict, VERDICT_FAILED);
  assert_int_equal(key->kind, PROPERTY_ASSERTION);
  for (const Property *each = proofs.properties;
       each < proofs.properties + arrlenu(proofs.properties); each++)
    if (each != key && each->kind != PROPERTY_COVER)
      assert_int_equal(each->verdict, VERDICT_PROVED);
  Outcome outcome = shell("heddle verify --replay '%s'", key->replay);
  assert_status(outcome, 123);
  assert_contains(outcome.err, "a_key");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_warp_rule_can_fail),
      cmocka_unit_test(every_block_rule_can_fail),
      cmocka_unit_test(a_counterexample_is_a_replay_that_fails),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
