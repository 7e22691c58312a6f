/* Loads start early and together, within a step of occupancy and what memory's order allows. */
#include <string.h>

#include "csim/lower/lower.h"
#include "sw/passes/compiler.h"
#include "tests/ptx/module.h"
#include "tests/support/test.h"

typedef struct {
  int batch; /* the global loads before the first addition of one */
  int registers;
} Outline;

/* Each of `loads` values is loaded and added to a sum, and `between` follows. */
static Outline lowered(const char *bounds, int loads, const char *load, const char *between) {
  char *text;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  fprintf(out,
          MODULE_HEADER
          ".entry k(.param .u64 a, .param .u64 b) %s { .reg .f32 %%v, %%s; .reg .b64 %%a, %%b;\n"
          "ld.param.u64 %%a, [a]; ld.param.u64 %%b, [b]; mov.f32 %%s, 0f3f800000;\n",
          bounds);
  for (int i = 0; i < loads; i++)
    fprintf(out, "%s.f32 %%v, [%%a+%d]; add.rn.f32 %%s, %%s, %%v; %s\n", load, 128 * i, between);
  fprintf(out, "st.global.f32 [%%b+4], %%s; ret; }\n");
  fclose(out);
  PtxModule *module = parse_text(text);
  GpuConfig config = config_default();
  config.sm_registers = 65536;
  config.sm_register_unit = 8;
  config.sm_warps = 64;
  Error error = {0};
  CompilerOptions options = {.passes = {1, {PASS_AUTO}}, .config = &config};
  assert_ok(compiler_run(module, &options, &error), &error);
  const PtxFunction *kernel = module->functions[0];
  Outline outline = {.registers = lower_registers(module, kernel)};
  for (const PtxInstruction *at = kernel->instructions; at->opcode != PTX_OP_ADD; at++)
    outline.batch += at->opcode == PTX_OP_LD && at->space == PTX_SPACE_GLOBAL;
  ptx_free(module);
  free(text);
  return outline;
}

static void loads_are_batched_within_full_occupancy(void **state) {
  (void)state;
  assert_int_equal(lowered("", 12, "ld.global", "").batch, 12);
  Outline many = lowered("", 200, "ld.global", "");
  assert_in_range(many.batch, 20, 29);
  assert_in_range(many.registers, 25, 32);
}

static void launch_bounds_free_more_registers(void **state) {
  (void)state;
  Outline outline = lowered(".maxntid 256 .minnctapersm 4", 200, "ld.global", "");
  assert_in_range(outline.batch, 45, 61);
  assert_in_range(outline.registers, 49, 64);
}

static void loads_pass_only_what_cannot_change_them(void **state) {
  (void)state;
  static const char *const store = "st.global.f32 [%b], %s;";
  assert_int_equal(lowered("", 8, "ld.global", store).batch, 1);
  assert_int_equal(lowered("", 8, "ld.global.nc", store).batch, 8);
  assert_int_equal(lowered("", 8, "ld.global", "st.shared.f32 [%b], %s;").batch, 8);
  assert_int_equal(lowered("", 8, "ld.global", "red.global.add.f32 [%b], %s;").batch, 1);
  assert_int_equal(lowered("", 8, "ld.volatile.global", "st.shared.f32 [%b], %s;").batch, 1);
  assert_int_equal(lowered("", 8, "ld.global", "st.shared.f32 [%b], %s; bar.sync 0;").batch, 1);
}

/* The machine branches there, to a slow path. */
static void loads_stay_below_a_division(void **state) {
  (void)state;
  assert_int_equal(lowered("", 8, "ld.global", "div.rn.f32 %s, %v, %s;").batch, 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(loads_are_batched_within_full_occupancy),
                                     cmocka_unit_test(launch_bounds_free_more_registers),
                                     cmocka_unit_test(loads_pass_only_what_cannot_change_them),
                                     cmocka_unit_test(loads_stay_below_a_division)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
