/* Register counts keep to their bounds, and what does not fit is spilled and comes back the same.
 */
#include <inttypes.h>
#include <string.h>

#include "csim/lower/budget.h"
#include "csim/lower/lower.h"
#include "csim/ptx/liveness.h"
#include "sw/passes/compiler.h"
#include "tests/ptx/module.h"
#include "tests/ptx/random_kernel.h"
#include "tests/support/test.h"

static PtxModule *lowered(PtxModule *module, uint32_t thread_registers) {
  GpuConfig config = config_default();
  config.sm_registers = 65536;
  config.sm_register_unit = 8;
  config.sm_warps = 64;
  config.sm_thread_registers = thread_registers;
  Error error = {0};
  CompilerOptions options = {.passes = {1, {PASS_AUTO}}, .config = &config};
  assert_ok(compiler_run(module, &options, &error), &error);
  return module;
}

static int count_local(const PtxFunction *function, PtxOpcode opcode) {
  int count = 0;
  for (int i = 0; i < arrlen(function->instructions); i++) {
    const PtxInstruction *instruction = &function->instructions[i];
    if (instruction->opcode != opcode || instruction->space != PTX_SPACE_LOCAL) continue;
    assert_true(instruction->line > 0);
    count++;
  }
  return count;
}

/* So many values are loaded before a barrier, and stored after it. */
static void print_holder(FILE *out, int values) {
  fprintf(out, "{ .reg .b32 %%r<%d>; .reg .b64 %%rd<1>; ld.param.u64 %%rd0, [a];\n", values);
  for (int i = 0; i < values; i++) fprintf(out, "ld.global.u32 %%r%d, [%%rd0+%d];\n", i, 8 * i);
  fprintf(out, "bar.sync 0;\n");
  for (int i = 0; i < values; i++) fprintf(out, "st.global.u32 [%%rd0+%d], %%r%d;\n", 8 * i + 4, i);
  fprintf(out, "ret; }\n");
}

static PtxModule *holder(const char *bounds, int values, bool is_in_callee) {
  char *text;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  fprintf(out, MODULE_HEADER);
  if (is_in_callee) {
    fprintf(out, ".func f(.param .u64 a)\n");
    print_holder(out, values);
  }
  fprintf(out, ".entry k(.param .u64 a) %s\n", bounds);
  if (is_in_callee)
    fprintf(out,
            "{ .reg .b64 %%rd<1>; .param .u64 b; ld.param.u64 %%rd0, [a];\n"
            "st.param.u64 [b], %%rd0; call f, (b); ret; }\n");
  else
    print_holder(out, values);
  fclose(out);
  PtxModule *module = parse_text(text);
  free(text);
  return module;
}

/* Checks the code itself, since lower_registers would hide an excess. */
static void assert_held(PtxModule *module, int least, int most, bool spills) {
  const PtxFunction *kernel = ptx_find_function(module, "k"), *first = module->functions[0];
  assert_in_range(registers_for(ptx_peak_registers(module, kernel)), least, most);
  assert_in_range(lower_registers(module, kernel), least, most);
  assert_int_equal(count_local(first, PTX_OP_ST) > 0, spills);
  assert_int_equal(count_local(first, PTX_OP_LD) > 0, spills);
  ptx_free(module);
}

static void what_fits_is_not_spilled(void **state) {
  (void)state;
  assert_held(lowered(holder("", 100, false), 255), 103, 128, false);
  assert_held(lowered(holder(".maxntid 256", 100, false), 255), 103, 128, false);
  assert_held(lowered(holder("", 100, true), 255), 103, 128, false);
}

static void each_bound_holds(void **state) {
  (void)state;
  static const struct {
    const char *bounds;
    int values, gpu_limit, limit;
  } cases[] = {{".maxnreg 40", 100, 255, 40},
               {".maxnreg 2", 100, 255, 16},
               {".maxntid 1024", 100, 255, 64},
               {".reqntid 32, 32", 100, 255, 64},
               {".maxntid 256 .minnctapersm 5", 100, 255, 48},
               {".maxntid 1024 .minnctapersm 9", 100, 255, 64},
               {"", 100, 63, 63},
               {"", 300, 255, 255}};
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    for (int is_in_callee = 0; is_in_callee < 2; is_in_callee++) {
      PtxModule *module = holder(cases[i].bounds, cases[i].values, is_in_callee);
      assert_held(lowered(module, (uint32_t)cases[i].gpu_limit), cases[i].limit - 2, cases[i].limit,
                  true);
    }
}

static void run(const PtxModule *module, uint64_t seed, uint8_t *buffer) {
  Error error = {0};
  if (!random_kernel_run(module, (RandomRun){seed, .use_vectors = true}, buffer, &error))
    fail_msg("SEED=%" PRIu64 ": %s", seed, error.message);
}

static void random_kernels_leave_the_same_memory_under_tight_limits(void **state) {
  (void)state;
  static uint8_t expected[RANDOM_BUFFER_BYTES], buffer[RANDOM_BUFFER_BYTES];
  uint64_t first = test_seed(1), count = random_kernel_count(300), spilled = 0;
  for (uint64_t seed = first; seed < first + count; seed++) {
    char *text = random_kernel_text(seed);
    PtxModule *plain = parse_text(text);
    uint32_t limit = 16 + 4 * (uint32_t)(seed % 4);
    PtxModule *module = lowered(parse_text(text), limit);
    run(plain, seed, expected);
    run(module, seed, buffer);
    if (memcmp(buffer, expected, sizeof buffer) != 0)
      fail_msg("SEED=%" PRIu64 ": the result changed", seed);
    const PtxFunction *kernel = ptx_find_function(module, "random");
    assert_in_range(lower_registers(module, kernel), 1, limit);
    spilled += arrlen(kernel->variables) > arrlen(ptx_find_function(plain, "random")->variables);
    ptx_free(plain);
    ptx_free(module);
    free(text);
  }
  print_message("%" PRIu64 " of %" PRIu64 " kernels spilled\n", spilled, count);
  assert_true(spilled >= count / 4);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(what_fits_is_not_spilled), cmocka_unit_test(each_bound_holds),
      cmocka_unit_test(random_kernels_leave_the_same_memory_under_tight_limits)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
