/* The proof runner must be able to fail: on a planted bug, and on assumptions that leave nothing to
 * prove. Each case edits a copy of the Verilog, of a harness or of a list. */
#include "tests/support/test.h"

#define TRY_RR "try out block_proof -k1 -DPOLICY=dispatch_rr 'LEMMAS=\"walk\"' SMS=2 NW=2"

static Outcome prove_with(const char *edit, const char *file, const char *arguments) {
  return shell(
      "rm -rf rtl tb && mkdir tb && cp -r \"$ROOT/build/share/heddle/rtl\" . &&"
      " cp -r \"$ROOT/tb/formal\" tb && sed -i '%s' %s &&"
      " RTL=rtl COVER_CYCLES=20 \"$ROOT/build/tools/prove\" %s",
      edit, file, arguments);
}

static void an_overfilled_sm_is_found(void **state) {
  (void)state;
  Outcome outcome =
      prove_with("s/!= limit_q/<= limit_q/", "rtl/dispatch/core/sm_occupancy.v", TRY_RR);
  assert_status(outcome, 1);
  assert_contains(outcome.out, "NOT INDUCTIVE");
  assert_contains(outcome.out, "no_sm_overfilled");
}

static void a_harness_that_never_launches_is_vacuous(void **state) {
  (void)state;
  Outcome outcome =
      prove_with("s/assume (!may_be_busy/assume (0/", "tb/formal/block_proof.v", TRY_RR);
  assert_status(outcome, 1);
  assert_contains(outcome.out, "VACUOUS");
}

static void an_input_that_the_harness_does_not_know_is_free(void **state) {
  (void)state;
  Outcome outcome = prove_with(
      "s/^) ($/& input wire novel_i, output wire stat_novel_o,/;"
      " s/assign stolen_o = .*/assign {stolen_o, stat_novel_o} = {2{novel_i}};/",
      "rtl/dispatch/policies/dispatch_rr.v", TRY_RR);
  assert_status(outcome, 1);
  assert_contains(outcome.out, "zero_unless_valid");
}

static void verilog_that_yosys_refuses_is_an_error(void **state) {
  (void)state;
  Outcome outcome =
      prove_with("s/grid_walk/grid_jog/", "rtl/dispatch/policies/dispatch_rr.v", TRY_RR);
  assert_status(outcome, 1);
  assert_contains(outcome.out, "ERROR");
  assert_contains(outcome.out, "grid_jog");
}

static void a_policy_without_rows_gets_the_ports_rules(void **state) {
  (void)state;
  const char *list = "tb/formal/block.proofs", *only_others = "/^others/!d";
  Outcome outcome = prove_with(only_others, list, "check out block.1.rr");
  assert_status(outcome, 1);
  assert_string_equal(outcome.out, "the proof block.1.rr did not run\n");
  assert_contains(prove_with(only_others, list, "row out block.1.rr").out, "dispatch_rr: proved\n");
  assert_status(prove_with(only_others, list, "check out block.1.rr"), 0);
}

static void a_bad_row_is_refused_with_its_place(void **state) {
  (void)state;
  static const char *const rows[][2] = {
      {"1igot quick warp_proof", "warp.proofs:1: unknown policy 'got'"},
      {"1igto fast warp_proof", "warp.proofs:1: unknown tier 'fast'"},
      {"1igto quick", "warp.proofs:1: a row needs"},
      {"1igto quick warp_proof -k0", "warp.proofs:1: -k0: the depth"},
      {"1igto quick warp_proof WARPS", "warp.proofs:1: WARPS is none of"}};
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    Outcome outcome = prove_with(rows[i][0], "tb/formal/warp.proofs", "targets out all");
    assert_status(outcome, 125);
    assert_contains(outcome.err, rows[i][1]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_overfilled_sm_is_found),
      cmocka_unit_test(a_harness_that_never_launches_is_vacuous),
      cmocka_unit_test(an_input_that_the_harness_does_not_know_is_free),
      cmocka_unit_test(verilog_that_yosys_refuses_is_an_error),
      cmocka_unit_test(a_policy_without_rows_gets_the_ports_rules),
      cmocka_unit_test(a_bad_row_is_refused_with_its_place),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
