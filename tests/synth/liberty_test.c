/* Cell libraries as they come: in several files, gzipped, in other units, with cells to leave out.
 */
#include "base/json.h"
#include "sw/synth/cells/library.h"
#include "sw/synth/cells/merge.h"
#include "tests/synth/synthesis.h"

/* A delay is 10 ps, and 10 ps more for each fF. The files give one name to different templates. */
#define ARC(pin, values)                                               \
  "timing () { related_pin : " pin "; cell_rise (t) { values (" values \
  "); }\n cell_fall (t) { values (" values "); } }\n"

static const char inverters[] =
    BOM "/* Gates */\r\nlibrary (gates) {\r\n time_unit : \"1ps\"; capacitive_load_unit (1, fF);\r\n"
    " leakage_power_unit : \"1pW\"; nom_voltage : 0.8; default_wire_load : big;\r\n"
    " lu_table_template (t) { variable_1 : total_output_net_capacitance; index_1 (\"1, \\\r\n 2\"); }\n"
    " cell (INV) { area : 2 /* no semicolon */\n pin (A) { direction : input; capacitance : 0.5; }\n"
    "  pin (Y) { direction : output; function : \"A'\";" ARC("A", "\"20, 30\"") "} }\n"
    " cell (TINY_INV) { area : 1; dont_use : true; pin (A) { direction : input; }\n"
    "  pin (Y) { direction : output; function : \"!A\";" ARC("A", "\"1, 1\"") "} }\n"
    " cell (NAND) { area : 3; leakage_power () { when : \"A\"; value : 100; }\n"
    "  leakage_power () { when : \"!A\"; value : 300; }\n pin (A, B) { direction : input; }\n"
    "  pin (Y) { direction : output; function : \"!(A B)\";" ARC("\"A B\"", "\"20, 30\"") "} }\n}\n";

static const char registers[] =
    "library (registers) { time_unit : \"100ps\"; capacitive_load_unit (1.0, \"pf\"); nom_voltage "
    ": 0.8;\n"
    " lu_table_template (t) { variable_1 : input_net_transition; index_1 (\"1, 2\"); }\n"
    " cell (TINY_DFF) { ff (IQ, IQN) { next_state : \"(D&E) | (IQ&!E)\"; } }\n"
    " cell (DFF) { area : 12; ff (IQ, IQN) { next_state : D; clocked_on : CK; }\n"
    "  pin (D) { direction : input; } pin (CK) { direction : input; capacitance : 0.001; }\n"
    "  pin (QN) { direction : output; function : IQN;" ARC("CK", "\"3, 5\"") "} }\n}\n";

static char **list_of(const char *first, const char *second) {
  char **list = NULL;
  if (first) arrput(list, (char *)first);
  if (second) arrput(list, (char *)second);
  return list;
}

static void files_of_different_units_become_one_library(void **state) {
  (void)state;
  scratch_write("registers.lib", registers);
  assert_status(shell("gzip -f registers.lib"), 0);
  Error error = {0};
  CellFiles files = {
      .files = list_of(scratch_write("gates.lib", inverters), scratch_path("registers.lib.gz"))};
  char *merged = cells_merge(&files, &error);
  CellLibrary library;
  assert_ok(merged && library_read(&library, merged, &error), &error);
  assert_string_equal(library.inverter->name, "INV");
  assert_within(library.yardsticks.fo4_ns, 0.030, 1e-6);
  assert_within(library.yardsticks.area_um2, 3, 1e-6);
  assert_within(library.yardsticks.leakage_nw, 0.2, 1e-6);
  assert_within(library.yardsticks.energy_pj, 0.0005 * 0.8 * 0.8, 1e-6);
  double slew;
  assert_within(cell_delay(library.flip_flop, 0.15, 7, &slew), 0.4, 1e-6);
  assert_int_equal(library.flip_flop->pins[2].function, ~truth_of_variable(2));
  assert_status(shell("grep -e wire_load -e TINY '%s'", merged), 1);
}

