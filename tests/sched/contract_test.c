/* A policy that breaks the contract of a shared module is caught by the assertion's name. */
#include "tests/support/test.h"

#define RR "rtl/dispatch/policies/dispatch_rr.v"

/* The walk starts again as a block is taken, which no output shows in that cycle. */
#define RESTART "s/(start),/(start || picking),/"

static void plant(const char *edit, const char *file) {
  assert_status(shell("rm -rf rtl tb && cp -r \"$ROOT/build/share/heddle/rtl\" . &&"
                      " ln -s \"$ROOT/tb\" . && sed -i '%s' %s",
                      edit, file),
                0);
}

static void check_caught(Outcome outcome, int status, const char *text, const char *name) {
  assert_status(outcome, status);
  assert_contains(text, name);
}

static void the_benches_name_it(void **state) {
  (void)state;
  plant(RESTART, RR);
  Outcome outcome = shell("heddle verify --rtl " RR " --block-sched rr");
  check_caught(outcome, 123, outcome.err, "u_walk.take_needs_a_block");
}

static void icarus_names_it(void **state) {
  (void)state;
  Outcome outcome = shell(
      "heddle verify --block-sched rr --cycles 500 --export vectors && cd vectors &&"
      " sed -i '" RESTART
      "' rtl/dispatch_rr.v && iverilog -g2005 -o bench -f files.f && vvp bench");
  check_caught(outcome, 1, outcome.out, "u_walk.take_needs_a_block");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_benches_name_it),
      cmocka_unit_test(icarus_names_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
