/* A user's scheduler, through the commands: new, verify and run with --rtl. */
#include "tb/cosim/lockstep/isolation.h"
#include "tests/support/test.h"

/* A small GPU compiles quickly. */
#define SMALL "--set gpu.sms=2 --set sm.warps=16 --set sm.blocks=4 "
#define VERIFY "heddle verify " SMALL "--cycles 50000 "

static int write_templates(void **state) {
  (void)state;
  return shell("heddle new mine && heddle new dealer --port block").status;
}

static void edit(const char *from, const char *to, const char *script) {
  assert_status(shell("sed -e '%s' %s >\"%s\" && ! cmp -s %s \"%s\"", script, from, to, from, to),
                0);
}

static void the_templates_are_gto_and_rr(void **state) {
  (void)state;
  Outcome own = shell(VERIFY "--rtl mine.v --rtl dealer.v");
  assert_status(own, 0);
  assert_contains(own.out, "the reference was mine.c");
  assert_contains(own.out, "the reference was dealer.c");
  Outcome named = shell(VERIFY "--rtl mine.v --warp-sched gto --rtl dealer.v --block-sched rr");
  assert_status(named, 0);
  assert_contains(named.out, "the reference was gto");
  assert_contains(named.out, "the reference was rr");
  assert_status(shell(VERIFY "--rtl mine.v --warp-sched lrr"), 123);
}

static void new_overwrites_nothing(void **state) {
  (void)state;
  scratch_write("kept.c", "mine");
  Outcome outcome = shell("heddle new kept");
  assert_status(outcome, 125);
  assert_contains(outcome.err, "kept.c exists");
  assert_string_equal(scratch_read("kept.c"), "mine");
  assert_status(shell("test -e kept.v"), 1);
}

/* The classic: "oldest" taken to mean the lowest-numbered warp. */
static void lockstep_catches_age_by_slot_number(void **state) {
  (void)state;
  edit("mine.v", "by number.v", "s/move_i (launched)/move_i (~NO_WARPS)/");
  Outcome run = shell("heddle run " ON_GTX480 SMALL "--rtl 'by number.v' --warp-sched gto jacobi");
  assert_status(run, 123);
  assert_contains(run.err, "warp scheduler disagrees with the reference at cycle");
  assert_contains(run.err, "(kernel jacobi, launch ");
  assert_contains(run.err, "   <\n");
  assert_contains(run.err, "oldest first:");
  assert_status(shell("fst2vcd mismatch.fst | grep -q 'scope module reference'"), 0);
  assert_status(shell("test $(wc -l <mismatch.replay) -lt 60"), 0);

  Outcome replay = shell("heddle verify --replay mismatch.replay");
  assert_status(replay, 123);
  assert_contains(replay.err, "by number.v disagrees with the reference");
  assert_contains(replay.err, "(kernel jacobi, launch ");
  assert_status(shell("heddle verify --replay mismatch.replay --rtl mine.v"), 0);

  assert_status(shell("heddle verify --replay mismatch.replay --export wrong"), 123);
  assert_contains(shell("cd wrong && iverilog -o bench -f files.f && vvp bench").out, "FAIL");
  assert_status(shell("heddle verify --replay mismatch.replay --rtl mine.v --export right"), 0);
  assert_contains(shell("cd right && iverilog -o bench -f files.f && vvp bench").out, "PASS");
}

/* Both SMs fail within one window, whose calls come in no fixed order. */
static void the_earliest_failure_is_reported_on_any_threads(void **state) {
  (void)state;
  edit("mine.v", "by number.v", "s/move_i (launched)/move_i (~NO_WARPS)/");
  static const char *const ways[] = {"--set sim.windows=off", "--threads 1", "--threads 2"};
  for (size_t i = 0; i < 3; i++) {
    assert_status(shell("heddle run " ON_GTX480 SMALL "--rtl 'by number.v' --warp-sched gto %s "
                        "jacobi 2>said",
                        ways[i]),
                  123);
    assert_status(shell("sed -n '/disagrees/,/replay:/p' said | cat - mismatch.replay >way%zu && "
                        "grep -q disagrees way%zu && cmp way0 way%zu",
                        i, i, i),
                  0);
  }
}

static bool is_isolated(const char *verilog) {
  Error error = {0};
  GpuConfig config;
  assert_ok(config_load(&config, "gtx480", &error), &error);
  PortParams params[PORT_KINDS] = {port_params(&config, PORT_WARP),
                                   port_params(&config, PORT_BLOCK)};
  Dut dut;
  assert_ok(dut_from_file(&dut, scratch_path(verilog), params, (bool[PORT_KINDS]){0}, &error),
            &error);
  bool result = dut_is_isolated(&dut);
  dut_free(&dut);
  return result;
}

static void what_shows_the_order_of_units_keeps_them_in_order(void **state) {
  (void)state;
  assert_true(is_isolated("mine.v"));
  edit("mine.v", "prints.v", "s/^endmodule/always @(posedge clk_i) $display(issue_o); &/");
  assert_false(is_isolated("prints.v"));
  assert_status(shell("cp mine.v shares.v && (cat mine.c && echo 'int picks;') >shares.c"), 0);
  assert_false(is_isolated("shares.v"));
}

static void the_model_runs_a_files_reference(void **state) {
  (void)state;
  const char *run = "heddle run " SMALL "--engine model %s matmul 32 2>&1 | grep '  cycles'";
  assert_status(shell("cp mine.v turns.v && cp mine.v lone.v && sed 's/= choose}/= "
                      "warp_choose_in_turn}/' mine.c >turns.c"),
                0);
  assert_string_equal(shell(run, "--rtl turns.v").out, shell(run, "--warp-sched lrr").out);
  assert_string_not_equal(shell(run, "--rtl turns.v").out, shell(run, "").out);
  Outcome alone = shell("heddle run --engine model --rtl lone.v jacobi");
  assert_status(alone, 125);
  assert_contains(alone.err, "lone.v has no C reference");
}

