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

static void a_dispatcher_of_several_kernels_is_proved(void **state) {
  (void)state;
  static const char *const narrow[] = {"HEDDLE_XW=3", "HEDDLE_YW=2", "HEDDLE_KW=2"};
  Dut dut;
  open_dut(&dut, "most-room", "gpu.sms=3 sm.blocks=4");
  for (size_t i = 0; i < COUNT_OF(narrow); i++) arrput(dut.design.defines, xstrdup(narrow[i]));
  check_proved(&dut, "no_kernel_starved");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_warp_scheduler_is_proved),
      cmocka_unit_test(a_users_assertions_are_proved),
      cmocka_unit_test(a_dispatcher_of_several_kernels_is_proved),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
