/* A sweep's repeats, and the intervals, ties and winners that come of them. */
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "sw/sweep/standings.h"
#include "tests/support/test.h"

#define SMALL "[options]\ngpu = gtx480\ngpu.sms = 2\n"

static int write_program(void **state) {
  (void)state;
  return shell("heddle cc \"$ROOT/sw/workloads/jacobi.cu\" -o jacobi").status;
}

/* The program notes how each start was asked for, in a file of its own. */
static Outcome sweep(const char *script, const char *options) {
  scratch_write("p.sh", xasprintf("#!/bin/sh\n"
                                  "printf %%s \"$HEDDLE_RUN\" | tr '\\037' '\\n' | grep -E "
                                  "'^(engine|threads|set=noise)' | xargs >starts/$(date +%%s%%N)\n"
                                  "%s\nexec ./jacobi 64 1\n",
                                  script));
  return shell("chmod +x p.sh; rm -rf starts; mkdir starts; heddle sweep s.ini -o out %s", options);
}

static const char *starts(void) { return shell("cat starts/*").out; }

static Results read_results(const char *folder) {
  Results results;
  Error error = {0};
  assert_ok(results_read(&results, folder, &error), &error);
  return results;
}

static const char *first_run_s(const char *column) {
  Results results = read_results(scratch_path("out"));
  return results_text(&results, 0, 0, column);
}

static double normal(Random *random) {
  double sum = -6;
  for (int i = 0; i < 12; i++) sum += random_below(random, 1 << 20) / (double)(1 << 20);
  return sum;
}

static void an_interval_holds_nineteen_in_twenty(void **state) {
  (void)state;
  enum { TRIALS = 20000 };
  Random random = {test_seed(1)};
  static const size_t counts[] = {2, 5, 11, 40};
  for (size_t i = 0; i < COUNT_OF(counts); i++) {
    unsigned inside = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      double values[MAX_REPEATS];
      for (size_t j = 0; j <= counts[i]; j++) values[j] = exp(0.1 * normal(&random));
      Figure figure = figure_of(values, counts[i]);
      Interval interval = figure_interval(&figure);
      inside += interval.low <= values[counts[i]] && values[counts[i]] <= interval.high;
    }
    assert_in_range(inside, 0.94 * TRIALS, 0.96 * TRIALS);
  }
}

static const char *printed(const char *rows) {
  scratch_write("results.csv", rows);
  Results results = read_results(scratch_folder());
  Standings standings = standings_of(&results);
  FILE *stream = fopen(scratch_path("printed"), "we");
  standings_print(&standings, stream);
  fclose(stream);
  return shell("tr -s ' ' <printed").out;
}

#define HEADER "program,variant,status,cycles,repeat_cycles,ideal,estimate,sampling_error\n"
#define BASE HEADER "a,base,0,1000,1100 900,,,\n"

static void a_winner_must_beat_every_rival_by_more_than_noise(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {BASE "a,even,0,980,1078 882,,,\n", "1.020 ±0.002 \nwinner: even\n"},
      {BASE "a,lucky,0,900,1110 890,,,\n", "=\nno winner: base and lucky tie\n"},
      {BASE "a,x,0,500,550 450,,,\na,y,0,499,552 449,,,\n", "no winner: x and y tie\n"},
      {BASE "a,x,0,2000,2200 1800,,,\na,dream,0,100,110 90,fetch,,\n",
       "winner: base\n\nideal bounds over base dream\na 10.000"},
      {BASE "a,x,0,500,550 450,,,\na,dream,0,1,1 1,fetch,,\nb,base,0,9,9 9,,,\nb,x,0,18,18 18,,,\n"
            "b,dream,125,,,fetch,,\n",
       "base and x tie"},
      {"program,x,bound,status,cycles,repeat_cycles,ideal\na,p,,0,9,9,fetch\na,q,,0,18,18,fetch\n"
       "a,p,same,0,9,9,fetch\n",
       "winner: p\n"},
      {HEADER "a,base,0,9,,,1,0.01\na,x,0,5,,,1,0.01\n", "no winner: without repeats"},
      {BASE "a,sampled,0,980,1078 882,,1,0.03\n", "~1.020 ±0.031=\nno winner"},
      {"program,variant,status,cycles,cycles_low,cycles_high\na,base,0,100,97,103\n"
       "a,x,0,98,96,100\n",
       "base and x tie"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) assert_contains(printed(cases[i][0]), cases[i][1]);
}

