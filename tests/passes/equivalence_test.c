/* Random kernels leave the same memory after each pass, with a profile from another input, and
 * after their new text has been printed and parsed again. */
#include <inttypes.h>
#include <string.h>

#include "csim/ptx/liveness.h"
#include "sw/passes/compiler.h"
#include "sw/passes/pass.h"
#include "tests/ptx/module.h"
#include "tests/ptx/random_kernel.h"
#include "tests/support/test.h"

/* Everything that the passes can report; a run in which one never happens proves too little. */
static const char *const deeds[] = {
    "for occupancy",        "for length",        "trace: if-conversion", "above a branch",
    "above a whole region", "with compensation", "1 predicated",         "1 renamed",
    "trace: rejected"};
static uint64_t times_done[COUNT_OF(deeds)];

/* The register file varies with the seed, so that the occupancy sometimes binds. */
static PtxModule *optimised(const char *text, const char *passes, const Profile *profile,
                            uint64_t seed) {
  GpuConfig config = config_default();
  config.sm_registers = 8192 + 4096 * (uint32_t)(seed % 8);
  char *explanation;
  size_t size;
  CompilerOptions options = {.config = &config,
                             .profile = profile,
                             .backend = BACKEND_CPU,
                             .seed = seed,
                             .skips_lowering = true,
                             .explanation = open_memstream(&explanation, &size)};
  Error error = {0};
  PtxModule *module = parse_text(text);
  Job job = {module, ptx_find_function(module, "random"), &options, .profile = NULL};
  job.profile = profile_find(profile, job.function);
  survey_occupancy(&job);
  int limit = job.ceiling[ptx_peak_registers(module, job.function)];
  assert_ok(passes_parse(&options.passes, passes, &error), &error);
  assert_ok(compiler_run(module, &options, &error), &error);
  if (ptx_peak_registers(module, job.function) > limit)
    fail_msg("SEED=%" PRIu64 ": %s lowered the occupancy", seed, passes);
  fclose(options.explanation);
  for (size_t i = 0; i < COUNT_OF(deeds); i++)
    times_done[i] += strstr(explanation, deeds[i]) != NULL;
  free(explanation);
  return module;
}

static void assert_leaves(const PtxModule *module, const uint8_t *expected, const char *passes,
                          uint64_t seed) {
  static uint8_t buffer[RANDOM_BUFFER_BYTES];
  Error error = {0};
  if (!random_kernel_run(module, (RandomRun){seed, .use_vectors = true}, buffer, &error))
    fail_msg("SEED=%" PRIu64 ", after %s: %s", seed, passes, error.message);
  if (memcmp(buffer, expected, sizeof buffer) != 0)
    fail_msg("SEED=%" PRIu64 ": %s changed the result", seed, passes);
}

/* Gives the memory that the kernel leaves, and a profile that is usually from another input. */
static Profile run_original(const char *text, uint64_t seed, uint8_t *expected) {
  PtxModule *module = parse_text(text);
  Profile profile = {0};
  Error error = {0};
  assert_ok(
      random_kernel_run(module, (RandomRun){seed + seed % 3, true, &profile}, expected, &error),
      &error);
  assert_ok(random_kernel_run(module, (RandomRun){seed, .use_vectors = true}, expected, &error),
            &error);
  ptx_free(module);
  return profile;
}

static void try_kernel(uint64_t seed, const char *const *pass_lists, size_t count) {
  static uint8_t expected[RANDOM_BUFFER_BYTES];
  char *text = random_kernel_text(seed);
  Profile profile = run_original(text, seed, expected);
  for (size_t i = 0; i < count; i++) {
    PtxModule *module = optimised(text, pass_lists[i], &profile, seed);
    assert_leaves(module, expected, pass_lists[i], seed);
    char *output = print_text(module);
    ptx_free(module);
    module = parse_text(output);
    assert_leaves(module, expected, pass_lists[i], seed);
    ptx_free(module);
    free(output);
  }
  profile_free(&profile);
  free(text);
}

static void list_and_trace_keep_results(void **state) {
  (void)state;
  static const char *const pass_lists[] = {"list", "trace"};
  uint64_t first = test_seed(1), count = random_kernel_count(400);
  for (uint64_t i = 0; i < count; i++) try_kernel(first + i, pass_lists, COUNT_OF(pass_lists));
  for (size_t i = 0; i < COUNT_OF(deeds); i++) {
    print_message("%6" PRIu64 " times: %s\n", times_done[i], deeds[i]);
    if (count >= 400) assert_true(times_done[i] > 0);
  }
}

static void aco_keeps_results(void **state) {
  (void)state;
  static const char *const pass_lists[] = {"aco", "trace,aco"};
  uint64_t first = test_seed(1);
  for (uint64_t i = 0; i < random_kernel_count(20); i++)
    try_kernel(first + i, pass_lists, COUNT_OF(pass_lists));
}

static void ptxas_accepts_the_output(void **state) {
  (void)state;
  static uint8_t expected[RANDOM_BUFFER_BYTES];
  if (shell(FIND_PTXAS "command -v ptxas").status) skip();
  uint64_t first = test_seed(1);
  for (uint64_t seed = first; seed < first + random_kernel_count(800) / 40; seed++) {
    char *text = random_kernel_text(seed);
    Profile profile = run_original(text, seed, expected);
    PtxModule *module = optimised(text, "trace,aco", &profile, seed);
    char *output = print_text(module);
    scratch_write("out.ptx", output);
    assert_status(shell(FIND_PTXAS "ptxas -arch=sm_75 out.ptx"), 0);
    free(output);
    ptx_free(module);
    profile_free(&profile);
    free(text);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(list_and_trace_keep_results),
                                     cmocka_unit_test(aco_keeps_results),
                                     cmocka_unit_test(ptxas_accepts_the_output)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
