/* A study's shipped workloads fill the GPU that it runs on. */
#include "tests/support/test.h"

/* The runs are stopped at once: only what they were asked to do matters. */
static const char *arguments_on(const char *gpu) {
  assert_status(
      shell("printf '[study]\\nworkloads = registers\\n[programs]\\nown = chacha 64\\n[options]\\n"
            "engine = model\\nopt = none\\nmax-cycles = 1\\ngpu = %s\\n' >s.ini && "
            "rm -rf out && heddle sweep s.ini -o out",
            gpu),
      125);
  return shell("grep -ho '\"command\": [^]]*' out/chacha*.json out/own*.json | tr -dc '0-9\\n'")
      .out;
}

static void the_baseline_s_gpu_picks_the_size(void **state) {
  (void)state;
  assert_string_equal(arguments_on("gtx480"), "30720\n64\n");
  assert_string_equal(arguments_on("v100"), "163840\n64\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_baseline_s_gpu_picks_the_size)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
