/* The designs of teams/, written as chip teams write theirs, in each command. */
#include <string.h>

#include "tests/support/test.h"

#define SMALL " --set gpu.sms=2 --set sm.warps=8 --set sm.blocks=2 --set sm.slots=2 "
#define VERIFY "heddle verify --cycles 3000" SMALL
#define RUN "heddle run" SMALL
#define PROGRAM " eleven.cu"
#define ICARUS " && iverilog -o bench -f files.f && vvp bench"

static int copy_designs(void **state) {
  (void)state;
  scratch_write("eleven.cu", /* blocks */
                "__global__ void k(int n) { for (int i = 0; i < n; i++) __syncthreads(); }\n"
                "int main() { k<<<7, 96>>>(50); k<<<4, 128>>>(9); }\n");
  return shell(
             "cp -r \"$ROOT\"/tests/verilog/teams/* . && mv spread/include 'spread/my include' &&"
             " sed -i 's/include$/my include/; s/$/\\r/' spread/sim/files.f")
      .status;
}

static const char *passes(Outcome outcome) {
  assert_status(outcome, 0);
  return outcome.out;
}

static void assert_fails_with(Outcome outcome, int status, const char *message) {
  assert_status(outcome, status);
  assert_contains(outcome.err, message);
}

static void a_list_is_verified_run_and_swept(void **state) {
  (void)state;
  assert_contains(passes(shell(VERIFY "--rtl cawa/cawa.f")), "the reference was cawa.c");
  Outcome run = shell(RUN "--rtl cawa/cawa.f" PROGRAM);
  assert_status(run, 0);
  assert_contains(run.err, "all agreed");
  assert_contains(run.err, " c_hot (cawa.sv:43)");
  scratch_write("study.ini", "[programs]\np =" PROGRAM
                             "\n[options]\nwarp-sched = cawa/cawa.f\ngpu.sms = 2\n"
                             "sm.warps = 8\nsm.blocks = 2\nsm.slots = 2\nrtl.THRESHOLD = 0\n");
  passes(shell("heddle sweep study.ini -o results"));
  Outcome swept = shell("cat results/logs/*.log");
  assert_contains(swept.out, "1 of 1 were hit");
}

static void the_reference_may_lie_beside_the_top(void **state) {
  (void)state;
  scratch_write("files.f", "-F cawa/cawa.f\n");
  assert_contains(passes(shell(VERIFY "--rtl files.f")), "the reference was cawa.c");
}

static void each_is_synthesized(void **state) {
  (void)state;
  static const char *const designs[][2] = {{"cawa/cawa.f", "cawa_table"},
                                           {"spread/sim/files.f", "walker"},
                                           {"thrifty/thrifty.sv", "warp_scheduler"}};
  for (size_t i = 0; i < COUNT_OF(designs); i++)
    assert_contains(passes(shell("heddle synth" SMALL "--rtl %s", designs[i][0])), designs[i][1]);
}

/* thrifty.sv alone is named, and its packages' files are not named after them. */
static void packages_are_found_beside_a_lone_top(void **state) {
  (void)state;
  Outcome run = shell(RUN "--rtl thrifty/thrifty.sv --export lone" PROGRAM);
  assert_status(run, 0);
  assert_contains(run.err, "2 of 2 were hit");
  assert_contains(passes(shell("cd lone" ICARUS)), "PASS");
  assert_string_equal(shell("grep -c ^1 lone/inputs.hex").out, "1\n"); /* a reset between two SMs */
  assert_fails_with(
      shell("cp thrifty/types.sv thrifty/old.sv && " VERIFY "--rtl thrifty/thrifty.sv"),
      STATUS_UNABLE, "declare thrifty_types; name the right one");
  passes(shell("rm thrifty/old.sv"));
}

static void a_port_of_a_named_type_has_its_width_checked(void **state) {
  (void)state;
  passes(shell("cp -r thrifty wide && sed -i 's/UnitBits = 3/UnitBits = 4/' wide/sizes.svh"));
  assert_fails_with(shell(VERIFY "--rtl wide/thrifty.sv"), STATUS_UNABLE,
                    "unit_i has 32 bits, and on this GPU the port has 24");
  passes(shell("sed -i 's/unit_e .WARPS-1:0. unit_i/unit_e unit_i[WARPS]/' wide/thrifty.sv"));
  assert_fails_with(shell(VERIFY "--rtl wide/thrifty.sv"), STATUS_UNABLE,
                    "unit_i is an unpacked array");
}

