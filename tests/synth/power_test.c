/* heddle synth --activity. */
#include <string.h>

#include "base/json.h"
#include "sw/synth/power/power.h"
#include "tests/synth/synthesis.h"
#include "tools/routes/opensta.h"

#define SMALL_GPU "--gpu gtx480 --set gpu.sms=2 --set sm.warps=8 --set sm.blocks=1 "
#define LRR SMALL_GPU "--warp-sched lrr "

/* Over the whole run. */
static double energy_pj(const json_t *result, const char *key) {
  return number(result, key) * 1e3 / number(result, "power.clock_mhz") *
         number(result, "power.cycles");
}

/* One warp's chain of dependent instructions issues now and then, and eight warps' all the time. */
static void power_rises_with_activity(void **state) {
  (void)state;
  json_t *slow = synthesize(LRR "--activity chain 0 2 32 256");
  json_t *busy = synthesize(LRR "--activity 'chain 0 2 256 256'");
  assert_true(number(busy, "power.dynamic_mw") > 2 * number(slow, "power.dynamic_mw"));
  assert_true(number(busy, "power_mw") >
              number(slow, "power_mw") + number(slow, "power.dynamic_mw"));
  assert_true(number(busy, "power.decision_pj") < number(slow, "power.decision_pj"));
  assert_within(number(busy, "power.leakage_mw"), number(slow, "power.leakage_mw"), 1e-9);
  assert_within(number(busy, "power.decision_pj") * number(busy, "power.decisions"),
                energy_pj(busy, "power_mw"), 1e-3);
  assert_string_equal(json_text_at(slow, "power.program"), "chain 0 2 32 256");

  static const char *const parts[] = {"dynamic_mw", "clock_mw", "leakage_mw"};
  const json_t *modules = json_at(busy, "power.modules");
  double total = 0;
  for (size_t part = 0; part < COUNT_OF(parts); part++) {
    double sum = 0;
    for (size_t i = 0; i < json_array_size(modules); i++)
      sum += number(json_array_get(modules, i), parts[part]);
    assert_true(sum > 0 && json_array_size(modules) > 3);
    assert_within(sum, number(json_object_get(busy, "power"), parts[part]), 1e-3);
    total += sum;
  }
  assert_within(total, number(busy, "power_mw"), 1e-3);
}

static void skipped_cycles_still_burn_the_clock(void **state) {
  (void)state;
  json_t *every =
      synthesize(LRR "--set gpu.launch_cycles=9000 --set sim.skip=off --activity chain 0 2 32 64");
  json_t *skipped = synthesize(LRR "--set gpu.launch_cycles=9000 --activity chain 0 2 32 64");
  json_t *prompt = synthesize(LRR "--activity chain 0 2 32 64");
  assert_within(number(skipped, "power_mw"), number(every, "power_mw"), 0.01);
  assert_int_equal(number(skipped, "power.cycles"), number(prompt, "power.cycles") + 9000);
  assert_within(energy_pj(skipped, "power.dynamic_mw"), energy_pj(prompt, "power.dynamic_mw"),
                0.02);
  assert_true(energy_pj(skipped, "power.clock_mw") > 3 * energy_pj(prompt, "power.clock_mw"));
}

/* The gated registers here seldom change, so most of their share of the clock's power is saved. */
static void clock_gates_save_power(void **state) {
  (void)state;
  json_t *gated = synthesize(LRR "--activity chain 0 2 256 64");
  json_t *plain = synthesize(LRR "--no-clock-gates --activity chain 0 2 256 64");
  assert_int_equal(number(plain, "layout.clock_gates"), 0);
  double share = number(gated, "layout.gated_flip_flops") / number(gated, "flip_flops");
  assert_true(share > 0.1);
  assert_true(number(gated, "power.clock_mw") <
              (1 - 0.7 * share) * number(plain, "power.clock_mw"));
}

/* Debian's OpenSTA takes only one activity for all pins. So it prices each cell at rest and with a
 * change in every cycle: a line of its name, and then its internal, switching and leakage watts for
 * each. */
static const char price_cells[] =
    "foreach cell [get_cells *] {\n"
    "  puts -nonewline [get_full_name $cell]\n"
    "  foreach activity {0 1} {\n"
    "    set_power_activity -global -activity $activity\n"
    "    puts -nonewline \" [lrange [sta::instance_power $cell [sta::cmd_corner]] 0 2]\"\n"
    "  }\n"
    "  puts {}\n"
    "}\n";

typedef struct {
  double dynamic_mw, clock_mw, leakage_mw;
} Milliwatts;

/* That version charges both edges' internal energy to every change, which later ones have mended.
 */
