/* The ports' tables, and which inputs a scheduler is given. */
#include <string.h>

#include "tb/stimulus/bench.h"
#include "tests/support/test.h"

static void the_manual_has_the_tables_as_they_are(void **state) {
  (void)state;
  Outcome outcome = shell(
      "for port in warp block; do page=$ROOT/docs/$port-port.md; cp \"$page\" copy.md &&"
      " \"$ROOT/build/tools/port_tables\" $port tables | \"$ROOT/build/tools/tables\" fill copy.md"
      " 'make port-docs' && diff \"$page\" copy.md || exit 1; done");
  if (outcome.status) fail_msg("run `make port-docs`:\n%s%s", outcome.out, outcome.err);
}

static PortParams usual[PORT_KINDS];

static int set_up(void **state) {
  (void)state;
  GpuConfig config = config_default();
  for (PortKind kind = 0; kind < PORT_KINDS; kind++) usual[kind] = port_params(&config, kind);
  return 0;
}

/* Or else --engine model would give a reference less than lockstep does. */
static void each_built_in_reference_lists_what_its_verilog_reads(void **state) {
  (void)state;
  Error error = {0};
  for (PortKind kind = 0; kind < PORT_KINDS; kind++)
    for (unsigned policy = 0; policy < port_infos[kind].policy_count; policy++) {
      PortParams params = usual[kind];
      assert_ok(port_set_policy(&params, port_infos[kind].policies[policy], &error), &error);
      Dut dut;
      assert_ok(dut_built_in(&dut, &params, &error), &error);
      InputSet in_c = port_reading(&params, reference_reads(&dut.reference, &params)).reads;
      InputSet in_verilog = port_reading(&params, dut.design.reads).reads;
      Port whole = port_describe(&params);
      FOR_EACH_SIGNAL(input, &whole.inputs) {
        if ((in_c ^ in_verilog) & input->self)
          fail_msg("only %s's %s reads %s", dut_name(&dut),
                   in_c & input->self ? "reference" : "Verilog", input->name);
      }
      dut_free(&dut);
    }
}

static InputSet optional_inputs_of(const char *file) {
  Dut dut;
  Error error = {0};
  assert_ok(dut_from_file(&dut, scratch_path(file), usual, (bool[PORT_KINDS]){0}, &error), &error);
  InputSet optional = dut.design.port.reads & ~port_reading(&dut.design.port.params, 0).reads;
  dut_free(&dut);
  return optional;
}

static void a_user_is_given_what_the_verilog_or_the_reference_names(void **state) {
  (void)state;
  assert_status(shell("heddle new mine"), 0);
  assert_int_equal(optional_inputs_of("mine.v"), WARP_READS(slot_fetch));
  assert_status(shell("sed 's/= 8.d0;/= {2'\\''d0, miss_warp_i};/' mine.v >both.v &&"
                      " sed 's/(void)slot;/slot = core->in -> unit[slot];/' mine.c >both.c"),
                0);
  assert_int_equal(optional_inputs_of("both.v"), WARP_READS(miss) | WARP_READS(miss_warp) |
                                                     WARP_READS(unit) | WARP_READS(slot_fetch));
}

static void a_reference_with_one_fetch_keeps_the_verilog_to_one(void **state) {
  (void)state;
  assert_status(
      shell("heddle new one && sed -i 's/= choose}/= choose, .fetch = warp_fetch_in_turn}/' one.c"),
      0);
  assert_int_equal(optional_inputs_of("one.v"), 0);
}

static void a_module_whose_own_port_list_lacks_slot_fetch_has_one_fetch(void **state) {
  (void)state;
  assert_status(shell("heddle new listed && grep -v 'wire slot_fetch_i\\|`define' "
                      "\"$ROOT/build/share/heddle/rtl/ports/warp_ports.vh\" >list &&"
                      " sed -i -e '/`include .warp_ports.vh/{r list' -e 'd}' listed.v"),
                0);
  assert_int_equal(optional_inputs_of("listed.v"), 0);
  assert_status(shell("heddle verify --gpu gtx480 --set sm.warps=8 --rtl listed.v --cycles 2000"),
                0);
}

typedef struct {
  unsigned changes[PORT_MAX_SIGNALS];
  PortIn before;
} Changes;

static void count_changes(void *context, const SchedulerUnit *unit, const Step *step) {
  Changes *seen = context;
  FOR_EACH_SIGNAL(input, &unit->port->inputs) {
    seen->changes[input - unit->port->inputs.list] +=
        memcmp((char *)&seen->before + input->offset, (const char *)&step->in + input->offset,
               (size_t)input->size * input->count) != 0;
  }
  seen->before = step->in;
}

static void the_benches_move_every_input_of_the_tables(void **state) {
  (void)state;
  for (PortKind kind = 0; kind < PORT_KINDS; kind++) {
    Dut dut = {.design.port = port_describe(&usual[kind]),
               .reference = reference_built_in(&usual[kind])};
    Changes seen = {0};
    Bench bench = {
        .unit.dut = &dut, .seed = test_seed(1), .cycles = 60000, .watcher = {count_changes, &seen}};
    assert_true(bench_run(&bench, &(BenchTally){0}));
    FOR_EACH_SIGNAL(input, &dut.design.port.inputs) {
      if (seen.changes[input - dut.design.port.inputs.list] < 10)
        fail_msg("%s hardly changes", input->name);
    }
    dut_free(&dut);
  }
}

static void add_to_digest(void *digest, const SchedulerUnit *unit, const Step *step) {
  (void)step;
  *(uint64_t *)digest = *(uint64_t *)digest * 1000003 + unit->out.warp.issue;
}

/* With no file, those of gto. */
static uint64_t digest_of_picks(const char *file) {
  Dut dut = {.design.port = port_reading(&usual[PORT_WARP], 0)};
  Error error = {0};
  if (file) assert_ok(reference_from_file(&dut.reference, file, &usual[PORT_WARP], &error), &error);
  if (!file) dut.reference = reference_built_in(&usual[PORT_WARP]);
  uint64_t digest = 0;
  Bench bench = {.unit.dut = &dut, .seed = 1, .cycles = 50000, .watcher = {add_to_digest, &digest}};
  assert_true(bench_run(&bench, &(BenchTally){0}));
  dut_free(&dut);
  return digest;
}

static void a_policy_with_state_for_each_warp_needs_no_global(void **state) {
  (void)state;
  uint64_t picks = digest_of_picks("tests/tb/inputs/cawa.c");
  assert_int_equal(picks, digest_of_picks("tests/tb/inputs/cawa_with_global.c"));
  assert_int_not_equal(picks, digest_of_picks(NULL));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_manual_has_the_tables_as_they_are),
      cmocka_unit_test(each_built_in_reference_lists_what_its_verilog_reads),
      cmocka_unit_test(a_user_is_given_what_the_verilog_or_the_reference_names),
      cmocka_unit_test(a_reference_with_one_fetch_keeps_the_verilog_to_one),
      cmocka_unit_test(a_module_whose_own_port_list_lacks_slot_fetch_has_one_fetch),
      cmocka_unit_test(the_benches_move_every_input_of_the_tables),
      cmocka_unit_test(a_policy_with_state_for_each_warp_needs_no_global),
  };
  return cmocka_run_group_tests(tests, set_up, NULL);
}
