/* Traces, shrinking and replay files. */
#include "tb/cosim/replay/replay.h"

#include <string.h>

#include "tb/cosim/replay/shrink.h"
#include "tb/stimulus/sizes.h"
#include "tests/support/test.h"
#include "tests/tb/faulty.h"

/* One episode of a bench: its first directed scenario. */
static void record_first_episode(void *context, const SchedulerUnit *unit, const Step *step) {
  Trace *trace = context;
  if (step->cycle == trace->steps)
    trace_add(trace, &unit->port->layout, step->cycle, step->reset, &step->in);
}

static Replay recorded_replay(PortKind kind) {
  GpuConfig config = config_default();
  PortParams usual = port_params(&config, kind);
  Replay replay = {params_at_size(&usual, SIZE_LARGEST), .has_policy = true, .seed = 77};
  Dut dut;
  Error error = {0};
  assert_ok(dut_built_in(&dut, &replay.params, &error), &error);
  Bench bench = {.unit.dut = &dut,
                 .seed = test_seed(1),
                 .cycles = 20000,
                 .watcher = {record_first_episode, &replay.trace}};
  assert_true(bench_run(&bench, &(BenchTally){0}));
  dut_free(&dut);
  return replay;
}

static void assert_same_steps(const Port *port, const Trace *a, const Trace *b) {
  assert_int_equal(a->steps, b->steps);
  for (TraceReader x = {.trace = a}, y = {.trace = b}; trace_next(&x) && trace_next(&y);) {
    assert_int_equal(x.step.cycle, y.step.cycle);
    assert_int_equal(x.step.reset, y.step.reset);
    assert_null(signals_differ(&port->inputs, &x.step.in, &y.step.in));
  }
}

static void a_replay_reads_back_as_written(void **state) {
  (void)state;
  for (PortKind kind = 0; kind < PORT_KINDS; kind++) {
    Replay written = recorded_replay(kind), read;
    written.rtl_file = xstrdup("/a b ; 100% #1/it's\n.v ");
    Error error = {0};
    assert_ok(replay_write(&written, scratch_path("a.replay"), &error), &error);
    assert_ok(replay_read(&read, scratch_path("a.replay"), &error), &error);
    Port port = port_describe(&written.params);
    assert_true(written.trace.steps > 500);
    assert_same_steps(&port, &written.trace, &read.trace);
    assert_string_equal(read.rtl_file, written.rtl_file);
    assert_int_equal(read.seed, 77);
    for (const Parameter *p = port_parameters(kind); p->name; p++)
      assert_int_equal(parameter_get(p, &read.params), parameter_get(p, &written.params));
    replay_free(&written);
    replay_free(&read);
  }
}

#define HEADER "[replay]\nversion = 1\nport = warp\npolicy = gto\ncycles = 4\n"

static void levels_hold_and_events_last_one_cycle(void **state) {
  (void)state;
  const char *saved_on_windows =
      "\xef\xbb\xbf[Replay]\r\nVersion = 1\r\nPort = WARP\r\n\r\npolicy = GTO\r\ncycles = 4\r\n"
      "[cycles]\r\n1 = LAUNCH launch_warp=3\tready=0X1f pc[2]=9\r\n3 = reset\r\n";
  Replay replay;
  Error error = {0};
  assert_ok(replay_read(&replay, scratch_write("b.replay", saved_on_windows), &error), &error);
  TraceReader reader = {.trace = &replay.trace};
  for (unsigned cycle = 0; cycle < 4; cycle++) {
    assert_true(trace_next(&reader));
    assert_int_equal(reader.step.in.warp.launch, cycle == 1);
    assert_int_equal(reader.step.in.warp.ready, cycle ? 31 : 0);
    assert_int_equal(reader.step.in.warp.pc[2], cycle ? 9 : 0);
    assert_int_equal(reader.step.reset, cycle == 3);
  }
  assert_false(trace_next(&reader));
  replay_free(&replay);
}

static void a_bad_replay_is_refused_with_its_place(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"", "has no cycles"},
      {"[gpu]\nsms = 4\n", ":2: this is not a replay"},
      {"[replay]\nversion = 2\n", ":2: the replay has version 2"},
      {"[replay]\nversion = 1\nport = wrap\n", "did you mean 'warp'"},
      {HEADER "[parameters]\nwarps = 65\n", ":7: warps"},
      {HEADER "[cycles]\n0 = redy=1\n", ":7: unknown input 'redy'; did you mean 'ready'"},
      {HEADER "[cycles]\n0 = sp_free=8\n", "3 bits, not '8'"},
      {HEADER "[cycles]\n0 = ready\n", "48 bits, not ''"},
      {HEADER "[cycles]\n0 = pc[48]=1\n", "element"},
      {HEADER "[cycles]\n2 =\n1 =\n", ":8: the next cycle"},
      {HEADER "[cycles]\n3 =\n4 =\n", "past the 4 cycles"},
      {HEADER "[cycles]\n1 = launch\n", "is cut short"},
      {HEADER "[cycles]\n1 =\n[parameters]\nwarps = 1\n", "must be the last section"},
      {"[replay]\nversion = 1\nport = warp\ncycles = 99999999999\n", ":4: cycles"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Replay replay;
    Error error = {0};
    assert_false(replay_read(&replay, scratch_write("c.replay", cases[i][0]), &error));
    assert_contains(error.message, cases[i][1]);
    error_clear(&error);
    replay_free(&replay);
  }
}

static void forget_warp_12(const PortIn *in, PortOut *out) {
  (void)in;
  out->warp.released &= ~warp_bit(12);
}

static void keep_last_episode(void *trace, const SchedulerUnit *unit, const Step *step) {
  if (!step->cycle) trace_free(trace);
  watcher_into_trace(trace).see(trace, unit, step);
}

/* The least that releases a barrier is a launch and an arrival for each warp, and one more cycle.
 * The block that fails here has three warps. */
static void shrinking_leaves_what_the_failure_needs(void **state) {
  (void)state;
  Trace trace = {0};
  Bench bench = {.unit.dut = faulty_dut(PORT_WARP, forget_warp_12),
                 .seed = 3,
                 .cycles = 100000,
                 .watcher = {keep_last_episode, &trace}};
  assert_false(bench_run(&bench, &(BenchTally){0}));
  uint64_t before = trace.steps;
  assert_true(shrink(&bench.unit, &trace));
  assert_true(trace.steps < before);
  assert_in_range(trace.steps, 3, 2 * 3 + 1);
  assert_int_equal(trace.last.in.warp.ready | trace.last.in.warp.fetchable, 0);
  assert_true(shrink(&bench.unit, &trace));
  trace_free(&trace);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_replay_reads_back_as_written),
      cmocka_unit_test(levels_hold_and_events_last_one_cycle),
      cmocka_unit_test(a_bad_replay_is_refused_with_its_place),
      cmocka_unit_test(shrinking_leaves_what_the_failure_needs),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