static void with_no_reference_the_rules_are_checked(void **state) {
  (void)state;
  edit("dealer.v", "alone.v", "s/ROTATE(1)/ROTATE(0)/; s/assign quiet_o = .*/assign quiet_o = 0;/");
  Outcome sound = shell(VERIFY "--rtl alone.v");
  assert_status(sound, 0);
  assert_contains(sound.out, "only the port's rules were checked");

  edit("dealer.v", "greedy.v", "s/ready_i & room/ready_i/");
  Outcome run = shell("heddle run " SMALL "--engine rtl --rtl greedy.v jacobi");
  assert_status(run, 123);
  assert_contains(run.err, "the block dispatcher breaks a rule of the port");
  assert_contains(run.err, "an SM is overfilled");
  assert_status(shell("heddle verify --replay mismatch.replay --export full"), 123);
  assert_contains(shell("cd full && iverilog -o bench -f files.f && vvp bench").out,
                  "an SM is overfilled");
}

static void a_register_with_no_reset_is_found(void **state) {
  (void)state;
  edit("dealer.v", "unreset.v", "/u_walk/,$s/(rst_ni)/(1)/");
  Outcome outcome = shell(VERIFY "--rtl unreset.v --block-sched rr --seed 5");
  assert_status(outcome, 123);
  assert_contains(outcome.err, "from:     seed 5");
  assert_status(shell("heddle verify --replay mismatch.replay"), 123);
}

static void system_verilog_and_its_assertions_work(void **state) {
  (void)state;
  edit("dealer.v", "modern.sv",
       "s/^  reg /  logic /; s/always @/always_ff @/; s/$/\\r/;"
       "s/^endmodule/always_ff @(posedge clk_i) if (valid_o) assert (x_o != 3);\\n&/");
  Outcome outcome = shell(VERIFY "--rtl modern.sv --block-sched rr");
  assert_status(outcome, 123);
  assert_contains(outcome.err, "modern.sv stopped at cycle");
  assert_contains(outcome.err, "a failed assertion");
  assert_string_equal(outcome.out, "");
}

static void a_wrong_file_gets_a_plain_message(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"s/assign stolen_o/assign = stolen_o/", "syntax error"},
      {"s/module block_dispatcher/module dealer/", "name it warp_scheduler or block_dispatcher"},
      {"s/done_i,/dome_i,/; s/|done_i/|dome_i/; s/(done_i)/(dome_i)/", "did you mean done_i?"},
      {"/output.*stolen_o/d; /assign stolen_o/d", "stolen_o is missing"},
      {"s/SMS-1:0. ready_i/14:0] ready_i/", "ready_i has 15 bits, and on this GPU the port has 2"},
      {"s/output wire *stolen_o/input wire stolen_o/; /assign stolen_o/d", "must be an output"},
      {"s/grid_next u_next/grid_nxet u_next/", "grid_nxet"},
      {"d", "wrong.v holds no Verilog module"},
  };
  assert_status(shell("cp \"$ROOT/tests/stored/v1/dealer.v\" listed.v"),
                0); /* it lists its ports */
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    edit("listed.v", "wrong.v", cases[i][0]);
    Outcome outcome = shell(VERIFY "--rtl wrong.v");
    assert_status(outcome, 125);
    assert_contains(outcome.err, cases[i][1]);
  }
  assert_contains(shell("heddle run --rtl mine.v --rtl mine.v triad").err,
                  "one file for each port");
  assert_contains(shell("iconv -t UTF-16 mine.v >wide.v; " VERIFY "--rtl wide.v").err, "UTF-16");
}

static void a_wrong_reference_gets_a_plain_message(void **state) {
  (void)state;
  Outcome unrelated = shell("cp mine.v other.v; echo 'int x;' >other.c; " VERIFY "--rtl other.v");
  assert_status(unrelated, 125);
  assert_contains(unrelated.err, "does not define warp_scheduler_create");
  Outcome broken = shell("echo 'int x' >other.c; " VERIFY "--rtl other.v");
  assert_status(broken, 125);
  assert_contains(broken.err, "other.c:1:");
}

static void new_keeps_the_suffix_of_systemverilog(void **state) {
  (void)state;
  assert_string_equal(shell("heddle new newer.sv >/dev/null && echo newer.*").out,
                      "newer.c newer.sv\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(new_keeps_the_suffix_of_systemverilog),
      cmocka_unit_test(the_templates_are_gto_and_rr),
      cmocka_unit_test(new_overwrites_nothing),
      cmocka_unit_test(lockstep_catches_age_by_slot_number),
      cmocka_unit_test(the_earliest_failure_is_reported_on_any_threads),
      cmocka_unit_test(what_shows_the_order_of_units_keeps_them_in_order),
      cmocka_unit_test(the_model_runs_a_files_reference),
      cmocka_unit_test(with_no_reference_the_rules_are_checked),
      cmocka_unit_test(a_register_with_no_reset_is_found),
      cmocka_unit_test(system_verilog_and_its_assertions_work),
      cmocka_unit_test(a_wrong_file_gets_a_plain_message),
      cmocka_unit_test(a_wrong_reference_gets_a_plain_message),
  };
  return cmocka_run_group_tests(tests, write_templates, NULL);
}
