/* The DPI-C and cocotb examples of an installed Heddle pass a right scheduler and fail a wrong one.
 */
#include "base/file.h"
#include "tests/support/test.h"

/* The warp template avoids the last warp, and its reference still prefers it. */
#define PLANT "sed -i '/candidates =/s/eligible, /&~/' mine.v && "

#define COCOTB "\"$ROOT\"/build/cocotb/bin/python \"$EXAMPLES\"/cocotb/test_scheduler.py "

static char *work; /* make, which Verilator starts, refuses a folder with a space in its path */

static Outcome installed(const char *command) {
  return shell(
      "PATH=\"$PWD/prefix/bin:$PATH\" EXAMPLES=\"$PWD/prefix/share/heddle/examples\"; cd '%s' && "
      "%s",
      work, command);
}

static int install(void **state) {
  (void)state;
  Error error = {0};
  assert_ok((work = make_scratch_folder(&error)), &error);
  assert_status(shell("make -s -C \"$ROOT\" install PREFIX=\"$PWD/prefix\""), 0);
  return 0;
}

static int clean_up(void **state) {
  (void)state;
  remove_scratch_folder(work);
  return 0;
}

static void assert_fails_with(Outcome outcome, const char *message) {
  assert_int_not_equal(outcome.status, 0);
  assert_contains(outcome.out, message);
}

static void the_systemverilog_example_finds_a_planted_bug(void **state) {
  (void)state;
  Outcome right =
      installed("rm -f mine.* && heddle new mine && \"$EXAMPLES\"/dpi/run.sh mine.c mine.v");
  assert_status(right, 0);
  assert_contains(right.out, "PASS: ");
  assert_fails_with(installed(PLANT "\"$EXAMPLES\"/dpi/run.sh mine.c mine.v"),
                    "the warp scheduler disagrees with the reference at cycle");
}

static void the_cocotb_example_finds_a_planted_bug(void **state) {
  (void)state;
  Outcome right = installed("rm -f mine.* && heddle new mine && " COCOTB "mine.v");
  assert_status(right, 0);
  assert_contains(right.out, "decisions agreed");
  assert_fails_with(installed(PLANT COCOTB "mine.v"),
                    "the warp scheduler disagrees with the reference at cycle");
}

static void it_takes_a_dispatcher_and_sees_an_unknown(void **state) {
  (void)state;
  assert_status(installed("heddle new turns --port block && " COCOTB "turns.v block"), 0);
  assert_fails_with(
      installed("sed -i \"/assign stolen_o/s/'b0/'bx/\" turns.v && " COCOTB "turns.v block"),
      "stolen_o is x or z at cycle");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_systemverilog_example_finds_a_planted_bug),
      cmocka_unit_test(the_cocotb_example_finds_a_planted_bug),
      cmocka_unit_test(it_takes_a_dispatcher_and_sees_an_unknown),
  };
  return cmocka_run_group_tests_name("own_flow", tests, install, clean_up);
}
