/* A run of several processes is one run. */
#include <string.h>

#include "tests/run/stats_file.h"
#include "tests/support/test.h"

#define RUN "heddle run --engine model --stats s.json "

/* Each program launches once before and once after the other's first launch. */
#define AT_ONCE \
  "sh -c 'rm -f a b; mkfifo a b; ./processes meet <>a 1<>b & ./processes meet <>b 1<>a; wait'"

static int build_programs(void **state) {
  (void)state;
  return shell(
             "for p in launches processes; do heddle cc \"$ROOT/tests/run/$p.cu\" -o $p || exit; "
             "done")
      .status;
}

static void launches_are_numbered_through_a_script(void **state) {
  (void)state;
  assert_status(shell(RUN "--kernels 2-3 sh -c './launches 2; ./launches 2'"), 0);
  json_t *kernels = stats_at(stats_load("s.json"), "kernels");
  for (size_t i = 0; i < 4; i++)
    assert_int_equal(stats_number(json_array_get(kernels, i), "cycles") > 0, i == 1 || i == 2);
}

static void a_script_has_one_clock(void **state) {
  (void)state;
  assert_status(shell(RUN "launches 2"), 0);
  json_t *alone = stats_load("s.json");
  json_int_t cycles = stats_number(alone, "total.cycles");
  assert_status(shell(RUN "--detail 6 --timeline t.json sh -c './launches 2; exec ./launches 2'"),
                0);
  json_t *both = stats_load("s.json");
  assert_true(json_equal(stats_at(both, "kernels.2"), stats_at(alone, "kernels.0")));
  assert_true(json_equal(stats_at(both, "kernels.3"), stats_at(alone, "kernels.1")));
  assert_int_equal(json_array_size(stats_at(both, "detail.blocks")), 6);
  assert_int_equal(stats_number(both, "detail.blocks.4.0"), 2);
  assert_int_equal(stats_number(both, "detail.blocks.4.4"),
                   cycles + stats_number(alone, "detail.blocks.0.4"));
  char *third = xasprintf("\"ts\":%lld,\"dur\":%lld,\"args\":{\"launch\":3,", cycles,
                          stats_number(alone, "kernels.0.cycles"));
  assert_contains(scratch_read("t.json"), third);
  free(third);

  assert_status(
      shell(RUN "--max-cycles %lld sh -c './launches 2; ./launches 2; ./launches 2'", cycles + 100),
      124);
  both = stats_load("s.json");
  assert_int_equal(stats_number(both, "total.cycles"), cycles + 100);
  assert_int_equal(stats_number(both, "launches"), 3);
  assert_status(shell("heddle run --gpu gtx480 --engine functional --max-cycles 100 "
                      "sh -c 'for i in 1 2 3 4 5 6 7 8; do ./launches 100; done'"),
                124);
}

static void a_script_has_one_waveform(void **state) {
  (void)state;
  for (int launch = 3; launch <= 4; launch++) {
    Outcome outcome = shell(
        "heddle run --wave w.fst --wave-kernels %d sh -c './launches 2; ./launches 1'", launch);
    assert_status(outcome, 0);
    assert_int_equal(strstr(outcome.err, "the waveform is empty") != NULL, launch == 4);
  }
}

static void a_script_has_one_profile(void **state) {
  (void)state;
  static const char *const passes[] = {"none", "trace"};
  for (size_t i = 0; i < COUNT_OF(passes); i++) {
    assert_status(
        shell(RUN "--opt %s --profile p.json sh -c './processes; ./launches 1'", passes[i]), 0);
    assert_contains(scratch_read("p.json"), "bump");
    assert_contains(scratch_read("p.json"), "mark");
    assert_contains(scratch_read("p.json"), "\"blocks\": 3");
  }
}

