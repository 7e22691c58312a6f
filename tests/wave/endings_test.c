/* A run's waveform is whole however its program ends, and whatever it does to its process. */
#include <string.h>

#include "tests/support/test.h"

/* In a session of its own, for the program signals its whole group. The pipe stays open until the
 * waveform is written. */
#define RUN "rm -f out/*; setsid -w env --default-signal heddle run --wave out/w.fst --wave-sms 0 "
#define AND_WAIT " 2>&1 | cat"

static int build_program(void **state) {
  (void)state;
  return shell("mkdir out && heddle cc \"$ROOT/tests/wave/endings.cu\" -o endings").status;
}

/* Everything in the waveform but the names. */
static const char *changes(void) {
  assert_string_equal(shell("ls -A out").out, "w.fst\n");
  Outcome outcome = shell("fst2vcd out/w.fst >w.vcd && sed '1,/enddefinitions/d' w.vcd");
  assert_status(outcome, 0);
  return outcome.out;
}

static const char *changes_of(const char *arguments) {
  shell(RUN "%s" AND_WAIT, arguments);
  return changes();
}

static void a_sudden_end_keeps_every_cycle_before_it(void **state) {
  (void)state;
  const char *first = changes_of("--wave-kernels 1 ./endings");
  assert_true(strlen(first) > 10000);
  static const char *const endings[] = {"./endings _exit", "./endings crash", "./endings ctrl-c",
                                        "./endings terminate", "./endings kill-all"};
  for (size_t i = 0; i < COUNT_OF(endings); i++)
    if (strcmp(changes_of(endings[i]), first) != 0) fail_msg("%s lost changes", endings[i]);
}

static void an_end_within_a_kernel_keeps_its_start(void **state) {
  (void)state;
  assert_contains(shell(RUN "./endings alarm" AND_WAIT).out, "signal 14");
  assert_contains(changes(), "\nb00000000000000000000000000000010 $\n"); /* the launch */
}

static void a_program_may_fork_and_close_its_files(void **state) {
  (void)state;
  const char *both = changes_of("./endings");
  assert_status(shell(RUN "./endings fork"), 0);
  assert_true(!strcmp(changes(), both));
  assert_status(shell(RUN "./endings close"), 0);
  assert_true(!strcmp(changes(), both));
}

static void a_script_keeps_all_its_programs(void **state) {
  (void)state;
  assert_status(shell(RUN "sh -c './endings _exit; ./endings'"), 0);
  changes();
  assert_string_equal(shell("grep -c '^scount ' w.vcd").out, "3\n");
  assert_contains(scratch_read("w.vcd"),
                  "\nb00000000000000000000000000000011 $\n"); /* the launch */
  assert_status(shell("sed -n 's/^#//p' w.vcd | sort -cnu"), 0);
}

static void scratch_files_follow_tmpdir(void **state) {
  (void)state;
  assert_status(
      shell("mkdir -p 'José tmp'; export TMPDIR=\"$PWD/José tmp\"; " RUN
            "sh -c './endings; for child in $(grep -ls \"^PPid:.$PPID$\" /proc/*/status); do "
            "readlink ${child%%status}fd/*; done >open; true'"),
      0);
  assert_status(shell("grep -q 'José tmp/.*fst (deleted)' open"), 0);
  assert_status(shell("grep deleted open | grep -v -e memfd: -e \"^$PWD/\""), 1);
  assert_string_equal(shell("ls -A 'José tmp'").out, "");
}

static void a_waveform_that_cannot_be_written_fails_the_run(void **state) {
  (void)state;
  Outcome outcome = shell(RUN "sh -c 'rm -r out; ./endings; mkdir out'");
  assert_status(outcome, 125);
  assert_contains(outcome.err, "cannot write the waveform");
}

static void a_program_that_never_starts_spares_the_last_waveform(void **state) {
  (void)state;
  const char *last = changes_of("./endings");
  assert_contains(shell("heddle run --wave out/w.fst --wave-sms 0 false").err, "was not written");
  assert_true(!strcmp(changes(), last));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_sudden_end_keeps_every_cycle_before_it),
      cmocka_unit_test(an_end_within_a_kernel_keeps_its_start),
      cmocka_unit_test(a_program_may_fork_and_close_its_files),
      cmocka_unit_test(a_script_keeps_all_its_programs),
      cmocka_unit_test(scratch_files_follow_tmpdir),
      cmocka_unit_test(a_waveform_that_cannot_be_written_fails_the_run),
      cmocka_unit_test(a_program_that_never_starts_spares_the_last_waveform),
  };
  return cmocka_run_group_tests(tests, build_program, NULL);
}
