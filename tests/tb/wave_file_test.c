/* What --wave writes, read back through GTKWave's fst2vcd. */
#include <string.h>

#include "tests/support/test.h"

#define RUN "heddle run " ON_GTX480 "--wave w.fst "

/* Prints each value of the signal at a path, as "CYCLE VALUE" lines. */
static const char values_script[] =
    "/^\\$scope/ { path = path \".\" $3 }\n"
    "/^\\$upscope/ { sub(/\\.[^.]*$/, \"\", path) }\n"
    "/^\\$var/ && path \".\" $5 == \".heddle.\" name { code = $4 }\n"
    "/^#/ { cycle = int(substr($0, 2) / 10) }\n"
    "/^[bs]/ && code != \"\" && $2 == code { print cycle, substr($1, 2) }\n";

static const char *values(const char *signal) {
  scratch_write("values.awk", values_script);
  return shell("fst2vcd w.fst | awk -v name=%s -f values.awk", signal).out;
}

static void the_rtl_the_reference_and_the_model_stand_side_by_side(void **state) {
  (void)state;
  assert_status(shell(RUN "--wave-sms 1 triad"), 0);
  const char *issues = values("sm1.port.issue_o");
  assert_true(strlen(issues) > 10000);
  assert_string_equal(values("sm1.reference.issue_o"), issues);
  assert_string_equal(values("sm1.rtl.issue_o"), issues);
  assert_string_equal(values("sm0.port.issue_o"), "");
  assert_contains(values("sm1.warps.state0"), " issued\n");
  assert_contains(values("kernel"), "triad");
  assert_contains(values("dispatcher.port.sm_o"), " 0001110\n");
}

static void a_window_limits_the_cycles_and_the_launches(void **state) {
  (void)state;
  assert_status(shell(RUN "--wave-sms 0 --set sim.skip=off --wave-cycles 100-101,200 triad"), 0);
  assert_string_equal(values("cycle"),
                      "100 0000000000000000000000000000000000000000000000000000000001100100\n"
                      "101 0000000000000000000000000000000000000000000000000000000001100101\n"
                      "200 0000000000000000000000000000000000000000000000000000000011001000\n");
  assert_status(shell(RUN "--wave-sms 0 --wave-kernels 2 jacobi"), 0);
  assert_string_equal(strchr(values("launch"), ' '), " 00000000000000000000000000000010\n");
  assert_status(shell(RUN "--wave-sms 0 --wave-kernels jacobi jacobi"), 0);
  assert_contains(values("kernel"), " jacobi\n");
  assert_contains(shell(RUN "--wave-sms 0 --wave-kernels absent triad").err, "waveform is empty");
}

static void a_bad_window_is_refused_before_the_program_starts(void **state) {
  (void)state;
  static const char *const cases[][2] = {{RUN "--wave-sms 15", "--wave-sms"},
                                         {RUN "--wave-cycles 9-3", "--wave-cycles"},
                                         {RUN "--wave-cycles 1,,2", "--wave-cycles"},
                                         {"heddle run --wave-sms 0", "need --wave"},
                                         {"heddle run --wave no/w.fst", "no/w.fst"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Outcome outcome = shell("%s triad", cases[i][0]);
    assert_status(outcome, 125);
    assert_contains(outcome.err, cases[i][1]);
    assert_string_equal(outcome.out, "");
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_rtl_the_reference_and_the_model_stand_side_by_side),
      cmocka_unit_test(a_window_limits_the_cycles_and_the_launches),
      cmocka_unit_test(a_bad_window_is_refused_before_the_program_starts),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
