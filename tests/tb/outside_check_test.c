/* libheddle_check's calls, with a built-in reference standing in for a simulator's Verilog. */
#include "tb/cosim/lockstep/unit.h"
#include "tb/dpi/heddle_check.h"
#include "tb/dpi/settings.h"
#include "tests/support/test.h"

/* Each input that `check` draws goes back to it, and to `unit`, whose outputs follow. */
static int clock_both(void *check, SchedulerUnit *unit, int seed) {
  int reset = heddle_draw(check, seed);
  PortIn in = {0};
  const char *name;
  for (int i = 0; (name = heddle_signal(check, i))[0]; i++) {
    const Signal *signal = signal_named(unit->port, name);
    bool is_input = name[strlen(name) - 1] == 'i';
    if (signal == unit->port->outputs.list)
      reset ? unit_reset(unit, &in) : (void)unit_step(unit, &in);
    if (!is_input) heddle_put(check, name, 0, signal_get(signal, &unit->out, 0), 0);
    for (int word = 0; is_input && 64 * word < heddle_bits(check, name); word++) {
      unsigned long long value = heddle_get(check, name, word);
      heddle_put(check, name, word, value, 0);
      for (unsigned i64 = 0; i64 < 64; i64++) {
        unsigned at = 64 * (unsigned)word + i64, k = at / signal->bits;
        if (value >> i64 & 1)
          ((uint8_t *)&in)[signal->offset + k * signal->size + at % signal->bits / 8] |=
              (uint8_t)(1u << at % signal->bits % 8);
      }
    }
  }
  return heddle_clock(check, reset);
}

/* The failure of `design` against `reference`, or "". */
static const char *compare(const char *port, const char *design, const char *reference,
                           const char *settings, int seed) {
  Dut dut;
  Error error = {0};
  assert_ok(outside_dut(&dut, port, design, settings, &error), &error);
  SchedulerUnit *unit = xaligned(sizeof *unit);
  unit_start(unit, &(UnitSetup){.dut = &dut});
  void *check = heddle_open(port, reference, settings);
  for (int cycle = 0; cycle < 4000 && clock_both(check, unit, seed);) cycle++;
  assert_true(*heddle_failure(check) || heddle_cycles(check) > 3000);
  scratch_write("failure", heddle_failure(check));
  heddle_close(check);
  unit_end(unit);
  free(unit);
  dut_free(&dut);
  return scratch_read("failure");
}

static void every_policy_agrees_with_itself(void **state) {
  (void)state;
  int seed = (int)test_seed(1);
  for (const PortInfo *port = port_infos; port < port_infos + PORT_KINDS; port++)
    for (unsigned i = 0; i < port->policy_count; i++)
      assert_string_equal(compare(port->name, port->policies[i], port->policies[i],
                                  port == port_infos ? "WARPS=13 SLOTS=3" : "SMS=70", seed),
                          "");
}

static void another_policy_keeps_only_the_rules(void **state) {
  (void)state;
  assert_contains(compare("warp", "lrr", "gto", "", 1), "disagrees with the reference at cycle");
  assert_string_equal(compare("warp", "lrr", "", "-slot_fetch_i", 1), "");
}

static const char *first_cycle_with(const char *signal) {
  void *check = heddle_open("warp", "", "WARPS=4");
  heddle_put(check, signal, 0, 1, 0);
  assert_true(heddle_clock(check, 0) && heddle_clock(check, 1)); /* before and in the reset */
  assert_false(heddle_clock(check, 0));
  scratch_write("failure", heddle_failure(check));
  heddle_close(check);
  return scratch_read("failure");
}

static void a_fault_is_laid_at_the_right_door(void **state) {
  (void)state;
  assert_contains(first_cycle_with("issue_o"),
                  "the warp scheduler breaks a rule of the port at cycle 2");
  assert_contains(first_cycle_with("exit_i"),
                  "the testbench breaks a promise of the port with exit_i");
}

static void bad_requests_are_refused(void **state) {
  (void)state;
  static const char *const cases[][4] = {
      {"wrap", "", "", "did you mean 'warp'"},
      {"warp", "gtoo", "", "did you mean 'gto'"},
      {"warp", "absent.c", "", "absent.c"},
      {"warp", "gto", "WARPS=65", "WARPS"},
      {"warp", "gto", "THRESHOLD=3", "THRESHOLD is not a parameter of the port"},
      {"warp", "gto", "-ready_i", "ready_i is not an optional input"},
      {"block", "rr", "SMS", "'SMS' is not NAME=VALUE"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    void *check = heddle_open(cases[i][0], cases[i][1], cases[i][2]);
    assert_contains(heddle_failure(check), cases[i][3]);
    assert_false(heddle_clock(check, 1));
    heddle_close(check);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_policy_agrees_with_itself),
      cmocka_unit_test(another_policy_keeps_only_the_rules),
      cmocka_unit_test(a_fault_is_laid_at_the_right_door),
      cmocka_unit_test(bad_requests_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
