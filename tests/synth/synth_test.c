/* heddle synth, on designs small enough to take seconds. */
#include <string.h>

#include "tests/synth/synthesis.h"

static void a_known_design_costs_what_it_should(void **state) {
  (void)state;
  json_t *result = synthesize("--rtl \"it's tiny.v\"");
  assert_int_equal(number(result, "flip_flops"), 8 + 4 * 16);
  assert_int_equal(number(result, "memory_bits"), 4 * 16);
  assert_in_range(number(result, "area_um2"), 72 * 96, 4 * 72 * 96); /* a flip-flop is 96 um2 */
  assert_in_range(number(result, "area_um2") / 24 - number(result, "gate_equivalents") + 1, 0, 1);
  assert_float_equal(number(result, "fo4_ns"), 0.099, 0.001);
  assert_in_range(number(result, "fo4"), 6, 20);
  assert_in_range(number(result, "fmax_mhz") * number(result, "delay_ns"), 998, 1002);
  assert_contains(json_string_value(json_object_get(result, "path_to")), "[");
  json_decref(result);

  Outcome again = shell("heddle synth --rtl \"it's tiny.v\"");
  assert_string_equal(again.err, ""); /* from the cache */
  assert_contains(again.out, "critical path");
  assert_status(shell("grep 'yosys.: .0.69' cost.json"), 0);
}

static void a_built_in_is_broken_down_by_module(void **state) {
  (void)state;
  json_t *result = synthesize("--warp-sched lrr --set sm.warps=4 --set sm.blocks=1");
  const json_t *modules = json_object_get(result, "modules");
  double area = 0;
  for (size_t i = 0; i < json_array_size(modules); i++)
    area += number(json_array_get(modules, i), "area_um2");
  assert_true(json_array_size(modules) > 2);
  assert_float_equal(area, number(result, "area_um2"), 1);
  assert_int_equal(number(json_object_get(result, "parameters"), "WARPS"), 4);
  json_decref(result);
}

static void ice40_ends_in_a_bitstream(void **state) {
  (void)state;
  json_t *result = synthesize("--rtl \"it's tiny.v\" --target ice40");
  assert_int_equal(number(result, "flip_flops"), 72);
  assert_in_range(number(result, "luts"), 8, 200);
  assert_in_range(number(result, "fmax_mhz"), 50, 500);
  const char *bitstream = json_string_value(json_object_get(result, "bitstream"));
  assert_status(shell("iceunpack \"%s\" unpacked.asc", bitstream), 0);
  json_decref(result);
}

static void xilinx_keeps_the_ram_in_luts(void **state) {
  (void)state;
  json_t *result = synthesize("--rtl \"it's tiny.v\" --target xilinx");
  assert_in_range(number(result, "flip_flops"), 8, 10);
  assert_in_range(number(result, "luts"), 8 + 8, 60);
  assert_int_equal(number(result, "memory_bits"), 4 * 16);
  assert_true(number(result, "fmax_mhz") > 100);
  json_decref(result);
}

static void a_design_that_does_not_fit_says_so(void **state) {
  (void)state;
  scratch_write("big.v", TINY("  reg [15:0] big_q[0:8447], read_q;\n"
                              "  always @(posedge clk_i)\n"
                              "    if (launch_i) big_q[grid_z_i[13:0]] <= grid_y_i;\n"
                              "    else read_q <= big_q[grid_x_i[13:0]];\n"
                              "  assign quiet_o = ^read_q;\n"));
  Outcome outcome = shell("heddle synth --rtl big.v --target ice40 --json big.json");
  assert_status(outcome, STATUS_UNABLE);
  assert_contains(outcome.err, "does not fit");
  assert_contains(outcome.out, " of 32 block RAMs");
  assert_contains(scratch_read("big.json"), "\"fits\": false");
}

static double flip_flops_of(const char *file) {
  json_t *result = synthesize(xasprintf("--cells-only --rtl %s", file));
  double count = number(result, "flip_flops");
  json_decref(result);
  return count;
}

/* A mask from a table leaves only as many of 8 more flip-flops as it has ones. */
static void every_file_that_yosys_reads_counts(void **state) {
  (void)state;
  assert_status(shell("mkdir -p own/parts data"), 0);
  scratch_write("own/masked.v", TINY("  reg [7:0] masks[0:0], kept_q;\n"
                                     "`include \"parts/load.v\"\n"
                                     "  always @(posedge clk_i) kept_q <= grid_z_i[7:0];\n"
                                     "  always @(posedge clk_i) assert (kept_q != 9);\n"
                                     "`ifdef SYNTHESIS\n`include \"gate.vh\"\n`endif\n"));
  scratch_write("own/parts/load.v", BOM "initial $readmemh(\"../../data/mask.hex\", masks);\n");
  scratch_write("own/gate.vh", "assign quiet_o = ^(kept_q & masks[0]);\n");
  scratch_write("data/mask.hex", "ff\n");
  assert_int_equal(flip_flops_of("own/masked.v"), 72 + 8);
  scratch_write("data/mask.hex", "07\n");
  assert_int_equal(flip_flops_of("own/masked.v"), 72 + 3);
  scratch_write("own/gate.vh", "assign quiet_o = kept_q[0];\n");
  assert_int_equal(flip_flops_of("own/masked.v"), 72 + 1);
}

