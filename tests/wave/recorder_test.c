/* The record of a unit's inputs. */
#include "tb/cosim/replay/recorder.h"

#include "tests/support/test.h"

enum { BYTES = 256 << 10, LANDMARK_PERIOD = 1000 };

/* Steps have gaps between them, and inputs that tell their cycle. */
static Recorder recorded(uint64_t steps) {
  Recorder recorder;
  static const Signals ready = {
      .list = {{"ready", .offset = offsetof(WarpIn, ready), .size = 8, .bits = 64, .count = 1}}};
  static InputLayout only_ready;
  inputs_lay_out(&only_ready, &ready);
  recorder_start(&recorder, &only_ready, BYTES);
  static PortIn in;
  for (uint64_t i = 0; i < steps; i++) {
    in.warp.ready = 3 * i;
    recorder_add(&recorder, 3 * i, &in, i % LANDMARK_PERIOD == 0);
  }
  return recorder;
}

/* Each step follows the one before, or is a landmark. Returns how many there are. */
static uint64_t check_and_free(Trace trace, uint64_t steps) {
  TraceReader reader = {.trace = &trace};
  for (uint64_t before = 0; trace_next(&reader); before = reader.step.cycle) {
    assert_int_equal(reader.step.in.warp.ready, reader.step.cycle);
    if (reader.count == 1 || reader.step.cycle == before + 3) continue;
    assert_int_equal(before / 3 % LANDMARK_PERIOD, 0);
    assert_in_range(reader.step.cycle - before, 3, 3 * LANDMARK_PERIOD);
  }
  assert_int_equal(reader.step.cycle, 3 * (steps - 1));
  trace_free(&trace);
  return reader.count;
}

static void a_short_run_is_kept_whole(void **state) {
  (void)state;
  Recorder recorder = recorded(10000);
  assert_true(recorder_is_whole(&recorder));
  assert_int_equal(check_and_free(recorder_trace(&recorder, true), 10000), 10000);
  recorder_free(&recorder);
}

static void a_long_run_keeps_its_end_and_its_landmarks(void **state) {
  (void)state;
  enum { STEPS = 500000 };
  Recorder recorder = recorded(STEPS);
  assert_false(recorder_is_whole(&recorder));
  uint64_t latest = check_and_free(recorder_trace(&recorder, false), STEPS);
  assert_in_range(latest, 10000, BYTES / 16);
  assert_int_equal(check_and_free(recorder_trace(&recorder, true), STEPS) - latest,
                   (STEPS - latest + LANDMARK_PERIOD - 1) / LANDMARK_PERIOD);
  assert_false(recorder_would_be_whole(&recorder, (size_t)8 * STEPS));
  assert_true(recorder_would_be_whole(&recorder, (size_t)32 * STEPS));
  recorder_free(&recorder);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_short_run_is_kept_whole),
      cmocka_unit_test(a_long_run_keeps_its_end_and_its_landmarks),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
