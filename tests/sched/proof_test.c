/* The proof runner must be able to fail: on a planted bug, and on assumptions that leave nothing to
 * prove. Each case edits a copy of the Verilog or of the harness. */
#include "tests/support/test.h"

static Outcome prove_with(const char *edit, const char *file) {
  return shell(
      "rm -rf rtl tb && mkdir tb && cp -r \"$ROOT/rtl\" . && cp -r \"$ROOT/tb/formal\" tb &&"
      " sed -i '%s' %s && COVER_CYCLES=20 tb/formal/prove.sh out block_proof -k1 SMS=2 NW=2",
      edit, file);
}

static void an_overfilled_sm_is_found(void **state) {
  (void)state;
  Outcome outcome = prove_with("s/!= limit_q/<= limit_q/", "rtl/dispatch/core/dispatch_resources.v");
  assert_status(outcome, 1);
  assert_contains(outcome.out, "NOT INDUCTIVE");
  assert_contains(outcome.out, "no_sm_overfilled");
}

static void a_harness_that_never_launches_is_vacuous(void **state) {
  (void)state;
  Outcome outcome = prove_with("s/assume (may_launch_q/assume (0/", "tb/formal/block_proof.v");
  assert_status(outcome, 1);
  assert_contains(outcome.out, "VACUOUS");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_overfilled_sm_is_found),
      cmocka_unit_test(a_harness_that_never_launches_is_vacuous),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
