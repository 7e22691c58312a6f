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

static void each_size_is_a_program(void **state) {
  (void)state;
  scratch_write("s.ini",
                "[study]\nworkloads = matmul\n[programs]\nheat = jacobi {n} {Steps}\n"
                "as-is = jacobi ${m}\n[sizes]\nn = 32, 64\nsteps = 1\nworkloads = 10% 12% 35%\n"
                "[options]\nengine = functional\ngpu = gtx480\n");
  assert_status(shell("rm -rf out && heddle sweep s.ini -o out"), 125);
  assert_string_equal(shell("cut -d, -f1,4 out/results.csv | xargs").out,
                      "program,status matmul/16,0 matmul/64,0 heat/32/1,0 heat/64/1,0 as-is,2\n");
  assert_contains(shell("cat out/heat_64*.json").out, "[\"jacobi\", \"64\", \"1\"]");
  assert_contains(shell("cat out/matmul_64*.json").out, "[\"matmul\", \"64\"]");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(each_size_is_a_program),
                                     cmocka_unit_test(the_baseline_s_gpu_picks_the_size)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
