/* Faults in what a scheduler carries from one kernel to the next. */
#include "tests/support/test.h"

#define SMALL "--set gpu.sms=2 --set sm.warps=16 --set sm.blocks=4 "

/* `fault` is a sed script for the template. The first launch must be unharmed. */
static void assert_caught(const char *port, const char *fault) {
  assert_status(shell("heddle new %s --port %s && sed -i -e '%s' %s.v", port, port, fault, port),
                0);
  Outcome verify = shell("heddle verify " SMALL "--rtl %s.v", port);
  assert_status(verify, 123);
  assert_contains(verify.err, "disagrees with the reference");

  Outcome run = shell("heddle run " SMALL "--rtl %s.v jacobi", port);
  assert_status(run, 123);
  assert_contains(run.err, "(kernel jacobi, launch 2)");
  assert_status(shell("heddle verify --replay mismatch.replay"), 123);
}

static void a_warp_scheduler_that_stops_being_greedy(void **state) {
  (void)state;
  assert_caught("warp",
                "s/prefer(eligible, last);/stale_q ? eligible : &/;"
                "s/^  wire .* by_age;/& reg stale_q;"
                " always @(posedge clk_i) stale_q <= rst_ni \\&\\& (stale_q || kernel_end_i);/");
}

static void a_dispatcher_that_loses_an_sm(void **state) {
  (void)state;
  assert_caught("block",
                "s/^  wire .* candidates = /  reg [1:0] launches_q; always @(posedge clk_i)"
                " launches_q <= rst_ni ? launches_q << launch_i | {1'\\''b0, launch_i} : 0;"
                " & ~{{SMS-1{1'\\''b0}}, launches_q[1]} \\& /");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_warp_scheduler_that_stops_being_greedy),
      cmocka_unit_test(a_dispatcher_that_loses_an_sm),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
