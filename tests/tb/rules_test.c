/* The ports' rules: every reference obeys them, and each catches a unit that does not, both in the
 * monitor and as Verilog. */
#include <limits.h>
#include <string.h>

#include "tb/cosim/replay/vectors.h"
#include "tb/stimulus/sizes.h"
#include "tests/support/test.h"
#include "tests/tb/faulty.h"

static void note_rule(void *rule, const SchedulerUnit *unit, const Step *step) {
  (void)step;
  *(const char **)rule = unit->failure.rule;
}

static const char *rule_broken_by(const Dut *dut, uint64_t seed, uint64_t cycles) {
  const char *rule = NULL;
  Bench bench = {.unit.dut = dut, .seed = seed, .cycles = cycles, .watcher = {note_rule, &rule}};
  return bench_run(&bench, &(BenchTally){0}) ? "none" : rule;
}

static void every_reference_obeys_the_rules_at_every_size(void **state) {
  (void)state;
  uint64_t seed = test_seed(1);
  GpuConfig config = config_default();
  Error error = {0};
  for (PortKind kind = 0; kind < PORT_KINDS; kind++)
    for (unsigned policy = 0; policy < port_infos[kind].policy_count; policy++)
      for (Size size = 0; size < SIZES; size++) {
        PortParams params = port_params(&config, kind);
        assert_ok(port_set_policy(&params, port_infos[kind].policies[policy], &error), &error);
        params = params_at_size(&params, size);
        Dut dut;
        assert_ok(dut_built_in(&dut, &params, &error), &error);
        assert_string_equal(rule_broken_by(&dut, seed, 40000), "none");
        dut_free(&dut);
      }
}

#define FAULT(name, port, rule, action)                      \
  static void name(const PortIn *inputs, PortOut *outputs) { \
    typeof(&inputs->port) in = &inputs->port;                \
    typeof(&outputs->port) out = &outputs->port;             \
    (void)in, (void)out;                                     \
    action;                                                  \
  }
#include "tests/tb/faults.def"

static void each_fault_breaks_its_rule(void **state) {
  (void)state;
  const PortKind warp = PORT_WARP, block = PORT_BLOCK;
#define FAULT(name, port, rule, action) \
  assert_contains(rule_broken_by(faulty_dut(port, name), 1, 1000000), rule);
#include "tests/tb/faults.def"
}

/* A second top module, which puts the vectors' outputs in place of the design's. */
static void write_spoiler(const Port *port) {
  FILE *file = fopen(scratch_path("spoiler.v"), "w");
  assert_non_null(file);
  fprintf(
      file,
      "module spoiler;\n  reg [%u:0] line;\n"
      "  always @(posedge vector_bench.tick) line <= vector_bench.outputs[vector_bench.cycle];\n",
      8 * port->outputs.size - 1);
  FOR_EACH_SIGNAL(output, &port->outputs) {
    fprintf(file, "  wire [%u:0] %s = line[%u+:%u];\n", output->bits - 1, output->name,
            8 * output->offset, output->bits);
    fprintf(file, "  initial force vector_bench.harness.%s_o = %s;\n", output->name, output->name);
  }
  fputs("endmodule\n", file);
  assert_int_equal(fclose(file), 0);
}

/* Icarus is slow, so it gets only the faults that a short bench finds. */
static bool check_on_icarus(const Dut *dut, uint64_t seed, uint64_t cycles) {
  const char *rule = rule_broken_by(dut, seed, cycles);
  if (!strcmp(rule, "none")) return false;
  Error error = {0};
  Design design;
  assert_ok(design_built_in(&design, &dut->design.port.params, &error), &error);
  design.port = dut->design.port;
  Vectors vectors;
  assert_ok(vectors_open(&vectors, &design, scratch_path("vectors"), &error), &error);
  Bench bench = {
      .unit.dut = dut, .seed = seed, .cycles = cycles, .watcher = vectors_watcher(&vectors)};
  assert_false(bench_run(&bench, &(BenchTally){0}));
  assert_ok(vectors_close(&vectors, &error), &error);
  write_spoiler(&design.port);
  design_free(&design);
  Outcome outcome = shell(
      "cd vectors && iverilog -DHEDDLE_NO_ASSERT -o ../bench -f files.f ../spoiler.v && vvp "
      "../bench");
  assert_contains(outcome.out, rule);
  return true;
}

static void the_checkers_find_the_same_faults(void **state) {
  (void)state;
  const PortKind warp = PORT_WARP, block = PORT_BLOCK;
  unsigned checked = 0;
#define FAULT(name, port, rule, action) checked += check_on_icarus(faulty_dut(port, name), 1, 1000);
#include "tests/tb/faults.def"
  assert_in_range(checked, 18, UINT_MAX); /* most of them */
}

/* A short bench seldom comes to these, so seeds are tried until one does. */
static void the_checker_finds_the_faults_of_sharing(void **state) {
  (void)state;
  Spoiler *const faults[] = {never_ages, splits_cooperative, ignores_barriers};
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
    for (uint64_t seed = 1; !check_on_icarus(faulty_dut(PORT_BLOCK, faults[i]), seed, 4000); seed++)
      assert_in_range(seed, 1, 5000);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_reference_obeys_the_rules_at_every_size),
      cmocka_unit_test(each_fault_breaks_its_rule),
      cmocka_unit_test(the_checkers_find_the_same_faults),
      cmocka_unit_test(the_checker_finds_the_faults_of_sharing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
