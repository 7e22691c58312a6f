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

/* The second kernel turns the SMs' room over to the ledger in the cycle that chooses a thief. */
static void a_launch_during_a_steal_breaks_no_assertion(void **state) {
  (void)state;
  scratch_write("steal.replay",
                "[replay]\nversion = 1\nport = block\npolicy = steal\ncycles = 23\n"
                "[parameters]\nsms = 3\nsm_blocks = 4\nsm_warps = 64\nsm_registers = 65536\n"
                "sm_shared = 98304\nsteal_queue = 4\n[cycles]\n"
                "0 = launch grid_x=2 grid_y=1 grid_z=2 need_warps=1 need_shared=49153\n"
                "1 = grid_x=0 grid_y=0 grid_z=0 need_warps=0 need_shared=0\n"
                "15 = ready=0x2\n16 = ready=0x3\n19 = ready=0x1 done=0x2\n"
                "20 = launch grid_x=1 grid_y=1 grid_z=1 need_warps=1 launch_kernel=2"
                " ready=0x2 done=0\n"
                "21 = grid_x=0 grid_y=0 grid_z=0 need_warps=0 launch_kernel=0\n22 =\n");
  assert_contains(shell("heddle verify --replay steal.replay").out,
                  "passed the replay's 23 cycles");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_warp_scheduler_that_stops_being_greedy),
      cmocka_unit_test(a_dispatcher_that_loses_an_sm),
      cmocka_unit_test(a_launch_during_a_steal_breaks_no_assertion),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
