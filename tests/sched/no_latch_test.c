/* Yosys reads every built-in scheduler, and finds neither a latch nor an assertion to synthesize.
 */
#include <string.h>

#include "tests/support/test.h"

/* Latches arise in `proc`, so only the two defaults pay for the whole of `synth`. */
static Outcome synthesize(const char *files, const char *top, const char *parameters) {
  bool whole = !strcmp(top, "warp_gto") || !strcmp(top, "dispatch_rr");
  return shell(
      "ln -sfn \"$ROOT/build/share/heddle/rtl\" rtl &&"
      " \"$ROOT\"/build/lib/heddle/tools/bin/yosys -q -p 'read_verilog -defer -Irtl/ports"
      " -Irtl/common -Irtl/warp/core -Irtl/dispatch/core %s; chparam %s $abstract\\%s;"
      " hierarchy -check -top %s; %s; check -assert;"
      " select -assert-none t:$*latch* t:$*LATCH* t:$assert t:$check t:$print'",
      files, parameters, top, top, whole ? "synth -noabc" : "proc; opt_clean");
}

static void no_warp_scheduler_has_a_latch(void **state) {
  (void)state;
  const char *const tops[] = {
#define WARP_POLICY(ID, id, ...) "warp_" #id,
#include "csim/sched/warp_policies.def"
  };
  for (size_t i = 0; i < COUNT_OF(tops); i++)
    assert_status(
        synthesize("rtl/common/*.v rtl/warp/*/*.v", tops[i], "-set WARPS 3 -set BLOCKS 2"), 0);
}

static void no_dispatcher_has_a_latch(void **state) {
  (void)state;
  const char *const tops[] = {
#define BLOCK_POLICY(ID, id, ...) "dispatch_" #id,
#include "csim/sched/block_policies.def"
  };
  for (size_t i = 0; i < COUNT_OF(tops); i++)
    assert_status(synthesize("rtl/common/*.v rtl/dispatch/*/*.v", tops[i], "-set SMS 3"), 0);
}

static void a_latch_is_noticed(void **state) {
  (void)state;
  scratch_write("leaky.v",
                "module leaky #(parameter N = 1) (input a, b, output reg y);\n"
                "  always @* if (a) y = b;\n"
                "endmodule\n");
  Outcome outcome = synthesize("leaky.v", "leaky", "-set N 2");
  assert_status(outcome, 1);
  assert_contains(outcome.err, "latch");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(no_warp_scheduler_has_a_latch),
      cmocka_unit_test(no_dispatcher_has_a_latch),
      cmocka_unit_test(a_latch_is_noticed),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
