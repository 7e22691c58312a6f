/* What the Verilator on PATH tells of a design. */
#include "tb/cosim/verilator/outline.h"

#include "base/file.h"
#include "tests/support/test.h"

static Outline outline;

static int read_example(void **state) {
  (void)state;
  scratch_write("caf\xc3\xa9.vh", "`define WIDTH 4\n");
  const char *path = scratch_write(
      "top.v",
      "`include \"caf\xc3\xa9.vh\"\n"
      "module rom #(parameter FILE = \"\") (input [3:0] a_i, input spare_i, output [7:0] y_o);\n"
      "  reg [7:0] words[0:15];\n"
      "  initial if (FILE != \"\") $readmemh(FILE, words);\n"
      "  assign y_o = words[a_i];\n"
      "endmodule\n"
      "module top #(parameter W = `WIDTH, parameter [7:0] K = 200, parameter N = -2,\n"
      "             parameter real R = 1.5) (\n"
      "    input [W-1:0] passed_i, input ignored_i, dropped_i, input [1:0][2:0] packed_i,\n"
      "    output [7:0] y_o, z_o, output reg [0:9] stat_sum_o);\n"
      "  localparam HIDDEN = 1;\n"
      "  localparam string NAME = \"b\\\\\\\"\xc3\xa9.bin\";\n"
      "  reg [9:0] sums[0:7];\n"
      "  integer i;\n"
      "  initial $readmemb(NAME, sums);\n"
      "  always @* for (i = 0; i < 1; i = i + 1) stat_sum_o = sums[packed_i[i]];\n"
      "  rom #(.FILE({\"a\", \".hex\"})) loaded (passed_i, 1'b0, y_o);\n"
      "  rom blank (.a_i(4'd0), .spare_i(dropped_i), .y_o(z_o));\n"
      "endmodule\n");
  Design design = {.file = xstrdup(path)};
  arrput(design.folders, xstrdup(scratch_folder()));
  Error error = {0};
  assert_ok(outline_read(&outline, &design, &error), &error);
  design_free(&design);
  return 0;
}

static const Pin *pin(const char *name) {
  const Pin *found = outline_pin(outline.tops, name);
  assert_non_null(found);
  return found;
}

static void it_has_the_top_and_the_files(void **state) {
  (void)state;
  assert_int_equal(arrlenu(outline.tops), 1);
  assert_string_equal(outline.tops->name, "top");
  assert_int_equal(arrlenu(outline.files), 2);
  assert_true(has_suffix(outline.files[0], "/caf\xc3\xa9.vh") ||
              has_suffix(outline.files[1], "/caf\xc3\xa9.vh"));
}

static void parameters_have_their_defaults(void **state) {
  (void)state;
  assert_true(pin("W")->kind == PIN_PARAMETER && pin("W")->has_value);
  assert_int_equal(pin("W")->value, 4);
  assert_int_equal(pin("K")->value, 200);
  assert_int_equal(pin("N")->value, -2);
  assert_false(pin("R")->has_value);
  assert_null(outline_pin(outline.tops, "HIDDEN"));
}

static void ports_have_their_widths_and_uses(void **state) {
  (void)state;
  assert_int_equal(arrlenu(outline.tops->pins), 4 + 7);
  assert_int_equal(pin("passed_i")->bits, 4);
  assert_int_equal(pin("ignored_i")->bits, 1);
  assert_int_equal(pin("packed_i")->bits, 6);
  assert_int_equal(pin("stat_sum_o")->bits, 10);
  assert_int_equal(pin("stat_sum_o")->kind, PIN_OUTPUT);
  assert_true(pin("passed_i")->is_read && pin("packed_i")->is_read);
  assert_false(pin("ignored_i")->is_read);
  assert_false(pin("dropped_i")->is_read);
}

static void nets_leave_out_integers(void **state) {
  (void)state;
  assert_true(shget(outline.nets, "rom words") && shget(outline.nets, "top sums"));
  assert_false(shget(outline.nets, "top i"));
}

static void tables_have_their_names_and_places(void **state) {
  (void)state;
  assert_int_equal(arrlenu(outline.tables), 2);
  for (const Table *table = outline.tables; table < outline.tables + 2; table++) {
    assert_string_equal(table->name, table->line == 4 ? "a.hex" : "b\\\"\xc3\xa9.bin");
    assert_string_equal(table->source, scratch_path("top.v"));
  }
}

static unsigned recalled_width(const Design *design) {
  Outline recalled;
  Error error = {0};
  assert_ok(outline_recall(&recalled, design, &error), &error);
  unsigned bits = outline_pin(recalled.tops, "a_i")->bits;
  outline_free(&recalled);
  return bits;
}

static void a_recalled_outline_follows_its_files(void **state) {
  (void)state;
  assert_status(shell("mkdir near far && echo '`define W 3' >far/w.vh"), 0);
  Design design = {.file = xstrdup(scratch_write(
                       "one.v", "`include \"w.vh\"\nmodule one(input [`W-1:0] a_i); endmodule\n"))};
  arrput(design.folders, xstrdup(scratch_path("near")));
  arrput(design.folders, xstrdup(scratch_path("far")));
  assert_int_equal(recalled_width(&design), 3);
  assert_int_equal(recalled_width(&design), 3);
  scratch_write("far/w.vh", "`define W 4\n");
  assert_int_equal(recalled_width(&design), 4);
  assert_status(shell("echo '`define W 5' >five && ln -s ../five near/w.vh"), 0);
  assert_int_equal(recalled_width(&design), 5);
  assert_status(shell("echo '`define W 6' >six && ln -sf ../six near/w.vh"), 0);
  assert_int_equal(recalled_width(&design), 6);
  design_free(&design);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_recalled_outline_follows_its_files),
      cmocka_unit_test(it_has_the_top_and_the_files),
      cmocka_unit_test(parameters_have_their_defaults),
      cmocka_unit_test(ports_have_their_widths_and_uses),
      cmocka_unit_test(nets_leave_out_integers),
      cmocka_unit_test(tables_have_their_names_and_places),
  };
  return cmocka_run_group_tests(tests, read_example, NULL);
}