static void repeats_are_single_runs_on_the_model_and_resume(void **state) {
  (void)state;
  scratch_write("s.ini", "[programs]\na = p.sh\n" SMALL);
  assert_status(sweep("", "-j 1 --repeats 2"), 0);
  assert_string_equal(starts(), "threads=1\nengine=model set=noise.seed=1 threads=1\n");
  assert_status(sweep("", "-j 1"), 0);
  assert_string_equal(shell("cat starts/* | tr -dc 2-9").out, "234");
  assert_contains(sweep("", "-j 2").err, "1 done before");

  const char *single =
      shell(
          "heddle run --gpu gtx480 --set gpu.sms=2 --set noise.seed=4 --stats "
          "one.json ./jacobi 64 1 >/dev/null; sed -n "
          "'s/.*\"total\": {\"cycles\": \\([0-9]*\\).*/\\1/p' one.json | tr -d '\\n'")
          .out;
  assert_string_equal(strrchr(first_run_s("repeat_cycles"), ' ') + 1, single);
  assert_in_range(atol(first_run_s("cycles")), atol(first_run_s("cycles_low")) + 1,
                  atol(first_run_s("cycles_high")) - 1);
  assert_string_equal(shell("ls out | wc -l; ls out/logs | wc -l").out, "3\n4\n");
}

static void a_user_s_verilog_is_repeated_where_it_has_no_reference(void **state) {
  (void)state;
  scratch_write("s.ini", "[programs]\na = p.sh\n[options]\nrtl = mine.v\n");
  assert_status(shell("heddle new mine"), 0);
  assert_status(sweep("", "--repeats 2"), 0);
  assert_contains(starts(), "engine=model");
  const char *cycles = first_run_s("repeat_cycles");
  assert_status(shell("rm mine.c"), 0);
  assert_status(sweep("", "--repeats 2"), 0);
  assert_contains(starts(), "engine=rtl");
  assert_string_equal(first_run_s("repeat_cycles"), cycles);
}

static void a_run_that_builds_on_a_file_is_repeated_only_on_request(void **state) {
  (void)state;
  scratch_write("s.ini", "[programs]\na = p.sh\n" SMALL "engine = model\n");
  static const char *const scripts[] = {"echo 1 >>count", "n=$(cat count); echo $n 1 >count"};
  for (size_t i = 0; i < COUNT_OF(scripts); i++) {
    scratch_write("count", "");
    assert_contains(sweep(scripts[i], "").out,
                    "not repeated with baseline: each run adds to count");
    assert_string_equal(shell("xargs <count").out, "1\n");
    assert_string_equal(first_run_s("cycles_low"), "");
  }
  assert_status(sweep(scripts[1], "--repeats 3"), 0);
  assert_string_equal(shell("xargs <count").out, "1 1 1\n");
}

static void what_a_run_left_behind_is_not_taken_for_noise(void **state) {
  (void)state;
  scratch_write("s.ini", "[programs]\na = p.sh\n" SMALL "engine = model\n");
  static const char *const cases[][2] = {{"[ -e flag ] || ./jacobi; : >flag", "ran other launches"},
                                         {"mkdir made || exit", "a repeat failed"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_status(sweep(cases[i][0], ""), 0);
    assert_contains(first_run_s("not_repeated"), cases[i][1]);
    assert_string_equal(first_run_s("repeat_cycles"), "");
  }
}

static void a_failed_repeat_fails_its_run(void **state) {
  (void)state;
  scratch_write("s.ini", "[programs]\na = p.sh\n" SMALL "engine = model\n");
  const char *script =
      "rm starts/*; case $HEDDLE_RUN in *seed=2*) ./jacobi; echo raced; exit 7; esac";
  assert_status(sweep(script, ""), 125);
  assert_string_equal(first_run_s("status"), "7");
  assert_contains(first_run_s("failure"), "with --set noise.seed=2: ");
  assert_contains(shell("cat out/logs/*.log").out, "raced");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_interval_holds_nineteen_in_twenty),
      cmocka_unit_test(a_winner_must_beat_every_rival_by_more_than_noise),
      cmocka_unit_test(repeats_are_single_runs_on_the_model_and_resume),
      cmocka_unit_test(a_user_s_verilog_is_repeated_where_it_has_no_reference),
      cmocka_unit_test(a_run_that_builds_on_a_file_is_repeated_only_on_request),
      cmocka_unit_test(what_a_run_left_behind_is_not_taken_for_noise),
      cmocka_unit_test(a_failed_repeat_fails_its_run),
  };
  return cmocka_run_group_tests(tests, write_program, NULL);
}