static void a_changed_cell_library_counts(void **state) {
  (void)state;
  json_t *usual = synthesize("--rtl \"it's tiny.v\"");
  const char *cells = json_string_value(json_object_get(usual, "liberty"));
  assert_status(shell("cp %s own.lib && heddle synth --rtl \"it's tiny.v\" --liberty own.lib &&"
                      " sed -i '/cell (DFFPOSX1)/,/area/s/area : 96;/area : 106 ; \\/* area : 1; "
                      "*\\//' own.lib",
                      cells),
                0);
  json_t *larger = synthesize("--rtl \"it's tiny.v\" --liberty own.lib");
  assert_int_equal(number(larger, "area_um2") - number(usual, "area_um2"), 72 * 10);
  json_decref(usual);
  json_decref(larger);
}

/* Runs synth with a script in place of one tool, and an empty cache. */
static Outcome synthesize_with(const char *tool, const char *script, const char *target) {
  scratch_write("script", script);
  return shell(
      "rm -rf fake && mkdir fake && install script fake/%s && REAL=$(command -v %s)"
      " PATH=$PWD/fake:$PATH XDG_CACHE_HOME=$PWD/fake heddle synth --rtl \"it's tiny.v\" --target "
      "%s",
      tool, tool, target);
}

static void a_tool_that_fails_gives_no_figure(void **state) {
  (void)state;
  Outcome unplaced = synthesize_with(
      "nextpnr-ice40",
      "#!/bin/sh\ncase $* in *--asc*) echo ERROR: Unable to place it >timing.txt; exit 1;; esac\n"
      "exec \"$REAL\" \"$@\"\n",
      "ice40");
  assert_status(unplaced, STATUS_UNABLE);
  assert_contains(unplaced.err, "Unable to place it");
  assert_null(strstr(unplaced.err, "does not fit"));
}

/* The working folder, the file, the scratch folder, the cache and Heddle itself. */
static void any_name_will_do(void **state) {
  (void)state;
  scratch_write("names", "Jos\xc3\xa9 \"$HOME\" it's [a] {b} \\;#*\xff");
  assert_status(shell("heddle verify --block-sched rr --set gpu.sms=1 --cycles 1 &&"
                      " N=$(cat names) && mkdir -p \"$N/heddle\" && cp -r \"$ROOT\"/build/bin "
                      "\"$ROOT\"/build/lib"
                      " \"$ROOT\"/build/share \"$XDG_CACHE_HOME\"/heddle/verilator \"$N\" && mv "
                      "\"$N/verilator\" \"$N/heddle\" &&"
                      " cp \"it's tiny.v\" \"$N/$N.v\" && cd \"$N\" && heddle new rr --port block "
                      "&& mv rr.v \"rr $N.v\""),
                0);
  static const char *const runs[][2] = {
      {"C", "synth --rtl \"$N.v\" --json \"$N.json\""},
      {"C.UTF-8", "synth --rtl \"$N.v\" --target ice40"},
      {"C.UTF-8", "verify --rtl \"rr $N.v\" --block-sched rr --set gpu.sms=1 --cycles 100"}};
  for (size_t i = 0; i < COUNT_OF(runs); i++)
    assert_status(shell("N=$(cat names) && cd \"$N\" && LC_ALL=%s TMPDIR=$PWD XDG_CACHE_HOME=$PWD "
                        "bin/heddle %s",
                        runs[i][0], runs[i][1]),
                  0);
  assert_status(shell("grep -q '\"flip_flops\": 72' Jos*/*.json"), 0);
}

static void bad_requests_are_refused(void **state) {
  (void)state;
  scratch_write("latch.v", TINY("  reg leak;\n"
                                "  always @* if (launch_i) leak = grid_z_i[0];\n"
                                "  assign quiet_o = leak;\n"));
  scratch_write("junk.lib", "not a library\n");
  const char *const cases[][2] = {
      {"--target asics", "did you mean 'asic'"},
      {"--warp-sched gto --block-sched rr", "one scheduler"},
      {"--target ice40 --liberty junk.lib", "--liberty is for --target asic"},
      {"--target xilinx --activity jacobi", "--activity is for --target asic"},
      {"--cells-only --row", "--row needs the layout"},
      {"--liberty absent.lib", "absent.lib"},
      {"--liberty junk.lib --set sm.warps=2", "junk.lib"},
      {"--json absent/cost.json", "absent/cost.json"},
      {"--rtl latch.v --json latch.v", "will not replace"},
      {"--rtl latch.v", "a latch holds"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Outcome outcome = shell("heddle synth %s", cases[i][0]);
    assert_status(outcome, STATUS_UNABLE);
    assert_contains(outcome.err, cases[i][1]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_known_design_costs_what_it_should),
      cmocka_unit_test(a_built_in_is_broken_down_by_module),
      cmocka_unit_test(ice40_ends_in_a_bitstream),
      cmocka_unit_test(xilinx_keeps_the_ram_in_luts),
      cmocka_unit_test(a_design_that_does_not_fit_says_so),
      cmocka_unit_test(every_file_that_yosys_reads_counts),
      cmocka_unit_test(a_changed_cell_library_counts),
      cmocka_unit_test(a_tool_that_fails_gives_no_figure),
      cmocka_unit_test(any_name_will_do),
      cmocka_unit_test(bad_requests_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
