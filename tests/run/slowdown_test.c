/* What the stats, the timeline and the summary say of kernels that share the GPU. */
#include "tests/run/stats_file.h"
#include "tests/support/test.h"

#define RUN "heddle run --engine model --set gpu.sms=2 --set gpu.launch_cycles=100 "

static float real_at(json_t *stats, const char *path) {
  return (float)json_number_value(stats_at(stats, path));
}

/* A dispatcher that takes one kernel at a time needs the sum of their times alone. */
static void a_kernel_is_compared_with_a_run_alone(void **state) {
  (void)state;
  Outcome run = shell(RUN "--stats s.json duet 4 8 1");
  assert_string_equal(run.out, "ok\n");
  assert_contains(run.err, "times the throughput of one at a time");
  json_t *stats = stats_load("s.json");
  json_int_t first = stats_number(stats, "kernels.0.alone_cycles"),
             second = stats_number(stats, "kernels.1.alone_cycles");
  assert_true(stats_number(stats, "kernels.0.cycles") > first);
  assert_float_equal(real_at(stats, "kernels.0.slowdown"),
                     real_at(stats, "kernels.0.cycles") / (float)first, 1e-4);
  assert_float_equal(real_at(stats, "streams.throughput"),
                     (float)(first + second) / real_at(stats, "total.cycles"), 1e-4);

  assert_status(
      shell(RUN
            "--rtl \"$ROOT/tests/stored/v1/dealer.v\" --engine rtl --stats one.json duet 4 8 1"),
      0);
  json_t *one_by_one = stats_load("one.json");
  assert_int_equal(stats_number(one_by_one, "streams.held_kernels"), 1);
  assert_in_range(stats_number(one_by_one, "total.cycles") + 100, (first + second) * 95 / 100,
                  (first + second) * 105 / 100);
}

static void timing_alone_changes_nothing(void **state) {
  (void)state;
  Outcome plain = shell(RUN "duet 2>&1 | grep -v 'host\\|throughput'");
  assert_string_equal(shell(RUN "--stats s.json duet 2>&1 | grep -v 'host\\|throughput'").out,
                      plain.out);
  assert_status(shell(RUN "--stats s.json jacobi"), 0);
  assert_float_equal(real_at(stats_load("s.json"), "kernels.1.slowdown"), 1, 0);
}

static void urgent_kernels_have_their_wait_and_their_own_track(void **state) {
  (void)state;
  assert_status(shell(RUN "--stats s.json --timeline t.json urgent 48 2 2"), 0);
  json_t *stats = stats_load("s.json");
  json_int_t worst = 0, urgent = 0;
  size_t i;
  json_t *each;
  json_array_foreach(stats_at(stats, "kernels"), i, each) {
    if (!stats_number(each, "priority")) continue;
    urgent++;
    worst = MAX(worst, stats_number(each, "start") - stats_number(each, "ready"));
    assert_true(stats_number(each, "end") < stats_number(stats, "kernels.2.end"));
  }
  assert_int_equal(urgent, 2);
  assert_int_equal(stats_number(stats, "streams.urgent_wait"), worst);
  assert_string_equal(shell("grep -c '\"name\":\"stream [012]\"' t.json").out, "3\n");
  assert_string_equal(shell("grep '\"cat\":\"kernel\"' t.json | grep -c slowdown").out, "3\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_kernel_is_compared_with_a_run_alone),
      cmocka_unit_test(timing_alone_changes_nothing),
      cmocka_unit_test(urgent_kernels_have_their_wait_and_their_own_track),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
