/* The prover must vouch for equivalent mutants, and for no others. */
#include <string.h>

#include "tb/signoff/equivalence.h"
#include "tests/support/test.h"

static void open_design(Design *design, const char *name, const char *held) {
  char *text = xasprintf(
      "module warp_scheduler #(parameter WARPS = 1, BLOCKS = 1, SLOTS = 1) (\n`include "
      "\"warp_ports.vh\"\n);\n"
      "reg [WARPS-1:0] live_q, seen_q;\n"
      "reg [5:0] age_q;\n"
      "reg was_exit_q;\n"
      "wire [WARPS-1:0] launched = launch_i ? 1 << launch_warp_i : 0;\n"
      "assign {issue_o, fetch_o, waiting_o, released_o, demand_o, quiet_o} = 0;\n"
      "always @(posedge clk_i) begin\n"
      "  live_q <= rst_ni ? live_q & ~(exit_i ? 1 << event_warp_i : 0) | launched : 0;\n"
      "  age_q <= rst_ni ? age_q + 1 : 0;\n"
      "  was_exit_q <= rst_ni && exit_i;\n"
      "end\n%s\nendmodule\n",
      held);
  GpuConfig config = config_default();
  PortParams params[] = {port_params(&config, PORT_WARP), port_params(&config, PORT_BLOCK)};
  params[PORT_WARP].warp.warps = 3;
  params[PORT_WARP].warp.blocks = params[PORT_WARP].warp.slots = 1;
  Error error = {0};
  assert_ok(design_from_file(design, scratch_write(name, text), params, &error), &error);
  free(text);
}

static Equivalence verdict_on(const char *ours, const char *theirs) {
  Design original, mutant;
  open_design(&original, "original.sv", ours);
  open_design(&mutant, "mutant.sv", theirs);
  Equivalence verdict;
  Error error = {0};
  Trace run = {0};
  assert_ok(equivalence_in_a_cycle(&original, &mutant, 20, &verdict, &error), &error);
  if (verdict == EQUIVALENCE_UNKNOWN)
    assert_ok(equivalence_over_time(&original, &mutant, (EquivalenceEffort){0.2, 20}, &verdict,
                                    &run, &error),
              &error);
  assert_int_equal(run.steps > 0, verdict == EQUIVALENCE_REFUTED);
  trace_free(&run);
  design_free(&original);
  design_free(&mutant);
  return verdict;
}

#define SEEN(condition) "always @(posedge clk_i) if (" condition ") seen_q <= ready_i;\n"

#define AT_RESET(value) \
  "always @(posedge clk_i) seen_q <= rst_ni ? seen_q | launched : " value ";\n"
#define TAGS(write)                                \
  "reg [5:0] tag_q[WARPS];\n"                      \
  "for (genvar w = 0; w < WARPS; w++) begin : g\n" \
  "  always @(posedge clk_i) if (" write           \
  ") tag_q[w] <= age_q;\n"                         \
  "  assign held_o[w] = live_q[w] && tag_q[w] == age_q;\nend\n"

static void equivalents_are_proved(void **state) {
  (void)state;
  assert_int_equal(verdict_on("assign held_o = sfu_i | sfu_i & lsu_i;", "assign held_o = sfu_i;"),
                   EQUIVALENCE_EACH_CYCLE);
  assert_int_equal(verdict_on("assign held_o = ready_i & live_q;", "assign held_o = ready_i;"),
                   EQUIVALENCE_OVER_TIME);
  assert_int_equal(verdict_on(SEEN("exit_i") "assign held_o = was_exit_q ? seen_q : 0;",
                              SEEN("1") "assign held_o = was_exit_q ? seen_q : 0;"),
                   EQUIVALENCE_OVER_TIME);
  /* The tags differ for any length of time, but only while they mean nothing. */
  assert_int_equal(verdict_on(TAGS("launched[w]"), TAGS("!live_q[w]")), EQUIVALENCE_OVER_TIME);
}

static void others_are_refuted(void **state) {
  (void)state;
  /* One that differs only after a warp has lived and exited; only late; only after a reset. */
  assert_int_equal(verdict_on("assign held_o = was_exit_q ? live_q : 0;", "assign held_o = 0;"),
                   EQUIVALENCE_REFUTED);
  assert_int_equal(verdict_on("assign held_o = age_q == 40;", "assign held_o = 0;"),
                   EQUIVALENCE_REFUTED);
  assert_int_equal(verdict_on("initial seen_q = 0; assign held_o = seen_q;" AT_RESET("0"),
                              "initial seen_q = 0; assign held_o = seen_q;" AT_RESET("seen_q")),
                   EQUIVALENCE_REFUTED);
  /* No random run gives these inputs, and the difference lies in a register for a cycle. */
  assert_int_equal(
      verdict_on(SEEN("exit_i") "assign held_o = was_exit_q ? seen_q : 0;",
                 SEEN("exit_i && {launch_barriers_i, arrive_warps_i, arrive_barrier_i} != "
                      "28'h9e3779b") "assign held_o = was_exit_q ? seen_q : 0;"),
      EQUIVALENCE_REFUTED);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(equivalents_are_proved),
                                     cmocka_unit_test(others_are_refuted)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
