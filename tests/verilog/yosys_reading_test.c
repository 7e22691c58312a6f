/* What Yosys makes of constructs that its slang would refuse as they stand. */
#include "base/links.h"
#include "tb/cosim/yosys/yosys.h"
#include "tests/support/test.h"

/* Reads a module of `body` into unit.il. Returns "", or the refusal. */
static const char *read_module(const char *body) {
  char *text = xasprintf(
      "module inner (input a); wire r = !a; endmodule\n"
      "module m (input clk, input [3:0] a, output logic [3:0] y);\n%s\nendmodule\n",
      body);
  Design design = {.file = path_without_links(scratch_write("m.sv", text)), .top = xstrdup("m")};
  Error error = {0};
  char *rtlil = yosys_read(&design, &(YosysReading){0}, &error);
  scratch_write("unit.il", rtlil ? rtlil : "");
  scratch_write("refusal", rtlil ? "" : error.message);
  error_clear(&error);
  design_free(&design);
  free(rtlil);
  free(text);
  return scratch_read("refusal");
}

static void each_computes_what_a_simulator_would(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      /* and y, where a is 2 */
      {"assign y = {$onehot(a), !$onehot0(a), $onehot(a + 1), $onehot0(a & 1)};", "1001"},
      {"assign y = {!$isunknown({a, \")\"}), 3'($time)};", "1000"},
      {"always @* begin y = 0; repeat (2) repeat (3) y = y + a; end", "1100"},
      {"inner u (a[0]); assign y = 4'(u.r);", "0001"},
      {"assign y = a; final $display(\"sequence ( %0d\", a); // property", "0010"},
      {"always @* if (a == 3) $fatal(1, \"no\"); else y = a; always @* $stop;", NULL},
      {"`define CHECK(n, p) n: assert property (@(posedge clk) \\\n  (p)) else $error(`\"n`\");\n"
       "sequence s; a ##1 a; endsequence : s\n`CHECK(k, s |=> a)\nassign y = ~a;",
       "1101"},
      {"assign y = a; endmodule bind m absent u (.*); module rest;", "0010"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const char *refusal = read_module(cases[i][0]);
    if (!cases[i][1]) {
      assert_contains(refusal, "a latch holds y");
      continue;
    }
    assert_string_equal(refusal, "");
    assert_contains(shell("\"$ROOT\"/build/lib/heddle/tools/bin/yosys -p 'read_rtlil unit.il; eval "
                          "-set a 2 -show y unit' | grep 'Eval result'")
                        .out,
                    cases[i][1]);
  }
}

static void places_are_the_users_own(void **state) {
  (void)state;
  assert_string_equal(read_module("property p;\n  a |=> a;\nendproperty\nassign y = a + 1;"), "");
  char *file = path_without_links(scratch_path("m.sv"));
  char *cell = xasprintf("\"%s:6.", file), *fault = xasprintf("\n%s:5:", file);
  assert_contains(scratch_read("unit.il"), cell);
  assert_contains(read_module("initial $display(\n1);\nassign y = absent;"), fault);
  free(file);
  free(cell);
  free(fault);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(each_computes_what_a_simulator_would),
                                     cmocka_unit_test(places_are_the_users_own)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