static void a_program_may_do_as_it_likes_with_its_process(void **state) {
  (void)state;
  static const struct {
    const char *how, *grids;
  } cases[] = {
      {"close", "13"}, {"fork", "13"}, {"helper", "13"}, {"exec", "113"}, {"system", "1133"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_status(
        shell("touch busy; " RUN "--timeline t.json --profile p.json --opt list processes %s; "
              "s=$?; rm busy; exit $s",
              cases[i].how),
        0);
    json_t *stats = stats_load("s.json"), *kernels = stats_at(stats, "kernels");
    size_t count = strlen(cases[i].grids);
    assert_int_equal(json_array_size(kernels), count);
    for (size_t n = 0; n < count; n++)
      assert_int_equal(stats_number(json_array_get(kernels, n), "grid.0"), cases[i].grids[n] - '0');
    json_t *blocks = stats_at(stats, "detail.blocks");
    assert_true(stats_number(json_array_get(blocks, json_array_size(blocks) - 1), "4") >=
                stats_number(stats, "total.cycles") -
                    stats_number(json_array_get(kernels, count - 1), "cycles"));
  }
}

static void a_program_in_the_background_is_waited_for(void **state) {
  (void)state;
  assert_status(
      shell(RUN "sh -c 'rm -f a; mkfifo a; (sleep 0.3; echo) | ./processes meet >a & read x <a'"),
      0);
  assert_int_equal(stats_number(stats_load("s.json"), "launches"), 2);
}

static void programs_at_once_add_up_in_a_fixed_order(void **state) {
  (void)state;
  assert_status(shell(RUN "sh -c './processes; ./processes'"), 0);
  json_t *in_turn = stats_load("s.json");
  assert_true(json_is_false(stats_at(in_turn, "concurrent")));
  assert_status(shell(RUN AT_ONCE), 0);
  json_t *stats = stats_load("s.json");
  assert_true(json_is_true(stats_at(stats, "concurrent")));
  assert_true(json_equal(stats_at(stats, "kernels"), stats_at(in_turn, "kernels")));
  assert_string_equal(stats_text(stats, "launch_digest"), stats_text(in_turn, "launch_digest"));
  assert_int_equal(json_array_size(stats_at(stats, "detail.blocks")), 0);
  assert_status(shell(RUN "--launch-entries 1 " AT_ONCE), 0);
  assert_int_equal(stats_number(stats_load("s.json"), "kernels.0.launches"), 4);
}

static void options_that_need_an_order_refuse_programs_at_once(void **state) {
  (void)state;
  static const char *const options[][2] = {
      {"--kernels", "1"}, {"--max-cycles", "99999"}, {"--timeline", "t.json"}, {"--detail", "9"}};
  for (size_t i = 0; i < COUNT_OF(options); i++) {
    /* The second starts after the first has launched, and ends before it launches again. */
    Outcome outcome = shell(RUN
                            "%s %s sh -c 'rm -f a; mkfifo a; "
                            "./processes meet <a | { read x; ./processes; echo; } >a'",
                            options[i][0], options[i][1]);
    assert_status(outcome, STATUS_UNABLE);
    assert_contains(stats_text(stats_load("s.json"), "failure"), options[i][0]);
    assert_contains(outcome.err, "two programs are launching at once");
  }
}

static void a_script_cannot_hide_a_program_s_death(void **state) {
  (void)state;
  Outcome outcome = shell(RUN "sh -c './processes abort | cat; ./processes'");
  assert_status(outcome, 0);
  assert_contains(outcome.err, "one of the programs was ended by signal 6");
  assert_contains(stats_text(stats_load("s.json"), "failure"), "signal 6");
  assert_status(shell(RUN "sh -c './processes killed; ./processes'"), 0);
  assert_contains(stats_text(stats_load("s.json"), "failure"), "in the middle of a launch");
}

static void a_run_inside_a_run_joins_it(void **state) {
  (void)state;
  assert_status(shell(RUN "sh -c './launches 1; heddle run launches 2'"), 0);
  assert_int_equal(stats_number(stats_load("s.json"), "launches"), 3);
  assert_status(shell(RUN "sh -c 'heddle run --warp-sched lrr launches 2; true'"), STATUS_UNABLE);
  assert_contains(stats_text(stats_load("s.json"), "failure"),
                  "--warp-sched is given to a heddle run inside");
}

static void an_executable_is_not_passed_off_as_another_compiler_s(void **state) {
  (void)state;
  assert_contains(shell(RUN "--compiler nvcc launches 1").err, "was built by clang");
  assert_string_equal(stats_text(stats_load("s.json"), "failure_kind"), "compiler");
}

static void a_script_saved_with_crlf_is_explained(void **state) {
  (void)state;
  scratch_write("dos.sh", "#!/bin/sh\r\n./launches 1\r\n");
  assert_contains(shell("chmod +x dos.sh; " RUN "./dos.sh").err, "CRLF");
}

static void the_gpu_file_is_read_once(void **state) {
  (void)state;
  assert_status(shell("cp \"$ROOT/sw/gpus/reuse3.ini\" own.ini; " RUN "--gpu reuse3 launches 1"),
                0);
  json_int_t cycles = stats_number(stats_load("s.json"), "total.cycles");
  assert_status(shell(RUN "--gpu own.ini sh -c 'echo [edited] >own.ini; ./launches 1'"), 0);
  assert_int_equal(stats_number(stats_load("s.json"), "total.cycles"), cycles);
}

static void a_program_with_an_environment_of_its_own_is_in_the_run(void **state) {
  (void)state;
  assert_status(shell(RUN "sh -c './launches 1; env -i ./launches 2; true'"), 0);
  assert_int_equal(stats_number(stats_load("s.json"), "launches"), 3);
}

/* It comes while a program in the background is between its two launches. */
static void a_hang_up_that_was_ignored_ends_nothing(void **state) {
  (void)state;
  scratch_write("hang.sh",
                "rm -f a; mkfifo a; run=$PPID\n"
                "(sleep 0.2; kill -HUP $run; sleep 0.2; echo) | ./processes meet >a & read x <a\n");
  assert_status(shell("nohup " RUN "sh hang.sh"), 0);
  assert_int_equal(stats_number(stats_load("s.json"), "launches"), 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_hang_up_that_was_ignored_ends_nothing),
      cmocka_unit_test(launches_are_numbered_through_a_script),
      cmocka_unit_test(a_script_has_one_clock),
      cmocka_unit_test(a_script_has_one_waveform),
      cmocka_unit_test(a_script_has_one_profile),
      cmocka_unit_test(a_program_may_do_as_it_likes_with_its_process),
      cmocka_unit_test(a_program_in_the_background_is_waited_for),
      cmocka_unit_test(programs_at_once_add_up_in_a_fixed_order),
      cmocka_unit_test(a_script_cannot_hide_a_program_s_death),
      cmocka_unit_test(a_run_inside_a_run_joins_it),
      cmocka_unit_test(an_executable_is_not_passed_off_as_another_compiler_s),
      cmocka_unit_test(a_script_saved_with_crlf_is_explained),
      cmocka_unit_test(the_gpu_file_is_read_once),
      cmocka_unit_test(a_program_with_an_environment_of_its_own_is_in_the_run),
      cmocka_unit_test(options_that_need_an_order_refuse_programs_at_once),
  };
  return cmocka_run_group_tests(tests, build_programs, NULL);
}
