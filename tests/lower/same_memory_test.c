/* Random kernels leave the same memory when lowered, whichever scheduler orders them, and also when
 * the lowered code has been printed and parsed again. */
#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "csim/ptx/flow.h"
#include "sw/passes/compiler.h"
#include "tests/ptx/module.h"
#include "tests/ptx/random_kernel.h"
#include "tests/support/test.h"

static void lower(PtxModule *module, const char *passes, const Profile *profile) {
  GpuConfig config = config_default();
  CompilerOptions options = {.config = &config, .profile = profile};
  Error error = {0};
  assert_ok(passes_parse(&options.passes, passes, &error), &error);
  assert_ok(compiler_run(module, &options, &error), &error);
}

/* A folded instruction's result is read in its bundle and nowhere else, and no label parts them. */
static void assert_bundles_are_whole(const PtxFunction *function) {
  int *bundle_of = xcalloc(arrlenu(function->registers) + 1, sizeof(int)), bundle = 1;
  for (int i = 0; i < arrlen(function->instructions); i++) {
    const PtxInstruction *instruction = &function->instructions[i];
    PtxUses uses;
    ptx_uses(instruction, &uses);
    for (int n = 0; n < uses.read_count; n++)
      if (function->registers[uses.reads[n]].is_folded)
        assert_int_equal(bundle_of[uses.reads[n]], bundle);
    for (int n = 0; n < uses.write_count; n++) {
      assert_int_equal(function->registers[uses.writes[n]].is_folded, instruction->is_folded);
      bundle_of[uses.writes[n]] = bundle;
    }
    bundle += !instruction->is_folded;
  }
  PtxFlow flow = ptx_flow_build(function);
  for (int b = 0; b < flow.block_count; b++)
    assert_false(function->instructions[flow.blocks[b].end - 1].is_folded);
  ptx_flow_free(&flow);
  free(bundle_of);
}

static void assert_leaves(const PtxModule *module, const uint8_t *expected, uint64_t seed) {
  static uint8_t buffer[RANDOM_BUFFER_BYTES];
  Error error = {0};
  if (!random_kernel_run(module, (RandomRun){seed, .use_vectors = seed % 4}, buffer, &error))
    fail_msg("SEED=%" PRIu64 ": %s", seed, error.message);
  if (memcmp(buffer, expected, sizeof buffer) != 0)
    fail_msg("SEED=%" PRIu64 ": lowering changed the result", seed);
}

/* Returns the lowered text, which the caller frees. */
static char *try_kernel(uint64_t seed) {
  static const char *const passes[] = {"auto", "auto", "auto", "list", "trace"};
  static uint8_t expected[RANDOM_BUFFER_BYTES];
  char *text = random_kernel_text(seed);
  PtxModule *module = parse_text(text);
  free(text);
  Profile profile = {0};
  Error error = {0};
  assert_ok(random_kernel_run(module, (RandomRun){seed, true, &profile}, expected, &error), &error);
  lower(module, passes[seed % COUNT_OF(passes)], &profile);
  profile_free(&profile);
  assert_bundles_are_whole(ptx_find_function(module, "random"));
  assert_leaves(module, expected, seed);
  text = print_text(module);
  ptx_free(module);
  module = parse_text(text);
  assert_leaves(module, expected, seed);
  ptx_free(module);
  return text;
}

static void lowering_keeps_results(void **state) {
  (void)state;
  uint64_t first = test_seed(1);
  for (uint64_t i = 0; i < random_kernel_count(500); i++) free(try_kernel(first + i));
}

static void ptxas_accepts_lowered_code(void **state) {
  (void)state;
  if (shell(FIND_PTXAS "command -v ptxas").status) skip();
  uint64_t first = test_seed(1);
  for (uint64_t i = 0; i < random_kernel_count(500) / 50; i++) {
    char *text = try_kernel(first + i);
    scratch_write("out.ptx", text);
    assert_status(shell(FIND_PTXAS "ptxas -O0 -arch=sm_75 out.ptx"), 0);
    free(text);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(lowering_keeps_results),
                                     cmocka_unit_test(ptxas_accepts_lowered_code)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