static void functions_bind_as_liberty_says(void **state) {
  (void)state;
  Truth a = truth_of_variable(0), b = truth_of_variable(1), c = truth_of_variable(2), truth;
  const Variable variables[] = {{"A", a}, {"B", b}, {"C1", c}};
  const struct {
    const char *text;
    Truth truth;
  } cases[] = {{"A+B C1", a | (b & c)},
               {"A*B^C1", a & (b ^ c)},
               {"!A&B | (A+C1)' ", (~a & b) | ~(a | c)},
               {"(A)(!B)", a & ~b},
               {"A^1", ~a}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_true(function_parse(cases[i].text, variables, COUNT_OF(variables), &truth));
    assert_int_equal(truth, cases[i].truth);
  }
  static const char *const bad[] = {"", "A+", "(A", "A)", "C"};
  for (size_t i = 0; i < COUNT_OF(bad); i++)
    assert_false(function_parse(bad[i], variables, COUNT_OF(variables), &truth));
}

static void a_split_library_gives_the_whole_one_s_result(void **state) {
  (void)state;
  json_t *whole = synthesize("--rtl \"it's tiny.v\"");
  assert_status(
      shell("L=%s; { sed '/^cell (INVX1)/,$d' $L; echo }; } >first.lib &&"
            " { sed '/^cell (/,$d' $L; sed -n '/^cell (INVX1)/,$p' $L; } | gzip >'the rest.lib.gz'",
            default_liberty),
      0);
  json_t *split =
      synthesize("--rtl \"it's tiny.v\" --liberty first.lib --liberty 'the rest.lib.gz'");
  assert_within(number(split, "area_um2"), number(whole, "area_um2"), 1e-9);
  assert_within(number(split, "layout.fo4"), number(whole, "layout.fo4"), 1e-9);

  json_t *fewer =
      synthesize("--rtl \"it's tiny.v\" --cells-only --dont-use 'OAI*' --dont-use NOR2X1");
  assert_status(shell("grep -q OAI '%s'", json_text_at(whole, "netlist")), 0);
  assert_status(shell("grep -e OAI -e ' NOR2X1' '%s'", json_text_at(fewer, "netlist")), 1);
}

static void bad_libraries_are_refused_with_the_cause(void **state) {
  (void)state;
  scratch_write("gates.lib", inverters);
  scratch_write("registers.lib", registers);
  assert_status(
      shell("sed s/0.8/1.1/ registers.lib >fast.lib; sed s/100ps/1min/ registers.lib >odd.lib;"
            "head -n 7 gates.lib >cut.lib; gzip <gates.lib | head -c 99 >cut.lib.gz;"
            "yes 'library (a) {' | head -n 99 >deep.lib"),
      0);
  static const char *const cases[][2] = {
      {"gates.lib", "no plain flip-flop; is one of its files missing?"},
      {"gates.lib --liberty gates.lib", "both have the cell INV"},
      {"gates.lib --liberty fast.lib", "gates.lib is for 0.8 V and fast.lib for 1.1 V"},
      {"odd.lib", "odd.lib: time_unit is not a unit like 1ns"},
      {"cut.lib", "cut.lib:8: expected"},
      {"cut.lib.gz", "cut.lib.gz: unexpected end of file"},
      {"deep.lib", "at most 32 deep"},
      {"gates.lib --dont-use 'NOR*'", "--dont-use 'NOR*' matches no cell"},
      {"gates.lib --liberty registers.lib --dont-use INV", "no inverter"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Outcome outcome = shell("heddle synth --liberty %s", cases[i][0]);
    assert_status(outcome, STATUS_UNABLE);
    assert_contains(outcome.err, cases[i][1]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(files_of_different_units_become_one_library),
      cmocka_unit_test(functions_bind_as_liberty_says),
      cmocka_unit_test(a_split_library_gives_the_whole_one_s_result),
      cmocka_unit_test(bad_libraries_are_refused_with_the_cause),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
