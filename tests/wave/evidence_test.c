/* What a mismatch leaves: however late it comes, and whatever else is in the folder. */
#include <string.h>

#include "tests/support/test.h"

#define RUN "heddle run " ON_GTX480 "--rtl mine.v "

static int build_program(void **state) {
  (void)state;
  return shell("heddle new mine && heddle cc \"$ROOT/tests/wave/late.cu\" -o late").status;
}

/* The fault is in the reference, which compiles far quicker than Verilog. */
static void disagree_when(const char *condition) {
  char *text = xasprintf(
      "#include <stdlib.h>\n"
      "#include \"csim/sched/warp_reference.h\"\n"
      "typedef struct { WarpPort port, *gto; long clocks; } Faulty;\n"
      "static bool step(WarpPort *port, const WarpIn *in, WarpOut *out) {\n"
      "  Faulty *self = (Faulty *)port;\n"
      "  self->gto->step(self->gto, in, out);\n"
      "  self->clocks++;\n"
      "  out->demand = %s;\n"
      "  return true;\n"
      "}\n"
      "static void destroy(WarpPort *port) { free(port); }\n"
      "WarpPort *warp_scheduler_create(const WarpParams *params) {\n"
      "  Faulty *self = malloc(sizeof *self);\n"
      "  *self = (Faulty){{step, destroy}, warp_reference_create(params)};\n"
      "  return &self->port;\n"
      "}\n",
      condition);
  scratch_write("mine.c", text);
  free(text);
  shell("rm -rf mismatch*");
}

#define ON_THE_SFU "(in->ready & in->sfu) != 0"

/* Runs what a message prints after `label`. */
static Outcome obey(const char *message, const char *label, const char *before, const char *after) {
  assert_contains(message, label);
  const char *command = strstr(message, label) + strlen(label);
  return shell("%s %.*s %s", before, (int)strcspn(command, "\n"), command, after);
}

static void assert_reproduces(Outcome run, const char *before) {
  assert_status(run, 123);
  Outcome replay = obey(run.err, "replay:", before, "");
  assert_status(replay, 123);
  assert_contains(replay.err, "demand_o            1      0   <");
  Outcome wave = obey(run.err, "waveform:", before, "--save /dev/null");
  assert_status(wave, 0);
  assert_contains(wave.err, "the mismatch");
}

static void a_late_mismatch_is_replayed_from_what_was_kept(void **state) {
  (void)state;
  disagree_when(ON_THE_SFU);
  assert_reproduces(shell(RUN "./late 1 60000"), "");
  assert_status(shell("test $(wc -l <mismatch.replay) -lt 60"), 0);
  assert_reproduces(shell(RUN "./late 600 100"), "");
}

static void a_fault_that_needs_the_whole_run_gives_its_command(void **state) {
  (void)state;
  disagree_when("self->clocks == 200000");
  Outcome run = shell(RUN "--stats s.json --mismatch \"$PWD/it's\" ./late 1 60000 'a b'");
  assert_status(run, 123);
  assert_contains(run.err, "There is no replay");
  assert_status(shell("ls it* || ! rm s.json"), 1);
  assert_reproduces(obey(run.err, "and its waveform:", "cd /;", ""), "cd /;");
  assert_status(shell("test -e s.json"), 1);
  run = shell(RUN "--wave w.fst --wave-sms 0 --wave-cycles 200000- ./late 1 60000");
  assert_contains(obey(run.err, "  waveform:", "", "--save /dev/null").err, "the mismatch");
}

static void evidence_replaces_only_older_evidence(void **state) {
  (void)state;
  disagree_when(ON_THE_SFU);
  scratch_write("mismatch.replay", "my notes\n");
  for (int round = 0; round < 2; round++) {
    Outcome run = shell(RUN "./late 1 1");
    assert_contains(run.err, "--replay mismatch-2.replay\n");
    assert_reproduces(run, "");
  }
  assert_string_equal(scratch_read("mismatch.replay"), "my notes\n");
  assert_contains(shell("rm mismatch*; " RUN "--wave mismatch.fst --wave-sms 0 ./late 1 1").err,
                  "wave mismatch-2.fst\n");
}

static void runs_at_one_time_keep_their_own(void **state) {
  (void)state;
  disagree_when(ON_THE_SFU);
  Outcome outer = shell("mkdir -p sub; " RUN "sh -c 'env -u HEDDLE_RUN " RUN
                        "./late 3 1 2>inner; cd sub; ../late 2 1'");
  assert_contains(obey(scratch_read("inner"), "replay:", "", "").err, "launch 3)");
  assert_contains(obey(outer.err, "replay:", "", "").err, "launch 2)");
}

static void an_unknown_unit_or_folder_is_refused(void **state) {
  (void)state;
  Outcome outcome = shell("heddle run --record sm80 ./late 1 1");
  assert_status(outcome, 125);
  assert_contains(outcome.err, "sm0 to sm79, or dispatcher");
  outcome = shell("heddle run --mismatch absent/x ./late 1 1");
  assert_status(outcome, 125);
  assert_contains(outcome.err, "--mismatch: cannot write");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_late_mismatch_is_replayed_from_what_was_kept),
      cmocka_unit_test(a_fault_that_needs_the_whole_run_gives_its_command),
      cmocka_unit_test(evidence_replaces_only_older_evidence),
      cmocka_unit_test(runs_at_one_time_keep_their_own),
      cmocka_unit_test(an_unknown_unit_or_folder_is_refused),
  };
  return cmocka_run_group_tests(tests, build_program, NULL);
}
