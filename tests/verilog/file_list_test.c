/* Lists of files, as teams and their editors write them. */
#include "tb/cosim/verilator/file_list.h"

#include <stdio.h>
#include <string.h>

#include "base/links.h"
#include "tests/support/test.h"

static int prepare(void **state) {
  (void)state;
  setenv("TEAM_IP", scratch_path("ip"), 1);
  return shell(
             "mkdir -p sim rtl 'my inc' c++ ip && touch rtl/a.sv rtl/b.sv 'rtl/c d.sv' rtl/model.c "
             "ip/a.sv sim/a.sv rtl/cells.v")
      .status;
}

static void print_all(FILE *stream, const char *mark, char *const *texts) {
  char *root = path_without_links(scratch_folder());
  for (size_t i = 0; i < arrlenu(texts); i++)
    fprintf(stream, "%s%s;", mark, texts[i] + (texts[i][0] == '/' ? strlen(root) + 1 : 0));
  free(root);
}

/* All that sim/top.f gives, with a mark before each kind; or its error. */
static const char *read_list(const char *text) {
  Design design = {.file = path_without_links(scratch_write("sim/top.f", text))};
  Error error = {0};
  FILE *stream = fopen(scratch_path("found"), "w");
  if (file_list_read(&design, &error)) {
    print_all(stream, "", design.listed);
    print_all(stream, "v:", design.libraries);
    print_all(stream, "D:", design.defines);
    print_all(stream, "ext:", design.extensions);
    print_all(stream, "I:", design.folders);
  } else {
    fputs(error.message, stream);
  }
  fclose(stream);
  error_clear(&error);
  design_free(&design);
  return scratch_read("found");
}

static void every_spelling_gives_the_same_files(void **state) {
  (void)state;
  static const char *const lists[] = {
      "../rtl/a.sv\n\"../rtl/c d.sv\"\n",
      "\xef\xbb\xbf../rtl/a.sv\r\n\r\n../rtl/c d.sv  \r\n",
      "# first\r../rtl/a.sv\r'../rtl/c d.sv'",
      "// first\n../rtl/a.sv // why\n/* not\n../rtl/b.sv */ ../rtl/c\\ d.sv # last\n",
      "..\\rtl\\a.sv \\\n\t..\\rtl\\c d.sv\n",
      "-sv -timescale 1ns/1ps --top-module tb -Wall ../rtl/a.sv ../rtl/c d.sv ../rtl/./a.sv",
      "$TEAM_IP/../rtl/a.sv\n\"${TEAM_IP}/../rtl/c d.sv\"\n$(TEAM_IP)/../rtl/a.sv\n"};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    assert_string_equal(read_list(lists[i]), "rtl/a.sv;rtl/c d.sv;I:rtl;I:sim;");
}

static void options_keep_their_order(void **state) {
  (void)state;
  assert_string_equal(
      read_list("a.sv +incdir+../ip+../my inc\n+incdir+../c++ -I../rtl -y ../ip -v ../rtl/cells.v\n"
                "+libext+.vg+.vlib +define+A+B=8'hff+C=(1+2) -DA=2 +define+S=\"x + y\"\n"),
      "sim/a.sv;v:rtl/cells.v;D:B=8'hff;D:C=(1+2);D:A=2;D:S=\"x + y\";ext:.vg;ext:.vlib;"
      "I:ip;I:my inc;I:c++;I:rtl;I:sim;");
}

static void a_nested_list_starts_where_its_option_says(void **state) {
  (void)state;
  scratch_write("ip/ip.f", "a.sv\n");
  scratch_write("rtl/own.f", "b.sv\n");
  assert_string_equal(read_list("-F ../ip/ip.f"), "ip/a.sv;I:ip;I:sim;");
  assert_string_equal(read_list("-f ../ip/ip.f"), "sim/a.sv;I:sim;");
  assert_string_equal(read_list("-f ../rtl/own.f"), "rtl/b.sv;I:rtl;I:sim;");
}

static void a_mistake_is_named_with_its_place(void **state) {
  (void)state;
  scratch_write("rtl/bad.f", "\n\nabsent.sv\n");
  static const char *const cases[][2] = {
      {"a.sv\r\nb.sv\r\n", "top.f:2: cannot find the file 'b.sv'"},
      {"-F ../rtl/bad.f", "bad.f:3: cannot find the file 'absent.sv'"},
      {"/* a\nb */ +incdir+nowhere", "top.f:2: cannot find the folder 'nowhere'"},
      {"$NO_SUCH_VARIABLE/a.sv", "top.f:1: the environment has no variable NO_SUCH_VARIABLE"},
      {"a.sv -f top.f", "name itself"},
      {"a.sv -cm line", "top.f:1: Heddle does not know the option -cm"},
      {"a.sv -GN=3", "--set rtl.N=3"},
      {"a.sv -y", "-y needs a value"},
      {"a.sv +define+3X", "'3X' is not a macro"},
      {"\"a.sv\n", "top.f:1: this quote has no end"},
      {"a.sv /* b", "this comment has no end"},
      {"../rtl/model.c", "model.c is not Verilog"},
      {"// nothing\n", "lists no Verilog file"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) assert_contains(read_list(cases[i][0]), cases[i][1]);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_spelling_gives_the_same_files),
      cmocka_unit_test(options_keep_their_order),
      cmocka_unit_test(a_nested_list_starts_where_its_option_says),
      cmocka_unit_test(a_mistake_is_named_with_its_place),
  };
  return cmocka_run_group_tests(tests, prepare, NULL);
}
