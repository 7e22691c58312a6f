/* heddle synth's estimate of a layout: timing, wires, RAMs, and other processes. */
#include <math.h>

#include "base/json.h"
#include "sw/synth/layout/ram.h"
#include "sw/synth/layout/routed.h"
#include "sw/synth/scaling.h"
#include "tests/synth/synthesis.h"

/* Its reset is asynchronous: the recovery from it is no critical path. */
static void opensta_finds_the_same_delay(void **state) {
  (void)state;
  scratch_write("async.v",
                TINY("  reg [5:0] sum_q;\n"
                     "  always @(posedge clk_i or negedge rst_ni)\n"
                     "    if (!rst_ni) sum_q <= 1; else sum_q <= sum_q * grid_z_i[5:0];\n"
                     "  assign quiet_o = sum_q[5];\n"));
  json_t *result = synthesize("--rtl async.v --cells-only");
  scratch_write(
      "time.tcl",
      "read_liberty $env(LIBERTY); read_verilog $env(NETLIST); link_design registered\n"
      "read_sdc $env(ROOT)/constraints/scheduler.sdc\n"
      "puts [expr {10 - 1e9 * [[lindex [find_timing_paths -path_group clk] 0] slack]}]\n");
  Outcome sta = shell("LIBERTY='%s' NETLIST='%s' sta -no_init -no_splash -exit time.tcl",
                      json_text_at(result, "liberty"), json_text_at(result, "netlist"));
  assert_within(number(result, "delay_ns"), strtod(sta.out, NULL), 0.001);
  assert_contains(json_text_at(result, "path_to"), "sum_q[");
  assert_null(json_object_get(result, "layout"));
}

static void the_wire_model_holds_on_designs_left_out_of_its_fit(void **state) {
  (void)state;
  WireEvidence evidence = wire_evidence();
  unsigned designs = 0;
  while (routed_designs[designs].name) designs++;
  assert_true(evidence.held_out >= 2 && designs - evidence.held_out >= 5);
  assert_true(evidence.area_error < 0.15 && evidence.delay_error < 0.15);

  json_t *tiny = synthesize("--rtl \"it's tiny.v\" --no-clock-gates");
  assert_true(number(tiny, "layout.fo4") > number(tiny, "fo4"));
  assert_true(number(tiny, "layout.area_um2") >
              number(tiny, "area_um2") + number(tiny, "layout.clock_area_um2"));
  assert_int_equal(number(tiny, "layout.clock_buffers"), 5 + 1); /* for 72 flip-flops */
  Outcome printed = shell("heddle synth --rtl \"it's tiny.v\" --no-clock-gates");
  assert_contains(printed.out, xasprintf("%.1f%% in delay", 100 * evidence.delay_error));
  assert_contains(printed.out, "beyond the routed sizes");
}

/* Two arrays of one size. The second is cleared by the reset, which no RAM can do. */
static void only_a_real_memory_is_priced_as_a_ram(void **state) {
  (void)state;
  scratch_write("arrays.v",
                TINY("  reg [7:0] real_q[0:31], cleared_q[0:31];\n  integer i;\n"
                     "  always @(posedge clk_i) begin\n"
                     "    if (launch_i) real_q[grid_z_i[4:0]] <= grid_y_i[7:0];\n"
                     "    if (!rst_ni) for (i = 0; i < 32; i = i + 1) cleared_q[i] <= 0;\n"
                     "    else if (launch_i) cleared_q[grid_z_i[9:5]] <= grid_y_i[15:8];\n"
                     "  end\n"
                     "  assign quiet_o = real_q[count_q[4:0]] == cleared_q[count_q[4:0]];\n"));
  json_t *result = synthesize("--rtl arrays.v"), *rams = json_at(result, "layout.rams");
  assert_int_equal(number(result, "flip_flops"), 72 + 2 * 256);
  assert_int_equal(number(result, "layout.flip_flops"), 72 + 256);
  assert_int_equal(json_array_size(rams), 1);
  assert_int_equal(number(synthesize("--rtl arrays.v --no-rams"), "layout.flip_flops"),
                   72 + 2 * 256);
  json_t *ram = json_array_get(rams, 0);
  assert_string_equal(json_text_at(ram, "name"), "real_q");
  assert_true(number(ram, "copies") == 1 && number(ram, "words") == 32 && number(ram, "bits") == 8);
  assert_in_range(number(ram, "area_um2"), 256 * 96 / 4, 256 * 96);
  assert_true(number(result, "layout.delay_ns") > number(ram, "access_ns"));
  assert_true(number(result, "layout.area_um2") < number(result, "area_um2"));
}

