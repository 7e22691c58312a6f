/* A scheduler's own parameters and counters, through the commands. */
#include "tests/run/stats_file.h"
#include "tests/support/test.h"

#define SMALL "--set gpu.sms=2 --set sm.warps=16 --set sm.blocks=4 "
#define CAPPED SMALL "--rtl capped.v --set rtl.cap=1 "

static int copy_inputs(void **state) {
  (void)state;
  return shell("cp \"$ROOT\"/tests/tb/inputs/capped.? .").status;
}

static json_t *stats_of(const char *options) {
  assert_status(shell("heddle run %s --stats run.json jacobi", options), 0);
  return stats_load("run.json");
}

static void a_parameter_reaches_both_sides_and_counters_add_up(void **state) {
  (void)state;
  json_t *stats = stats_of(CAPPED), *total = stats_at(stats, "total");
  json_t *uncapped = stats_at(stats_of(SMALL "--engine model"), "total");
  assert_true(stats_number(total, "cycles") > stats_number(uncapped, "cycles"));
  assert_null(json_object_get(uncapped, "stat_cap"));
  assert_int_equal(stats_number(total, "stat_dealt"), stats_number(total, "blocks"));
  assert_int_equal(stats_number(total, "stat_cap"), stats_number(total, "stat_one"));

  /* A kernel's last cycles, in which only memory is busy, are in no count. */
  json_t *launch = json_array_get(stats_at(stats, "kernels"), 1);
  json_int_t running = stats_number(launch, "cycles") - stats_number(launch, "launch_cycles");
  assert_in_range(stats_number(launch, "stat_one"), running * 9 / 10, running);
  assert_true(
      json_equal(total, stats_at(stats_of(CAPPED "--engine rtl --set sim.skip=off"), "total")));
}

static void a_counter_that_differs_is_a_mismatch_with_a_replay(void **state) {
  (void)state;
  assert_status(shell("heddle verify --cycles 50000 " CAPPED), 0);
  assert_status(
      shell(
          "mkdir off && cp capped.v off && sed 's/NO_SM, CAP}/NO_SM, 32}/' capped.c >off/capped.c"),
      0);
  Outcome outcome = shell("cd off && heddle verify " CAPPED);
  assert_status(outcome, 123);
  assert_contains(outcome.err, "stat_cap_o");
  assert_contains(scratch_read("off/mismatch.replay"), "rtl.CAP = 1");
  assert_status(shell("heddle verify --replay off/mismatch.replay"), 123);
  assert_status(shell("heddle verify --replay off/mismatch.replay --rtl capped.v --export out"), 0);
  assert_contains(shell("cd out && iverilog -o bench -f files.f && vvp bench").out, "PASS");
}

static void a_built_in_s_constant_goes_by_its_verilog_name_too(void **state) {
  (void)state;
  json_t *by_key = stats_of("--engine model --warp-sched swl --set swl.warps=1");
  json_t *by_name = stats_of("--engine model --warp-sched swl --set rtl.SWL_WARPS=1");
  json_t *usual = stats_of("--engine model --warp-sched swl");
  assert_true(json_equal(stats_at(by_key, "total"), stats_at(by_name, "total")));
  assert_false(json_equal(stats_at(usual, "total"), stats_at(by_name, "total")));
}

static void a_study_varies_the_parameter_and_has_the_counters(void **state) {
  (void)state;
  scratch_write("study.ini",
                "[programs]\nheat = jacobi\n[options]\nblock-sched = rr capped.v\nrtl.CAP = 1 32\n"
                "gpu.sms = 2\nsm.warps = 16\nsm.blocks = 4\n");
  assert_status(shell("heddle sweep study.ini -o results"), 0);
  Outcome ratios = shell(
      "awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next } { one = $at[\"stat_one\"];"
      " printf \"%%s \", one ? $at[\"stat_cap\"] / one : \"none\" }' results/results.csv");
  assert_string_equal(ratios.out, "none none 1 32 ");
}

static void mistakes_get_plain_messages(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"heddle run --rtl capped.v --set rtl.CAPP=1 jacobi", "did you mean 'CAP'"},
      {"heddle run --engine model --set rtl.CAP=1 jacobi", "no scheduler given with --rtl"},
      {"heddle synth --set rtl.SMS=1", "rtl.SMS is a size of the GPU"},
      {"heddle verify --rtl capped.v --set rtl.CAP=two", "must be a whole number"},
      {"heddle verify --rtl capped.v --set rtl.CAP=64", "CAP cannot hold 64"},
      {"sed 's/.5:0. stat_cap/[32:0] stat_cap/' capped.v >wide.v && heddle verify --rtl wide.v",
       "at most 32 bits"},
      {"sed s/stat_dealt/stat_given/ capped.v >other.v && cp capped.c other.c &&"
       " heddle verify --rtl other.v",
       "no output for: stat_dealt_o"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Outcome outcome = shell("%s", cases[i][0]);
    assert_status(outcome, 125);
    assert_contains(outcome.err, cases[i][1]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_parameter_reaches_both_sides_and_counters_add_up),
      cmocka_unit_test(a_counter_that_differs_is_a_mismatch_with_a_replay),
      cmocka_unit_test(a_built_in_s_constant_goes_by_its_verilog_name_too),
      cmocka_unit_test(a_study_varies_the_parameter_and_has_the_counters),
      cmocka_unit_test(mistakes_get_plain_messages),
  };
  return cmocka_run_group_tests(tests, copy_inputs, NULL);
}
