/* heddle wave, and its layouts in the real GTKWave. */
#include "tests/support/test.h"

static int record_a_run(void **state) {
  (void)state;
  return shell(
             "heddle run --warp-sched oaws-static --wave 'my $run.fst' --wave-sms 1 --wave-cycles "
             "5000-6500 reduce")
      .status;
}

/* GTKWave drops an unknown signal in silence, so ask it what it has loaded. */
static void assert_layout_loads(const char *unit) {
  scratch_write("list.tcl",
                "foreach signal [gtkwave::getDisplayedSignals] { puts $signal }\n"
                "gtkwave::/File/Quit\n");
  assert_status(
      shell("heddle wave 'my $run.fst' --unit %s --save saved.gtkw &&\n"
            "xvfb-run -a gtkwave -S list.tcl 'my $run.fst' saved.gtkw >shown &&\n"
            "grep '^heddle\\.' saved.gtkw >asked && grep '^heddle\\.' shown | diff asked -",
            unit),
      0);
  /* Every signal that was recorded at the port has a place, but the reset. */
  Outcome missing = shell(
      "fst2vcd 'my $run.fst' | awk '/^.scope/ { path = path \".\" $3 } /enddefinitions/ { exit }\n"
      "  /^.upscope/ { sub(/\\.[^.]*$/, \"\", path) } /^.var/ { print substr(path, 2) \".\" $5 $6 "
      "}' |\n"
      "sed 's/$end$//' | grep -E '^heddle.%s.(port|reference|warps)' | grep -vxFf shown",
      unit);
  char *reset = xasprintf("heddle.%s.port.rst_ni\n", unit);
  assert_string_equal(missing.out, reset);
  free(reset);
}

static void gtkwave_finds_every_signal_of_each_port(void **state) {
  (void)state;
  assert_layout_loads("sm1");
  assert_contains(scratch_read("saved.gtkw"), "@c00200\n-Each warp's instruction\n");
  assert_layout_loads("dispatcher");
  assert_contains(scratch_read("saved.gtkw"), "members.sh\nheddle.dispatcher.port.ready_i[79:0]\n");
}

static void a_picture_needs_no_display(void **state) {
  (void)state;
  Outcome outcome = shell(
      "mkdir 'José $s' && built=$(dirname \"$(command -v heddle)\")/.. &&\n"
      "cp -r \"$built/bin\" \"$built/share\" 'José $s' &&\n"
      "env -u DISPLAY TMPDIR='José $s' timeout 100 'José $s/bin/heddle' wave 'my $run.fst' --png "
      "'[exit] {x.png'");
  assert_status(outcome, 0);
  assert_contains(outcome.err, "showing sm1 at cycle");
  assert_string_equal(shell("head -c 4 '[exit] {x.png' | tail -c 3").out, "PNG");
}

static void ctrl_c_leaves_nothing_of_the_display(void **state) {
  (void)state;
  scratch_write("gtkwave", "#!/bin/sh\nkill -INT 0\n");
  assert_status(
      shell("mkdir fake tmp && install gtkwave fake && PATH=\"$PWD/fake:$PATH\" "
            "TMPDIR=$PWD/tmp setsid env --default-signal heddle wave 'my $run.fst' --png x.png"),
      130);
  assert_string_equal(shell("ls -A tmp").out, "");
}

static void masks_are_shown_as_their_members(void **state) {
  (void)state;
  assert_string_equal(
      shell("printf '0\\n11110001\\n0110\\n' | \"$ROOT/build/share/heddle/waves/members.sh\"").out,
      "-\n0 4-7\n1-2\n");
}

static void what_is_not_there_is_named(void **state) {
  (void)state;
  Outcome outcome = shell("heddle wave 'my $run.fst' --unit sm2 --save x.gtkw");
  assert_status(outcome, 125);
  assert_contains(outcome.err, "unknown unit 'sm2'; did you mean 'sm1'?");
  assert_contains(shell("echo text >x.fst; heddle wave x.fst").err, "x.fst is not an FST waveform");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(gtkwave_finds_every_signal_of_each_port),
      cmocka_unit_test(a_picture_needs_no_display),
      cmocka_unit_test(ctrl_c_leaves_nothing_of_the_display),
      cmocka_unit_test(masks_are_shown_as_their_members),
      cmocka_unit_test(what_is_not_there_is_named),
  };
  return cmocka_run_group_tests(tests, record_a_run, NULL);
}
