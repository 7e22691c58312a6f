/* Work that is queued: its order, its overlap, and its cycles however the host is timed. */
#include <string.h>

#include "tests/run/stats_file.h"
#include "tests/support/test.h"

#define RUN "timeout 100 heddle run --set gpu.sms=2 "
#define PROGRAM(name) "\"$ROOT/tests/runtime/" name ".cu\""

static void assert_says_ok(Outcome outcome) {
  if (outcome.status || strcmp(outcome.out, "ok\n") != 0)
    fail_msg("status %d\n%s%s", outcome.status, outcome.out, outcome.err);
}

/* reuse3 has DeNovo, whose L1s keep what they write, and one copy engine. */
static const char *const machines[] = {"--engine functional", "--engine model",
                                       "--engine model --gpu reuse3"};

static void work_goes_in_cudas_order(void **state) {
  for (size_t i = 0; i < COUNT_OF(machines); i++)
    assert_says_ok(
        shell(RUN "--compiler %s %s " PROGRAM("order"), compiler_of(state), machines[i]));
}

static void each_thread_may_have_its_own_default_stream(void **state) {
  assert_says_ok(shell("heddle cc --compiler %s --default-stream per-thread " PROGRAM(
                           "order") " -o own && " RUN "--engine functional ./own",
                       compiler_of(state)));
}

static void graphs_pools_and_cooperative_launches_work(void **state) {
  for (size_t i = 0; i < COUNT_OF(machines); i++)
    assert_says_ok(
        shell(RUN "--compiler %s %s " PROGRAM("graphs"), compiler_of(state), machines[i]));
}

static void kernels_launch_kernels(void **state) {
  assert_status(
      shell("heddle cc --compiler %s -rdc=true " PROGRAM("nested") " -o nested -lcudadevrt",
            compiler_of(state)),
      0);
  for (size_t i = 0; i < COUNT_OF(machines); i++)
    assert_says_ok(shell(RUN "%s ./nested", machines[i]));
  assert_says_ok(shell(RUN "--opt trace --engine model --stats s.json ./nested"));
  json_t *stats = stats_load("s.json");
  assert_int_equal(stats_number(stats, "kernels.0.launch"), 1);
  assert_int_equal(stats_number(stats, "kernels.1.parent"), 1);
}

static void other_engines_and_passes_take_several_kernels(void **state) {
  (void)state;
  assert_says_ok(shell(RUN "--engine lockstep " PROGRAM("order")));
  assert_says_ok(shell(RUN "--engine systemc " PROGRAM("order")));
  assert_says_ok(shell(RUN "--engine model --opt trace " PROGRAM("order")));
  assert_says_ok(shell(RUN "--engine model --kernels 4-12 " PROGRAM("order")));
}

static Outcome run_waits(const char *engine, const char *how, int number) {
  return shell(RUN "--engine %s --stats s.json " PROGRAM("waits") " %s %d", engine, how, number);
}

static json_t *stats_of(const char *engine, const char *how, int number) {
  assert_says_ok(run_waits(engine, how, number));
  return stats_load("s.json");
}

static void sleeps_change_no_cycle(void **state) {
  (void)state;
  static const struct {
    const char *how;
    bool spins;
  } ways[] = {{"threads", false},     {"polls", false},        {"host_sets", false},
              {"thread_sets", false}, {"host_blocks", false},  {"host_spins", true},
              {"host_answers", true}, {"thread_answers", true}};
  int seed = (int)(test_seed(1) % 1000) + 1;
  for (size_t i = 0; i < COUNT_OF(ways); i++) {
    json_t *prompt = stats_of("model", ways[i].how, 0);
    assert_int_equal(stats_number(prompt, "host.runs_ahead") > 0, ways[i].spins);
    for (int n = 0; n < (ways[i].spins ? 1 : 3); n++)
      if (!json_equal(stats_at(prompt, "kernels"),
                      stats_at(stats_of("model", ways[i].how, seed + n), "kernels")))
        fail_msg("%s has other kernels with seed %d", ways[i].how, seed + n);
    stats_of("functional", ways[i].how, seed);
  }
}

static void a_thread_that_only_sleeps_is_waited_for_once(void **state) {
  (void)state;
  assert_int_equal(stats_number(stats_of("functional", "bystander", 0), "host.runs_ahead"), 1);
}

