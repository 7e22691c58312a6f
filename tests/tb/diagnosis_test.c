/* What a failure's message says of its cause, for each way of declaring a register. */
#include <string.h>

#include "tests/support/test.h"

static int write_design(void **state) {
  (void)state;
  scratch_write("stage.sv",
                "module stage (input clk_i, rst_ni, input [2:0] d_i, output logic [2:0] q_o);\n"
                "  always_ff @(posedge clk_i) q_o <= rst_ni ? d_i : '0;\n"
                "endmodule\n");
  return shell(
             "heddle new mine && cp \"$ROOT/tests/tb/inputs/faulty.svh\" . && "
             "sed 's/assign demand_o.*/`include \"faulty.svh\"/; /^) (/i , parameter FAULTY = 1' "
             "mine.v >mine.sv")
      .status;
}

static const char *failure_of(unsigned seed, const char *cycles) {
  char *text = xasprintf(
      "[replay]\nversion = 1\nport = warp\nrtl = mine.sv\nseed = %u\ncycles = 6\n"
      "[parameters]\nwarps = 4\nblocks = 2\nslots = 4\n[cycles]\n%s",
      seed, cycles);
  scratch_write("r.replay", text);
  free(text);
  Outcome outcome = shell("heddle verify --replay r.replay 2>&1 | tr -s ' '");
  return outcome.out;
}

/* With one bit at stake, about every other seed fails. */
static const char *failure_by_chance(const char *cycles) {
  assert_contains(failure_of(0, cycles), "passed");
  for (unsigned seed = 1; seed < 20; seed++) {
    const char *said = failure_of(seed, cycles);
    if (!strstr(said, "passed")) return said;
  }
  return "every seed passed";
}

#define LAUNCH(warp) "0 = launch launch_warp=" #warp " launch_last=1 launch_barriers=1\n"

static void an_x_is_named_by_its_line(void **state) {
  (void)state;
  const char *said = failure_by_chance("5 = launch sfu_free=1\n");
  assert_contains(said, "cause: it depends on the 'x (or the read out of range) at faulty.svh:39:");
  assert_null(strstr(said, "power-on state"));
}

static void a_register_with_no_reset_is_named(void **state) {
  (void)state;
  const char *said = failure_by_chance("5 = sfu_free=2\n");
  assert_contains(said, "power-on state: lane[1].armed_q (faulty.svh:15) has no reset");
  assert_contains(said, "mended by\n lane[1].armed_q faulty.svh:15 1 not since power-on 0 at 5");
  assert_null(strstr(said, "'x"));
}

static void the_wrong_register_leads_with_its_last_change(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {LAUNCH(1) "2 = exit event_warp=1\n5 = sfu_free=3\n",
       "tally_q[1].exits faulty.svh:8 1 at 3, from 0 0 at 5"},
      {LAUNCH(1) "1 = arrive event_warp=1\n5 = sfu_free=3\n",
       "grid_q[1][2] faulty.svh:9 9 at 2, from 0 0 at 5"},
      {LAUNCH(3) "5 = sfu_free=3\n", "packed_q[1] faulty.svh:10 17 at 1, from 0 0 at 5"},
      {LAUNCH(2) "5 = sfu_free=4\n", "u_stage.q_o stage.sv:1 2 at 1, from 0 0 at 5"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const char *said = failure_of(7, cases[i][0]);
    char *lead = xasprintf("mended by\n %s", cases[i][1]);
    assert_contains(said, lead);
    assert_contains(said, "registers that feed demand_o");
    assert_null(strstr(said, "cause:"));
    free(lead);
  }
}

static void upper_bits_that_never_moved_are_named(void **state) {
  (void)state;
  Outcome outcome = shell(
      "heddle verify --rtl mine.sv --set rtl.FAULTY=0 --set sm.warps=4 --set sm.blocks=2 "
      "--cycles 900000");
  assert_status(outcome, 0);
  assert_contains(outcome.out, "    cycles_q[39:19] (faulty.svh:11)\n");
  assert_null(strstr(outcome.out, "exits"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_x_is_named_by_its_line),
      cmocka_unit_test(a_register_with_no_reset_is_named),
      cmocka_unit_test(the_wrong_register_leads_with_its_last_change),
      cmocka_unit_test(upper_bits_that_never_moved_are_named),
  };
  return cmocka_run_group_tests(tests, write_design, NULL);
}
