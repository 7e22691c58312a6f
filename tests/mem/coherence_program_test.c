/* The litmus tests of coherence.cu, through the compiler, the runtime and the SMs. */
#include "tests/support/test.h"

static int compile(void **state) {
  (void)state;
  return shell("heddle cc \"$ROOT/tests/mem/coherence.cu\" -o coherence").status;
}

static Outcome run(const char *gpu, const char *coherence, bool unfenced) {
  return shell("heddle run --engine model --gpu %s --coherence %s ./coherence %d", gpu, coherence,
               unfenced);
}

static void litmus_tests_pass_on_every_gpu(void **state) {
  (void)state;
  static const char *const gpus[] = {"gtx480", "v100", "oaws30", "reuse15", "reuse3"};
  for (size_t i = 0; i < COUNT_OF(gpus); i++) {
    assert_string_equal(run(gpus[i], "gpu", false).out, "ok\n");
    assert_string_equal(run(gpus[i], "denovo", false).out, "ok\n");
  }
}

static void a_missing_fence_reads_stale_data(void **state) {
  (void)state;
  assert_string_equal(run("gtx480", "gpu", true).out, "stale messages: 128, not 0\n");
  assert_string_equal(run("gtx480", "denovo", true).out, "stale messages: 128, not 0\n");
}

static void caches_that_cannot_be_built_are_refused(void **state) {
  (void)state;
  Outcome outcome = shell("heddle run --gpu gtx480 --set l1.size_kb=48 ./coherence");
  assert_status(outcome, 125);
  assert_contains(outcome.err, "l1.size_kb and l1.ways give 96 sets");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(litmus_tests_pass_on_every_gpu),
      cmocka_unit_test(a_missing_fence_reads_stale_data),
      cmocka_unit_test(caches_that_cannot_be_built_are_refused),
  };
  return cmocka_run_group_tests(tests, compile, NULL);
}