/* CACTI 7 at 45 nm, with high-performance transistors at 300 K. None of these was in the fit. */
static void the_ram_model_is_near_cacti(void **state) {
  (void)state;
  static const struct {
    RamShape shape;
    RamCost cacti;
  } cases[] = {
      {{96, 16, 1, 1}, {1656, 0.185, 0.387, 0.738, 159900}},
      {{512, 48, 1, 1}, {21988, 0.247, 3.584, 4.131, 2080700}},
      {{2048, 16, 1, 1}, {26623, 0.298, 2.786, 2.418, 2881000}},
      {{96, 48, 3, 1}, {11557, 0.231, 1.370, 2.892, 541000}},
      {{2048, 48, 3, 1}, {195247, 0.451, 12.013, 10.502, 10602500}},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    RamCost cost = ram_cost(cases[i].shape, &yardsticks_at_45_nm), cacti = cases[i].cacti;
    assert_within(cost.area_um2, cacti.area_um2, 0.14);
    assert_within(cost.access_ns, cacti.access_ns, 0.11);
    assert_within(cost.read_pj, cacti.read_pj, 0.38);
    assert_within(cost.write_pj, cacti.write_pj, 0.28);
    assert_within(cost.leakage_nw, cacti.leakage_nw, 0.17);
  }
}

static void figures_are_scaled_only_to_a_known_process(void **state) {
  (void)state;
  json_t *v100 = synthesize("--rtl \"it's tiny.v\" --no-clock-gates");
  double gates = number(v100, "layout.area_um2") / 24; /* a NAND's area, which is 0.798 at 45 nm */
  assert_within(number(v100, "scaled.area_um2"), gates * 0.798 * 0.19, 0.02);
  assert_within(number(v100, "scaled.sm_share"), number(v100, "scaled.area_um2") / 9.7e6, 0.01);
  assert_within(number(v100, "cycle_fo4") / number(v100, "layout.fo4"),
                number(v100, "scaled.fmax_mhz") / 1132, 0.01);
  assert_true(json_is_true(json_object_get(v100, "meets_clock")));
  assert_true(yardsticks_at(32).area_um2 < yardsticks_at(40).area_um2 &&
              yardsticks_at(40).area_um2 < 0.798);

  scratch_write("own.ini", "[gpu]\nversion = 1\nsms = 80\n");
  json_t *unknown = synthesize("--rtl \"it's tiny.v\" --no-clock-gates --gpu own.ini");
  assert_true(!json_object_get(unknown, "scaled") && !json_object_get(unknown, "meets_clock"));
  json_t *tight =
      synthesize("--rtl \"it's tiny.v\" --no-clock-gates --gpu own.ini --set process.cycle_fo4=5");
  assert_true(json_is_false(json_object_get(tight, "meets_clock")));
  assert_contains(shell("heddle synth --set process.node_nm=5").err, "from 7 to 180");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(opensta_finds_the_same_delay),
      cmocka_unit_test(the_wire_model_holds_on_designs_left_out_of_its_fit),
      cmocka_unit_test(only_a_real_memory_is_priced_as_a_ram),
      cmocka_unit_test(the_ram_model_is_near_cacti),
      cmocka_unit_test(figures_are_scaled_only_to_a_known_process),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
