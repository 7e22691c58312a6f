/* The monitors: every reference obeys the ports' rules, and each rule catches a unit that does not.
 */
#include "tb/stimulus/sizes.h"
#include "tests/support/test.h"
#include "tests/tb/faulty.h"

static void note_rule(void *rule, const Unit *unit, const Step *step) {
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
    (void)in;                                                \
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

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_reference_obeys_the_rules_at_every_size),
      cmocka_unit_test(each_fault_breaks_its_rule),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
