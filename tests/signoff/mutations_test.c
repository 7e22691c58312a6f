/* Which changes are made to a source, and how they are shown. */
#include <stdio.h>
#include <string.h>

#include "tb/signoff/mutants.h"
#include "tests/support/test.h"

/* Each mutation's site as it then reads, a line for each. */
static const char *sites_of(const char *text, const char *define) {
  static char *all;
  size_t size;
  free(all);
  FILE *stream = open_memstream(&all, &size);
  char **defines = NULL;
  if (define) arrput(defines, (char *)define);
  Mutation *found = mutations_find(text, defines);
  for (const Mutation *each = found; each < found + arrlenu(found); each++)
    fprintf(stream, "%.*s%s%.*s\n", (int)(each->replaced.start - each->site.start),
            text + each->site.start, each->replacement, (int)(each->site.end - each->replaced.end),
            text + each->replaced.end);
  mutations_free(found);
  arrfree(defines);
  fclose(stream);
  return all;
}

static void terms_are_dropped_by_precedence(void **state) {
  (void)state;
  assert_string_equal(sites_of("assign y = a | b & ~c[i+1];", NULL),
                      "a & b & ~c[i+1]\na\nb & ~c[i+1]\n"
                      "a | b | ~c[i+1]\na | b\na | ~c[i+1]\n"
                      "a | b & c[i+1]\n");
}

static void statements_and_conditions_are_sites(void **state) {
  (void)state;
  assert_string_equal(sites_of("always_ff @(posedge clk) begin : named\n"
                               "  for (int i = 0; i < 4; i++) if (a <= b) q[i] <= 4'hA;\n"
                               "  else unique case (s) 2'd1, 2'd2: t = u; default: ; endcase\n"
                               "end : named",
                               NULL),
                      "1'b0\n1'b1\na < b\n;\nq[i] <= 4'hB;\nt = ~u;\n");
}

static void what_must_be_constant_is_left(void **state) {
  (void)state;
  assert_string_equal(sites_of("localparam W = N - 1; wire [W-1:0] x = {(W+1){(W-1)'(v[W-1:0])}};\n"
                               "sub #(.N(W + 1)) u (.a_i(!r), .y_o(y));",
                               NULL),
                      "~{(W+1){(W-1)'(v[W-1:0])}}\nr\n");
}

static void what_is_no_hardware_is_left(void **state) {
  (void)state;
  assert_string_equal(
      sites_of("// assign a = b;\n/* assign a = b; */ initial begin x = 1; end\n"
               "`define M(x) assign x = 1; \\\n assign z = 2;\n"
               "p: assert property (@(posedge c) a |=> !b) else n = n + 1;\n"
               "always @* begin assert (a && b); $display(\"a = b;\"); `CHECK(a, b + 1) end\n"
               "`ifndef SYNTHESIS\nassign s = t;\n`else\nassign s = u;\n`endif\n"
               "`ifdef FAST\nassign f = g;\n`else\nassign f = h;\n`endif\n",
               "FAST=1"),
      "~g\n");
}

static void broken_text_ends(void **state) {
  (void)state;
  static const char text[] =
      "always @* begin if (a ? {b, 'h} : (c) case (x) default assign \"\\ (* `else";
  for (size_t length = 0; length < sizeof text; length++) {
    char *part = xstrndup(text, length);
    assert_null(strstr(sites_of(part, NULL), "always"));
    free(part);
  }
}

static void a_diff_applies_to_the_source(void **state) {
  (void)state;
  Design design = {0};
  arrput(
      design.sources,
      (char *)scratch_write(
          "m.sv", "\xef\xbb\xbfmodule m;\r\n\r\n\r\n  assign y = a &\r\n    b;\r\nendmodule\r\n"));
  Mutants mutants;
  Error error = {0};
  assert_ok(mutants_find(&mutants, &design, &error), &error);
  assert_int_equal(arrlenu(mutants.all), 3);
  assert_int_equal(mutants.all[1].line, 4);
  char *diff = mutant_diff(&mutants.all[1]);
  scratch_write("m.diff", diff);
  assert_status(shell("patch --binary -F0 <m.diff"), 0);
  assert_contains(scratch_read("m.sv"), "\r\n  assign y = a;\r\nendmodule");
  free(diff);
  mutants_free(&mutants);
  arrfree(design.sources);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(terms_are_dropped_by_precedence),
                                     cmocka_unit_test(statements_and_conditions_are_sites),
                                     cmocka_unit_test(what_must_be_constant_is_left),
                                     cmocka_unit_test(what_is_no_hardware_is_left),
                                     cmocka_unit_test(broken_text_ends),
                                     cmocka_unit_test(a_diff_applies_to_the_source)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
