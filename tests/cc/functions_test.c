/* Every device function on special and random operands: against the host's, and against nvcc's. */
#include <inttypes.h>

#include "base/file.h"
#include "tests/support/test.h"

#define COMPILE "heddle cc -w \"$ROOT/tests/cc/programs/every_function.cu\" "
#define RUN "heddle run --engine functional "

static uint64_t seed;

static void assert_ok_printed(Outcome outcome) {
  assert_string_equal(outcome.out, "ok\n");
  assert_status(outcome, 0);
}

static void maths_is_the_hosts(void **state) {
  (void)state;
  assert_ok_printed(shell(COMPILE "-DREFERENCES -o ours && " RUN "./ours %" PRIu64 " host", seed));
}

/* With no options, clang's build is the one above. */
static void results_are_nvccs(void **state) {
  const char *options = *state;
  if (!file_exists("/usr/local/cuda/bin/nvcc")) skip();
  if (*options) assert_status(shell(COMPILE "%s -o ours", options), 0);
  assert_status(shell(COMPILE "--compiler nvcc -Xptxas -O0 %s -o theirs && " RUN "./theirs %" PRIu64
                              " write results",
                      options, seed),
                0);
  assert_ok_printed(shell(RUN "./ours %" PRIu64 " compare results", seed));
}

#define WITH(options) {"results_are_nvccs " options, results_are_nvccs, .initial_state = options}

int main(void) {
  seed = test_seed(1);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(maths_is_the_hosts),
      WITH(""),
      WITH("-DSINGLE_ONLY -ftz=true -prec-div=false -prec-sqrt=false"),
      WITH("-DSINGLE_ONLY -use_fast_math"),
  };
  return cmocka_run_group_tests_name("functions", tests, NULL, NULL);
}
