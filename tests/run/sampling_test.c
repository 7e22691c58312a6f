/* heddle run --sample, against the full run. */
#include <string.h>

#include "tests/run/stats_file.h"
#include "tests/support/test.h"

#define RUN "heddle run --engine model --set gpu.sms=2 --set gpu.launch_cycles=100 "
#define PROGRAM " \"$ROOT/tests/run/sampled.cu\" "

enum { LAUNCHES = 300 };

typedef struct {
  json_t *full, *sampled;
  const char *summary;
} Pair;

static void assert_near(double estimate, double truth) {
  if (estimate < 0.97 * truth || estimate > 1.03 * truth)
    fail_msg("%f is not near %f", estimate, truth);
}

static void assert_figure_near(Pair pair, const char *path) {
  assert_near((double)stats_number(pair.sampled, path), (double)stats_number(pair.full, path));
}

static double event_time(Outcome run) {
  return strtod(strstr(run.err, "event:") + strlen("event:"), NULL);
}

static Pair run_both(const char *options, const char *kind) {
  Outcome full = shell(RUN "%s --stats f.json" PROGRAM "%s %d", options, kind, LAUNCHES);
  Outcome sampled =
      shell(RUN "%s --sample --stats s.json" PROGRAM "%s %d", options, kind, LAUNCHES);
  assert_status(sampled, 0);
  assert_string_equal(sampled.out, full.out);
  Pair pair = {stats_load("f.json"), stats_load("s.json"), sampled.err};
  assert_int_equal(stats_number(pair.sampled, "total.thread_instructions"),
                   stats_number(pair.full, "total.thread_instructions"));
  assert_in_range(stats_number(pair.full, "total.cycles"),
                  stats_number(pair.sampled, "sampling.cycles_low"),
                  stats_number(pair.sampled, "sampling.cycles_high"));
  assert_figure_near(pair, "total.cycles");
  assert_figure_near(pair, "total.energy_pj");
  assert_figure_near(pair, "streams.elapsed_cycles");
  assert_near(event_time(sampled), event_time(full));
  return pair;
}

static json_int_t timed(Pair pair) { return stats_number(pair.sampled, "sampling.timed_launches"); }

static void few_launches_are_timed_and_results_are_exact(void **state) {
  (void)state;
  static const char *const kinds[] = {"steady", "spikes", "mapped", "copies", "print", "allocate"};
  for (size_t i = 0; i < COUNT_OF(kinds); i++)
    assert_in_range(timed(run_both("", kinds[i])), 2, LAUNCHES / 15);
}

/* Each launch reads what the one before it wrote, and a small L2 has lost all else. */
static void timed_launches_find_warm_caches(void **state) {
  (void)state;
  assert_figure_near(
      run_both("--set l2.size_kb=48 --set l2.banks=2 --set dram.refi=1000000", "pieces"),
      "total.l2_hits");
  Pair pair = run_both("--coherence denovo --block-sched reset", "steady");
  assert_true(stats_number(pair.sampled, "total.l1_reuse_hits") >
              stats_number(pair.full, "total.l1_reuse_hits") * 9 / 10);
  assert_in_range(timed(pair), 2, LAUNCHES / 5);
}

static void kernels_that_overlap_or_read_the_clock_are_timed(void **state) {
  (void)state;
  Pair pair = run_both("", "overlap");
  assert_int_equal(timed(pair), LAUNCHES);
  assert_contains(pair.summary, "300 were timed because they ran beside other kernels");
  pair = run_both("", "clock");
  assert_true(json_is_false(stats_at(pair.sampled, "sampling.estimate")));
  assert_int_equal(stats_number(pair.sampled, "total.cycles"),
                   stats_number(pair.full, "total.cycles"));
}

static void an_estimate_is_marked_everywhere(void **state) {
  (void)state;
  Outcome run = shell(RUN "--sample --stats s.json --timeline t.json --launch-entries 50" PROGRAM
                          "steady 100");
  assert_contains(run.err, "an estimate, by sampling");
  assert_contains(run.err, "at 95% confidence");
  json_t *stats = stats_load("s.json");
  assert_true(json_is_true(stats_at(stats, "sampling.estimate")));
  json_t *sum =
      json_array_get(stats_at(stats, "kernels"), json_array_size(stats_at(stats, "kernels")) - 1);
  assert_true(json_is_true(stats_at(sum, "estimated")) && json_is_false(stats_at(sum, "timed")));
  assert_contains(shell("head -1 t.json").out, "\"estimate\":true");
  assert_int_equal(strtol(shell("grep -c 'stir (estimated)' t.json").out, NULL, 10),
                   stats_number(stats, "sampling.estimated_launches"));
}

static void threads_change_nothing(void **state) {
  (void)state;
  for (int threads = 1; threads <= 3; threads += 2)
    assert_status(shell("heddle run --engine model --set gpu.sms=4 --sample --threads %d --stats "
                        "s.json jacobi 128 40 && grep -v '\"host\"' s.json >%d",
                        threads, threads),
                  0);
  assert_status(shell("cmp 1 3"), 0);
}

static void failures_are_as_in_a_full_run(void **state) {
  (void)state;
  Outcome run = shell(RUN "--sample --stats s.json" PROGRAM "fault 100");
  assert_contains(run.err, "illegal 4-byte load");
  assert_int_equal(stats_number(stats_load("s.json"), "total.failed_launches"), 2);
  assert_status(shell(RUN "--sample --max-cycles 50000" PROGRAM "steady 200"), 124);
  assert_status(shell("heddle run --engine functional --sample jacobi"), 125);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(few_launches_are_timed_and_results_are_exact),
      cmocka_unit_test(timed_launches_find_warm_caches),
      cmocka_unit_test(kernels_that_overlap_or_read_the_clock_are_timed),
      cmocka_unit_test(an_estimate_is_marked_everywhere),
      cmocka_unit_test(threads_change_nothing),
      cmocka_unit_test(failures_are_as_in_a_full_run)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