static void kernels_overlap_in_two_streams_and_not_in_one(void **state) {
  (void)state;
  json_t *apart = stats_of("model", "apart", 0), *in_line = stats_of("model", "in_line", 0);
  json_int_t one = stats_number(in_line, "kernels.0.cycles");
  assert_int_equal(stats_number(in_line, "kernels.0.end"), one);
  assert_int_equal(stats_number(in_line, "kernels.1.ready"), one);
  assert_int_equal(stats_number(in_line, "kernels.1.queued"), 0);
  assert_int_equal(stats_number(in_line, "streams.most_kernels"), 1);
  assert_int_equal(
      stats_number(apart, "kernels.0.stream") + stats_number(apart, "kernels.1.stream"), 3);
  assert_in_range(stats_number(apart, "kernels.1.end"), one * 9 / 10, one * 11 / 10);
  assert_int_equal(stats_number(apart, "total.cycles"), stats_number(apart, "kernels.2.end"));
}

static void an_urgent_kernel_and_a_copy_pass_a_long_kernel(void **state) {
  (void)state;
  json_t *stats = stats_of("model", "urgent", 0);
  assert_int_equal(stats_number(stats, "kernels.0.launch"), 2);
  assert_int_equal(stats_number(stats, "kernels.0.priority"), -1);
  assert_true(stats_number(stats, "kernels.0.end") < stats_number(stats, "kernels.1.end") * 2 / 3);
  assert_string_equal(stats_text(stats, "copies.0.kind"), "to_device");
  assert_int_equal(stats_number(stats, "copies.0.start"), 0);
  assert_int_equal(stats_number(stats, "copies.0.end"),
                   1500 + 6183); /* 64 KB at 12 GB/s and 1,132 MHz */
  assert_int_equal(stats_number(stats, "streams.elapsed_cycles"),
                   stats_number(stats, "total.cycles"));
}

static void the_order_of_threads_launches_is_not_in_the_digest(void **state) {
  (void)state;
  const char *usual = stats_text(stats_of("model", "threads", 0), "launch_digest");
  assert_string_equal(stats_text(stats_of("functional", "threads", 0), "launch_digest"), usual);
}

static void the_summary_tells_of_a_dispatcher_that_takes_one_kernel(void **state) {
  (void)state;
  Outcome outcome = run_waits("lockstep --rtl \"$ROOT/tests/stored/v1/dealer.v\"", "apart", 0);
  assert_says_ok(outcome);
  assert_contains(outcome.err, "one kernel at a time; 1 waited");
}

static void a_true_deadlock_is_explained(void **state) {
  (void)state;
  for (int is_timed = 0; is_timed < 2; is_timed++) {
    Outcome outcome = run_waits(is_timed ? "model" : "functional", "stuck", 0);
    assert_status(outcome, 124);
    assert_contains(outcome.err, "kernel await_flag");
  }
  Outcome outcome = run_waits("functional", "blocked", 0);
  assert_status(outcome, 124);
  assert_contains(outcome.err, "host function is blocked");
}

static void a_program_ends_with_its_last_thread(void **state) {
  (void)state;
  assert_int_equal(stats_number(stats_of("functional", "main_ends", 0), "host.runs_ahead"), 0);
}

static void launches_that_never_ran_are_not_passed_over(void **state) {
  (void)state;
  assert_contains(run_waits("model", "flees", 0).err, "ended in the middle of a launch");
}

static void memory_does_not_grow_with_the_launches(void **state) {
  (void)state;
  json_int_t bytes[2];
  for (int i = 0; i < 2; i++) {
    assert_says_ok(shell(
        RUN "--engine functional --stats s.json --launch-entries 1 " PROGRAM("waits") " many %d",
        i ? 100000 : 10000));
    bytes[i] = stats_number(stats_load("s.json"), "host.peak_rss_bytes");
  }
  assert_true(bytes[1] < bytes[0] + (1 << 20));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WITH_BOTH_COMPILERS(work_goes_in_cudas_order),
      WITH_BOTH_COMPILERS(each_thread_may_have_its_own_default_stream),
      WITH_BOTH_COMPILERS(graphs_pools_and_cooperative_launches_work),
      WITH_BOTH_COMPILERS(kernels_launch_kernels),
      cmocka_unit_test(other_engines_and_passes_take_several_kernels),
      cmocka_unit_test(sleeps_change_no_cycle),
      cmocka_unit_test(a_thread_that_only_sleeps_is_waited_for_once),
      cmocka_unit_test(kernels_overlap_in_two_streams_and_not_in_one),
      cmocka_unit_test(an_urgent_kernel_and_a_copy_pass_a_long_kernel),
      cmocka_unit_test(the_order_of_threads_launches_is_not_in_the_digest),
      cmocka_unit_test(the_summary_tells_of_a_dispatcher_that_takes_one_kernel),
      cmocka_unit_test(a_true_deadlock_is_explained),
      cmocka_unit_test(a_program_ends_with_its_last_thread),
      cmocka_unit_test(launches_that_never_ran_are_not_passed_over),
      cmocka_unit_test(memory_does_not_grow_with_the_launches),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