/* It hands over each of the program's blocks once, which gives the cover's count. */
static void bound_covers_are_counted(void **state) {
  (void)state;
  assert_contains(passes(shell(VERIFY "--rtl spread/sim/files.f")),
                  " 0 u_checks.c_never (spread_checks.sv:");
  Outcome run = shell(RUN "--rtl spread/sim/files.f --export dispatcher" PROGRAM);
  assert_status(run, 0);
  assert_contains(run.err, " 11 u_checks.c_block (spread_checks.sv:");
  assert_contains(run.err, "is a bench of the block dispatcher");
  assert_contains(passes(shell("cd dispatcher" ICARUS)), "PASS");
}

static void a_failed_assertion_is_named_with_its_place(void **state) {
  (void)state;
  static const char place[] =
      "dv/spread_checks.sv:12: a failed assertion, u_checks.a_busy: idle after a launch";
  passes(shell(
      "cp -r spread wrong && sed -i 's/|=> !idle_o/|-> ##2 idle_o/' wrong/dv/spread_checks.sv"));
  assert_fails_with(shell(VERIFY "--rtl wrong/sim/files.f"), STATUS_MISMATCH, place);
  Outcome run = shell(RUN "--rtl wrong/sim/files.f" PROGRAM);
  assert_fails_with(run, STATUS_MISMATCH, place);
  const char *count = strstr(run.err, " u_checks.c_block"); /* not those of the replays too */
  assert_true(count && count[-2] == ' ' && count[-1] <= '3');
}

/* Verilator's make refuses a folder with a space in its path. */
static void an_export_passes_in_both_simulators(void **state) {
  (void)state;
  assert_contains(
      passes(shell(VERIFY "--rtl cawa/cawa.f --export vectors >&2 && cd vectors" ICARUS)),
      "PASS: 3");
  assert_contains(
      passes(shell(
          "cd vectors && objects=$(mktemp -d) && trap 'rm -r $objects' EXIT && verilator --binary "
          "--assert --top-module vector_bench -f files.f --Mdir $objects "
          "-MAKEFLAGS 'OPT_FAST=-O0 OPT_GLOBAL=-O0' >&2 && $objects/Vvector_bench")),
      "hot_issues");
}

static void a_runs_bench_is_bounded_and_fails_a_broken_design(void **state) {
  (void)state;
  Outcome run = shell(RUN "--export traffic --export-cycles 300 --record sm1" PROGRAM);
  assert_status(run, 0);
  assert_contains(run.err, "SM 1's warp scheduler, in the first 300 waking cycles");
  assert_contains(passes(shell("cd traffic" ICARUS)), "PASS: 300 cycles");
  Outcome broken = shell(
      "cd traffic && sed -i \"s/.ready_i *(ready_i)/.ready_i(ready_i \\& ~8'd2)/\" "
      "rtl/warp_core.vh" ICARUS);
  assert_int_not_equal(broken.status, 0);
  assert_contains(broken.out, "the outputs differ");
  assert_fails_with(shell(RUN "--export none true"), STATUS_UNABLE, "nothing was exported");
  assert_fails_with(shell(RUN "--engine model --export none" PROGRAM), STATUS_UNABLE,
                    "runs no Verilog");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_list_is_verified_run_and_swept),
      cmocka_unit_test(the_reference_may_lie_beside_the_top),
      cmocka_unit_test(each_is_synthesized),
      cmocka_unit_test(packages_are_found_beside_a_lone_top),
      cmocka_unit_test(a_port_of_a_named_type_has_its_width_checked),
      cmocka_unit_test(bound_covers_are_counted),
      cmocka_unit_test(a_failed_assertion_is_named_with_its_place),
      cmocka_unit_test(an_export_passes_in_both_simulators),
      cmocka_unit_test(a_runs_bench_is_bounded_and_fails_a_broken_design),
  };
  return cmocka_run_group_tests(tests, copy_designs, NULL);
}
