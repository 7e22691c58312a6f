/* A sweep redoes a run when, and only when, something that it used has changed. */
#include <string.h>

#include "tests/support/test.h"

static int build_programs(void **state) {
  (void)state;
  scratch_write("peek.c",
                "#include <stdio.h>\nint main(void) { return !fopen(\"peeked\", \"r\"); }");
  return shell("gcc -static peek.c -o peek && heddle cc \"$ROOT/tests/sweep/sizes.cu\" -o sizes")
      .status;
}

/* The program is a script that ends with a launch. */
static void write_study(const char *script, const char *options) {
  scratch_write("p.sh", xasprintf("#!/bin/sh\n%s\nexec ./sizes 0\n", script));
  scratch_write(
      "s.ini",
      xasprintf(
          "[study]\nrepeats = 1\n[programs]\na = p.sh in=n.txt\n[options]\nengine = model\n%s\n",
          options));
  assert_status(shell("chmod +x p.sh; rm -rf out"), 0);
}

/* `command` goes in front of the sweep's. `cause` is NULL if nothing may be run. */
static void assert_redone(const char *command, const char *cause) {
  Outcome outcome = shell("%s heddle sweep s.ini -o out", command);
  assert_status(outcome, 0);
  assert_contains(outcome.err, cause ? cause : " 0 done now");
}

static void files_count_however_they_are_reached(void **state) {
  (void)state;
  write_study(
      "cat \"${1#in=}\" link; ./peek; (cd sub; [ -e later ]); echo data/*\n"
      "ln -s far own; cat own; rm own",
      "");
  static const char *const steps[][2] = {
      {"mkdir data sub; echo 1 >n.txt; echo 1 >one; echo 2 >two; ln -s one link;", "1 done now"},
      {"touch n.txt; : >unrelated; : >sub/unrelated;", NULL},
      {"cp -p n.txt old; echo 2 >n.txt; touch -r old n.txt;", "n.txt changed"},
      {": >peeked;", "peeked changed"},
      {": >sub/later;", "sub/later changed"},
      {": >data/new;", "data changed"},
      {"ln -sf two link;", "link changed"},
      {": >far;", "far changed"},
      {"echo 1 >far;", "far changed"},
      {"rm n.txt;", "n.txt changed"},
      {"SSH_TTY=9 SLURM_JOB_ID=1 TMPDIR=$PWD/sub", NULL},
      {"SIZE=secret", "$SIZE changed"},
      {"! grep -rq secret out &&", "$SIZE changed"},
      {"", NULL}};
  for (size_t i = 0; i < COUNT_OF(steps); i++) assert_redone(steps[i][0], steps[i][1]);
}

static void a_change_during_the_run_counts(void **state) {
  (void)state;
  write_study("cat n.txt; if [ -e pause ]; then echo >gate; echo >gate2; fi", "");
  shell("echo 1 >n.txt; mkfifo gate gate2; : >pause");
  assert_redone("(cat gate; echo 2 >n.txt; echo 1 >n.txt; cat gate2) &", "n.txt changed while it");
  assert_redone("(cat gate gate2) &", "again: ");
  assert_redone("", NULL);
}

static void its_own_writes_do_not(void **state) {
  (void)state;
  write_study(
      "n=$(cat count); echo $((n + 1)) >count; echo x >>list; echo x >made; cat made\n"
      "mkdir t; cp made t/a; mv t/a t/b; ls . t; rm -r t; (sleep 0.3; cat made >late) &",
      "");
  assert_redone("echo 1 >count; : >late;", "1 done now");
  assert_redone("timeout 20 sh -c 'until [ -s late ]; do sleep 0.1; done' &&", NULL);
  assert_redone("echo y >made; echo y >list;", NULL);
  assert_redone("echo 7 >count;", "count changed");
  assert_string_equal(scratch_read("count"), "8\n");
}

static void runs_take_turns_at_a_file(void **state) {
  (void)state;
  write_study("echo $$ >scratch; sleep 0.3; [ $(cat scratch) = $$ ] || exit 9",
              "warp-sched = gto lrr swl");
  Outcome outcome = shell("heddle sweep s.ini -o out -j 3");
  assert_status(outcome, 0);
  assert_contains(outcome.err, "3 runs took turns to write");
  assert_redone("", NULL);
}

static void what_cannot_be_followed_is_out_of_date(void **state) {
  (void)state;
  write_study("cat pipe", "");
  assert_redone("mkfifo pipe; echo 1 >pipe &", "never count as up to date: it reads the pipe");
  assert_redone("echo 2 >pipe &", "1 done now");
}

static void a_compiled_program_and_a_table_count(void **state) {
  (void)state;
  scratch_write("n.cu",
                "#include \"n.h\"\n__global__ void k() {}\nint main() { k<<<N, 1>>>(); }\n");
  scratch_write("s.ini", "[study]\nrepeats = 1\n[programs]\na = n.cu\n[options]\nrtl = mine.v\n");
  shell(
      "heddle new mine; mkdir inc; echo '#define N 1' >inc/n.h; echo 1 >t.hex\n"
      "sed -i 's/^endmodule/reg [3:0] t [0:0];\\ninitial $readmemh(\"t.hex\", t);\\n&/' mine.v");
  assert_redone("rm -rf out; CPATH=inc", "1 done now");
  assert_redone(": >report.html; CPATH=inc", NULL);
  assert_redone("echo 2 >t.hex; CPATH=inc", "t.hex changed");
  assert_redone("echo '#define N 2' >n.h; CPATH=inc", "its program or options changed");
  assert_redone("find \"$ROOT/build/share\" -name warp_ports.vh -exec cp {} . \\; ; CPATH=inc",
                "1 done now");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(files_count_however_they_are_reached),
      cmocka_unit_test(a_change_during_the_run_counts),
      cmocka_unit_test(its_own_writes_do_not),
      cmocka_unit_test(runs_take_turns_at_a_file),
      cmocka_unit_test(what_cannot_be_followed_is_out_of_date),
      cmocka_unit_test(a_compiled_program_and_a_table_count),
  };
  return cmocka_run_group_tests(tests, build_programs, NULL);
}
