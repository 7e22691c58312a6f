/* The files that a design reads: where they are found, and that a change to one always counts. */
#include "tb/cosim/verilator/variant.h"
#include "tests/support/test.h"

#define VERIFY "heddle verify --set gpu.sms=1 --cycles 300 "

/* The template's dispatcher in own/NAME, with `extra` at its end. */
static void write_design(const char *name, const char *extra) {
  scratch_write("extra", extra);
  assert_status(shell("{ sed /^endmodule/d rr.v; cat extra; echo endmodule; } >own/%s", name), 0);
}

/* It prints the first word of its table. */
#define SHOWS(load)                                \
  "  reg [7:0] words[0:1];\n  initial begin " load \
  " end\n"                                         \
  "  always @(posedge clk_i) if (launch_i) $display(\"word %h\", words[0]);\n"

static int prepare(void **state) {
  (void)state;
  return shell("heddle new rr --port block && mkdir -p own/parts data").status;
}

static void assert_prints(Outcome outcome, const char *text) {
  assert_status(outcome, 0);
  assert_contains(outcome.err, text);
}

static void assert_export_prints(const char *design, const char *text) {
  assert_status(shell("rm -rf out && " VERIFY "--rtl own/%s --export out", design), 0);
  Outcome bench = shell(
      "mkdir -p far/off && rm -rf far/off/out && mv out far/off && cd far/off/out &&"
      " iverilog -o bench -f files.f && vvp bench");
  assert_contains(bench.out, text);
  assert_contains(bench.out, "PASS");
}

static void a_table_is_found_beside_the_verilog_and_read_afresh(void **state) {
  (void)state;
  write_design("m.v", SHOWS("$readmemh(\"t.hex\", words);"));
  scratch_write("t.hex", "dd dd\n");
  scratch_write("own/t.hex", "a1\r\n00\r\n");
  assert_prints(shell(VERIFY "--rtl own/m.v"), "word a1");
  scratch_write("own/t.hex", "b2 00\n");
  assert_prints(shell(VERIFY "--rtl own/m.v"), "word b2");
  assert_prints(shell("heddle run --set gpu.sms=1 --rtl own/m.v jacobi 32 1"), "word b2");
  assert_export_prints("m.v", "word b2");

  assert_status(shell("rm t.hex own/t.hex"), 0);
  static const char *const commands[] = {VERIFY "--rtl own/m.v", "heddle run --rtl own/m.v jacobi",
                                         "heddle synth --rtl own/m.v"};
  for (size_t i = 0; i < COUNT_OF(commands); i++) {
    Outcome outcome = shell("%s", commands[i]);
    assert_status(outcome, STATUS_UNABLE);
    assert_contains(outcome.err, "own/m.v:");
    assert_contains(outcome.err, "cannot find \"t.hex\"");
  }

  scratch_write("own/t.hex",
                "\xef\xbb\xbf"
                "a1 00\n");
  assert_contains(shell(VERIFY "--rtl own/m.v").err, "own/t.hex begins with a byte order mark");
  scratch_write("own/t.hex", "q1 00\n");
  Outcome garbled = shell(VERIFY "--rtl own/m.v");
  assert_int_not_equal(garbled.status, 0);
  assert_contains(garbled.err, "own/t.hex:1: $readmem file syntax error");
}

static void a_table_outside_the_folder_is_exported_too(void **state) {
  (void)state;
  write_design("up.v", "`include \"parts/load.vh\"\n");
  scratch_write("own/parts/load.vh", SHOWS("$readmemh(\"../../data/t.hex\", words);"));
  scratch_write("data/t.hex", "c3 00\n");
  assert_export_prints("up.v", "word c3");
}

static void a_computed_name_is_looked_for_when_the_design_runs(void **state) {
  (void)state;
  write_design("late.sv", "  string name;\n" SHOWS("name = \"late.hex\"; $readmemh(name, words);"));
  scratch_write("own/late.hex", "e5 00\n");
  assert_prints(shell(VERIFY "--rtl own/late.sv"), "word e5");
  assert_contains(shell(VERIFY "--rtl own/late.sv --export late").err, "cannot export");
  Outcome missing = shell("rm own/late.hex && " VERIFY "--rtl own/late.sv");
  assert_int_not_equal(missing.status, 0);
  assert_contains(missing.err, "late.hex: $readmem cannot read this file");
}

static void a_new_module_shadows_the_librarys(void **state) {
  (void)state;
  write_design("plain.v", "");
  assert_status(shell(VERIFY "--rtl own/plain.v"), 0);
  GpuConfig config = config_default();
  PortParams params[] = {port_params(&config, PORT_WARP), port_params(&config, PORT_BLOCK)};
  Design before;
  Error error = {0};
  assert_ok(design_from_file(&before, scratch_path("own/plain.v"), params, &error), &error);
  assert_prints(shell("sed 's/^endmodule/always @* $display(\"mine %%0d\", last_o); &/'"
                      " \"$(find \"$ROOT/rtl\" -name grid_next.v)\" >own/grid_next.v && " VERIFY
                      "--rtl own/plain.v"),
                "mine ");
  assert_null(variant_load(&before, VARIANT_COVERAGE, &error)); /* not under the old files' key */
  assert_contains(error.message, "own/grid_next.v appeared during the build");
  error_clear(&error);
  design_free(&before);
  assert_status(shell("rm own/grid_next.v"), 0);
}

static void a_design_may_refuse_its_parameters(void **state) {
  (void)state;
  write_design("early.sv", "  if (SMS < 2) $error(\"too few SMs\");\n");
  Outcome early = shell(VERIFY "--rtl own/early.sv");
  assert_status(early, STATUS_UNABLE);
  assert_contains(early.err, "too few SMs");
  write_design("initial.sv", "  initial if (SMS < 2) $fatal(1, \"too few SMs\");\n");
  Outcome late = shell(VERIFY "--rtl own/initial.sv");
  assert_status(late, STATUS_MISMATCH);
  assert_contains(late.err, "too few SMs");
}

/* What the shell finds first compiles a run's built-in schedulers, whatever is in the cache. */
static void another_verilator_gets_no_cached_design(void **state) {
  (void)state;
  assert_status(shell("heddle run walsh 1 && mkdir other"), 0);
  scratch_write("other/verilator",
                "#!/bin/sh\n[ $1 = --version ] && echo Verilator 5.999 ||"
                " { echo the other one; exit 1; }\n");
  Outcome outcome = shell("chmod +x other/verilator && PATH=$PWD/other:$PATH heddle run walsh 1");
  assert_status(outcome, STATUS_UNABLE);
  assert_contains(outcome.err, "the other one");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_table_is_found_beside_the_verilog_and_read_afresh),
      cmocka_unit_test(a_table_outside_the_folder_is_exported_too),
      cmocka_unit_test(a_computed_name_is_looked_for_when_the_design_runs),
      cmocka_unit_test(a_new_module_shadows_the_librarys),
      cmocka_unit_test(a_design_may_refuse_its_parameters),
      cmocka_unit_test(another_verilator_gets_no_cached_design),
  };
  return cmocka_run_group_tests(tests, prepare, NULL);
}