static void add_cell(Milliwatts *sum, char *line, const Netlist *netlist,
                     const Activity *activity) {
  bool is_gate_s_buffer = *line == 'g';
  const Instance *instance = &netlist->instances[strtoul(line + 1, &line, 10)];
  double rest[3], busy[3];
  for (int i = 0; i < 6; i++)
    (i < 3 ? rest : busy)[i % 3] = 1e3 * strtod(line, &line) / (i % 3 ? 1 : 2);
  const NetId *inputs = inputs_of(netlist, instance);
  double cycles = (double)activity->cycles;
  double out = toggles_of(netlist, activity, inputs[instance->inputs]) / cycles, in = out;
  if (is_gate_s_buffer || instance->role == ROLE_CLOCK_BUFFER) {
    sum->clock_mw += out / 2 * (rest[0] + rest[1]);
  } else if (instance->is_port) {
    sum->dynamic_mw += out * busy[1];
  } else {
    if (is_clocked(instance)) {
      sum->clock_mw +=
          toggles_of(netlist, activity, inputs[clock_input(instance)]) / cycles / 2 * rest[0];
      in = toggles_of(netlist, activity, inputs[data_input(instance->cell)]) / cycles;
    }
    if (instance->role == ROLE_CLOCK_GATE) out = 0;
    sum->dynamic_mw += (in + out) / 2 * (busy[0] - rest[0]) + out * busy[1];
  }
  if (!instance->is_port && !is_gate_s_buffer) sum->leakage_mw += rest[2];
}

static void assert_opensta_agrees(PortKind kind, const char *option, const char *policy) {
  json_t *result =
      synthesize(xasprintf(SMALL_GPU "%s %s --no-rams --activity jacobi 32 2", option, policy));
  const char *options[] = {"--gpu", "gtx480",      "--set", "gpu.sms=2", "--set", "sm.warps=8",
                           "--set", "sm.blocks=1", option,  policy,      NULL};
  const char *liberty = json_text_at(result, "merged_liberty");
  Error error = {0};
  GpuConfig config = config_default();
  config.gpu_sms = 2, config.sm_warps = 8, config.sm_blocks = 1;
  PortParams params = port_params(&config, kind);
  Design design;
  CellLibrary library;
  Layout layout;
  Workload workload;
  assert_ok(port_set_policy(&params, policy, &error) && design_built_in(&design, &params, &error) &&
                library_read(&library, liberty, &error) &&
                layout_read(&layout, json_text_at(result, "layout.netlist"), &library, &error) &&
                workload_record(
                    &workload, &design,
                    &(ActivityRun){(const char *[]){"jacobi", "32", "2", NULL}, .options = options},
                    &error),
            &error);
  Simulator *simulator = simulator_create(&layout.netlist, &error);
  assert_ok(simulator && workload_play(&workload, &layout.netlist, simulator, &(Played){0}, &error),
            &error);
  workload_free(&workload);
  char *report = opensta_run(&layout.netlist, liberty, CLOCK_TREE, 1e3 / config.gpu_clock_mhz,
                             price_cells, scratch_folder(), &error);
  assert_ok(report, &error);
  Milliwatts sum = {0};
  for (char *line; *(line = strsep(&report, "\n"));)
    add_cell(&sum, line, &layout.netlist, simulator_activity(simulator));
  print_message("%s, by Heddle and OpenSTA: dynamic %.2f and %.2f mW, clock %.2f and %.2f mW\n",
                policy, number(result, "power.dynamic_mw"), sum.dynamic_mw,
                number(result, "power.clock_mw"), sum.clock_mw);
  assert_within(number(result, "power.dynamic_mw"), sum.dynamic_mw, 0.2);
  assert_within(number(result, "power.clock_mw"), sum.clock_mw, 0.2);
  assert_within(number(result, "power.leakage_mw"), sum.leakage_mw, 0.2);
}

static void opensta_finds_the_same_power(void **state) {
  (void)state;
  assert_opensta_agrees(PORT_WARP, "--warp-sched", "baws");
  assert_opensta_agrees(PORT_WARP, "--warp-sched", "lrr");
}

static void a_netlist_that_acts_otherwise_gives_no_power(void **state) {
  (void)state;
  assert_status(shell("heddle new mine && sed -i 's/^  assign demand_o.*/`ifdef SYNTHESIS\\n"
                      "assign demand_o = 1;\\n`else\\n&\\n`endif/' mine.v"),
                0);
  Outcome outcome = shell(
      "heddle synth --gpu gtx480 --set sm.warps=2 --set sm.blocks=1 --rtl mine.v --activity chain "
      "0 1 32 4");
  assert_status(outcome, STATUS_MISMATCH);
  assert_contains(outcome.err, "the netlist's demand_o is not what the scheduler gave");
}

static void a_program_that_fails_gives_no_power(void **state) {
  (void)state;
  static const char *const cases[][2] = {{"absent.cu", "absent.cu"},
                                         {"chain 0 1 32 1 --set gpu.sms=0", "gpu.sms"},
                                         {"/bin/false", "ended with status"},
                                         {"''", "needs a program"},
                                         {"'chain > out'", ">"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Outcome outcome = shell("heddle synth " LRR "--activity %s", cases[i][0]);
    assert_status(outcome, STATUS_UNABLE);
    assert_contains(outcome.err, cases[i][1]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(power_rises_with_activity),
      cmocka_unit_test(skipped_cycles_still_burn_the_clock),
      cmocka_unit_test(clock_gates_save_power),
      cmocka_unit_test(opensta_finds_the_same_power),
      cmocka_unit_test(a_netlist_that_acts_otherwise_gives_no_power),
      cmocka_unit_test(a_program_that_fails_gives_no_power),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
