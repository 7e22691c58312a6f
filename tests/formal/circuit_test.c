/* The gates compute what the Verilog does, and the harness shuts out nothing that the benches do.
 */
#include "base/paths.h"
#include "tb/cosim/yosys/yosys.h"
#include "tb/stimulus/bench.h"
#include "tests/formal/models.h"
#include "tests/support/test.h"

static uint64_t value_of(const Simulation *simulation, const Lit *bits, unsigned count) {
  uint64_t value = 0;
  for (unsigned i = 0; i < count; i++) value |= (simulation_value(simulation, bits[i]) & 1) << i;
  return value;
}

static void set_value(Simulation *simulation, const Lit *bits, unsigned count, uint64_t value) {
  for (unsigned i = 0; i < count; i++) simulation->values[bits[i] / 2] = -(value >> i & 1);
}

static void check_operators(const Simulation *simulation, const Lit *y, int a, int b) {
  int sa = a - (a & 128) * 2, sb = b - (b & 128) * 2, power = 1;
  int64_t wide =
      (int64_t)0x5a << 40 | (int64_t)a << 32 | (int64_t)0xc3 << 24 | b << 16 | (a ^ b) << 8 | 0x0f;
  int64_t written = (wide & ~((int64_t)255 << (b % 4 + 1) * 8)) | (int64_t)(255 - a)
                                                                      << (b % 4 + 1) * 8;
  int odd = __builtin_parity((unsigned)a);
  for (int i = 0; i < b % 8; i++) power *= 3;
  int64_t expected[] = {
      a + b,
      sa - sb,
      (int64_t)sa * sb,
      -sa,
      a / (b | 1),
      a % (b | 1),
      sa / (sb | 1),
      sa % (sb | 1),
      (int64_t)a << b % 32,
      a >> b % 16,
      sa >> b % 32,
      (sa & 0xffff) >> b % 16,
      (a < b) << 9 | (a <= b) << 8 | (a > b) << 7 | (a >= b) << 6 | (sa < sb) << 5 |
          (sa <= sb) << 4 | (sa > sb) << 3 | (sa >= sb) << 2 | (a == b) << 1 | (a != b),
      (a == 255) << 6 | (a != 0) << 5 | odd << 4 | !odd << 3 | !a << 2 | (a && b) << 1 | (a || b),
      (a & b) | (~a ^ b),
      ~(a ^ b),
      wide >> b % 32,
      wide >> b % 32,
      wide >> b % 32 & 1,
      written >> 8,
      written >> 24,
      power,
      __builtin_popcount((unsigned)a),
      b % 4 == 0   ? a
      : b % 4 == 2 ? 0xbeef
                   : sa};
  for (size_t i = 0; i < COUNT_OF(expected); i++)
    if (value_of(simulation, y + 16 * i, 16) != (uint64_t)(expected[i] & 0xffff))
      fail_msg("y[%zu] is wrong for %d and %d", i, a, b);
}

static void every_cell_computes_as_in_c(void **state) {
  (void)state;
  Error error = {0};
  Dut dut;
  Aig aig;
  Circuit circuit;
  open_dut(&dut, "lrr", "");
  aig_start(&aig);
  YosysReading reading = {.flat = true, .top = "operators"};
  arrput(reading.files, absolute_path("tests/formal/verilog/operators.sv"));
  char *rtlil = yosys_read(&dut.design, &reading, &error);
  assert_ok(rtlil && circuit_open(&circuit, &aig, rtlil, &error), &error);
  InputGroup *inputs = NULL;
  arrput(inputs, (InputGroup){.bits = circuit_wire(&circuit, "a")});
  arrput(inputs, (InputGroup){.bits = circuit_wire(&circuit, "b")});
  Word y = circuit_wire(&circuit, "y");
  assert_null(circuit.problem.message);
  Simulation simulation;
  simulation_start(&simulation, &aig, inputs);
  for (int a = 0; a < 256; a++)
    for (int b = a % 17; b < 256; b += 17) {
      set_value(&simulation, inputs[0].bits, 8, (uint64_t)a);
      set_value(&simulation, inputs[1].bits, 8, (uint64_t)b);
      simulation_clock(&simulation);
      check_operators(&simulation, y, a, b);
    }
}

/* ---- The model of a policy beside its C reference ---- */

typedef struct {
  Dut dut;
  Model model;
  Simulation simulation;
  uint64_t compared;
} Pair;

static void open_pair(Pair *pair, const char *policy, const char *settings) {
  Error error = {0};
  Property *properties = NULL;
  *pair = (Pair){0};
  open_dut(&pair->dut, policy, settings);
  assert_ok(model_open(&pair->model, &pair->dut.design, &properties, &error), &error);
  simulation_start(&pair->simulation, &pair->model.aig, pair->model.groups);
}

static void compare(Pair *pair, const Signals *signals, const Lit *bits, const void *record,
                    InputSet only) {
  FOR_EACH_SIGNAL(signal, signals) {
    for (unsigned i = 0; i < signal->count; i++, bits += signal->bits)
      if ((signal->self ? signal->self & only : !signal->is_optional) &&
          signal_matters(signal, record) &&
          value_of(&pair->simulation, bits, signal->bits) != signal_get(signal, record, i))
        fail_msg("%s[%u] differs in cycle %u", signal->name, i, pair->simulation.cycles - 1);
  }
}

/* A reset of the bench is a power-on of the model. */
static void follow(void *context, const SchedulerUnit *unit, const Step *step) {
  Pair *pair = context;
  Port whole = port_describe(&unit->port->params);
  if (step->reset || !step->cycle) {
    simulation_free(&pair->simulation);
    simulation_start(&pair->simulation, &pair->model.aig, pair->model.groups);
  }
  const InputGroup *group = pair->model.groups;
  for (const Signal *input = whole.inputs.list; input->name; input++, group++)
    for (size_t i = 0; i < input->count; i++)
      set_value(&pair->simulation, group->bits + i * input->bits, input->bits,
                signal_get(input, &step->in, (unsigned)i));
  if (!step->reset && !pair->simulation.cycles) simulation_clock(&pair->simulation);
  simulation_clock(&pair->simulation);
  if (step->reset) return;
  compare(pair, &whole.inputs, pair->model.goals.watched, &step->in, unit->port->reads);
  compare(pair, &unit->port->outputs, pair->model.outputs, &unit->out, 0);
  pair->compared++;
}

static void check_policy(const char *policy, const char *settings) {
  enum { CYCLES = 8000 };
  Pair pair;
  BenchTally tally;
  open_pair(&pair, policy, settings);
  assert_true(bench_run(&(Bench){.unit.dut = &pair.dut,
                                 .seed = test_seed(1),
                                 .cycles = CYCLES,
                                 .watcher = {follow, &pair}},
                        &tally));
  assert_true(pair.compared > CYCLES / 2 && tally.decisions > CYCLES / 50);
}

static void a_warp_bench_passes_through_unchanged(void **state) {
  (void)state;
  check_policy("weave", "sm.warps=7 sm.blocks=3 sm.slots=3");
}

static void a_block_bench_passes_through_unchanged(void **state) {
  (void)state;
  check_policy("rr", "gpu.sms=3 sm.blocks=4");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_cell_computes_as_in_c),
      cmocka_unit_test(a_warp_bench_passes_through_unchanged),
      cmocka_unit_test(a_block_bench_passes_through_unchanged),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
