/* What the passes must and must not do to small kernels. */
#include <string.h>

#include "sw/passes/compiler.h"
#include "sw/passes/pass.h"
#include "tests/ptx/module.h"
#include "tests/support/test.h"

/* Whether the last instruction of a region has to wait for the first. */
static bool is_ordered(const char *body) {
  PtxModule *module = parse_kernel(body);
  GpuConfig config = config_default();
  Job job = {module, module->functions[0], &(CompilerOptions){.config = &config}, .overlap = 1};
  PlacedRegion *regions = job_regions(&job);
  const Region *region = &regions[0].region;
  const RegionEdge *before = region->nodes[region->node_count - 1].predecessors;
  bool is_found = arrlen(regions) > 1;
  for (int i = 0; i < arrlen(before); i++) is_found |= before[i].node == 0;
  for (int i = 0; i < arrlen(regions); i++) region_free(&regions[i].region);
  arrfree(regions);
  ptx_free(module);
  return is_found;
}

#define STORE "st.global.u32 [%rd0+8], %r0;"

static void only_accesses_that_may_overlap_are_ordered(void **state) {
  (void)state;
  assert_true(is_ordered(STORE "ld.global.u8 %r1, [%rd0+11];"));
  assert_false(is_ordered(STORE "ld.global.u8 %r1, [%rd0+12];"));
  assert_true(is_ordered(STORE "ld.global.v4.u32 {%r1, %r2, %r3, _}, [%rd0];"));
  assert_true(is_ordered(STORE "ld.global.u32 %r1, [%rd1];"));
  assert_true(is_ordered(STORE "add.s64 %rd1, %rd0, 4; ld.global.u32 %r1, [%rd1+4];"));
  assert_false(is_ordered(STORE "add.s64 %rd1, %rd0, 4; ld.global.u32 %r1, [%rd1+8];"));
  assert_true(is_ordered(STORE "@%p0 add.s64 %rd0, %rd0, 4; ld.global.u32 %r1, [%rd0+8];"));
  assert_false(is_ordered(STORE "ld.shared.u32 %r1, [%rd0+8];"));
  assert_true(is_ordered(STORE "ld.u32 %r1, [%rd1];"));
  assert_false(is_ordered(STORE "ld.global.nc.u32 %r1, [%rd1];"));
  assert_false(is_ordered("ld.global.u32 %r0, [%rd0]; ld.global.u32 %r1, [%rd0];"));
  assert_false(is_ordered(".shared .u32 x, y; st.shared.u32 [x], %r0; ld.shared.u32 %r1, [y];"));
}

static void a_guarded_write_frees_no_register(void **state) {
  (void)state;
  PtxModule *module =
      parse_kernel("@%p0 ld.global.u64 %rd1, [%rd0]; ld.global.u32 %r0, [%rd0];" STORE);
  GpuConfig config = config_default();
  Job job = {module, module->functions[0], &(CompilerOptions){.config = &config}, .overlap = 1};
  PlacedRegion *regions = job_regions(&job);
  assert_int_equal(schedule_cost(&regions->region, NULL).pressure, 3);
  region_free(&regions->region);
  arrfree(regions);
  ptx_free(module);
}

static void no_access_crosses_what_synchronises(void **state) {
  (void)state;
  static const char *const fences[] = {"bar.sync 0", "membar.gl", "red.global.add.u32 [%rd0+64], 1",
                                       "atom.acquire.cta.shared.add.u32 %r3, [%rd1], 1",
                                       "ld.volatile.shared.u32 %r3, [%rd1]"};
  for (size_t i = 0; i < COUNT_OF(fences); i++) {
    char *after = xasprintf("%s; ld.global.u32 %%r1, [%%rd0];", fences[i]);
    char *before = xasprintf("%s %s;", STORE, fences[i]);
    assert_true(is_ordered(after));
    assert_true(is_ordered(before));
    free(before);
    free(after);
  }
  assert_true(is_ordered("mov.u32 %r0, 1; mov.u32 %r3, %clock; mov.u32 %r1, 1;"));
  assert_false(is_ordered("bar.sync 0; mov.u32 %r1, 1;"));
  assert_false(is_ordered("red.shared.add.u32 [%rd1], 1; ld.global.u32 %r1, [%rd0];"));
}

/* Runs a pass with every branch counted alike, and returns the mnemonics, an @ before each guarded
 * one. */
static const char *after(const char *pass, BranchCount count, const char *body) {
  PtxModule *module = parse_kernel(body);
  PtxFunction *function = module->functions[0];
  unsigned size = (unsigned)arrlen(function->instructions);
  BranchCount counts[32];
  OpOrigin origins[32];
  for (unsigned i = 0; i < size; i++) {
    counts[i] = count;
    origins[i] = (OpOrigin){function, &function->instructions[i]};
  }
  Kernel kernel = {.function = function, .op_count = size, .origins = origins, .branches = counts};
  Profile profile = {0};
  profile_add_launch(&profile,
                     &(Launch){.kernel = &kernel, .grid = {1000, 1, 1}, .block = {256, 1, 1}});
  GpuConfig config = config_default();
  CompilerOptions options = {.config = &config, .profile = &profile, .skips_lowering = true};
  Error error = {0};
  assert_ok(passes_parse(&options.passes, pass, &error) && compiler_run(module, &options, &error),
            &error);
  static char text[512];
  char *end = text;
  for (int i = 0; i < arrlen(function->instructions); i++)
    end +=
        sprintf(end, "%s%s%s", i ? " " : "", function->instructions[i].guard == PTX_NONE ? "" : "@",
                ptx_opcode_name(function->instructions[i].opcode));
  profile_free(&profile);
  ptx_free(module);
  return text;
}

static const BranchCount passed = {.not_taken = 100}, taken = {.taken = 100},
                         split = {.split = 100};

static void list_overlaps_loads(void **state) {
  (void)state;
  assert_string_equal(
      after("list", passed,
            "ld.global.u32 %r0, [%rd0]; not.b32 %r1, %r0; ld.global.u32 %r2, [%rd1];"
            "add.u32 %r3, %r1, %r2;"
            "st.global.u32 [%rd0], %r3;"),
      "ld ld not add st ret");
}

static void list_leaves_stalls_that_other_warps_fill(void **state) {
  (void)state;
  assert_string_equal(after("list", passed,
                            "add.u32 %r0, %r0, 1; not.b32 %r0, %r0; st.shared.u32 [%rd0], %r0;"
                            "brev.b32 %r1, %r2; st.shared.u32 [%rd1], %r1;"),
                      "add not st brev st ret");
}

#define DIAMOND                                                                     \
  "@%p0 bra other; not.b32 %r0, %r1; neg.s32 %r0, %r0; abs.s32 %r0, %r0; bra join;" \
  "other: brev.b32 %r0, %r1; popc.b32 %r0, %r0; clz.b32 %r0, %r0; join:" STORE

static void trace_converts_only_branches_that_split(void **state) {
  (void)state;
  assert_string_equal(after("trace", split, DIAMOND), "not neg abs @brev @popc @clz st ret");
  assert_string_equal(after("trace", passed, DIAMOND), "@bra not neg abs st ret brev popc clz bra");
  assert_string_equal(after("trace", taken, DIAMOND), "@bra not neg abs bra brev popc clz st ret");
}

/* The atomic keeps the branch from being converted. */
#define GUARDED(first, load)  \
  first "@%p0 bra done;" load \
        "red.global.add.u32 [%rd0], %r1; done: st.global.v2.u32 [%rd0], {%r0, %r2};"
#define TWO_LOADS "ld.global.u32 %r0, [%rd0]; ld.global.u32 %r2, [%rd0+8];"

static void trace_speculates_only_loads_that_cannot_fault(void **state) {
  (void)state;
  assert_string_equal(after("trace", passed, GUARDED(TWO_LOADS, "ld.global.u32 %r1, [%rd0+4];")),
                      "ld ld ld @bra red st ret");
  assert_string_equal(after("trace", passed, GUARDED(TWO_LOADS, "ld.global.u32 %r1, [%rd0+12];")),
                      "ld ld @ld @bra red st ret");
  assert_string_equal(after("trace", passed, GUARDED(TWO_LOADS, "ld.global.u32 %r1, [%rd0+2];")),
                      "ld ld @ld @bra red st ret");
  assert_string_equal(after("trace", taken, GUARDED(TWO_LOADS, "ld.global.u32 %r1, [%rd0+4];")),
                      "ld ld @bra ld red st ret");
}

/* Loads 40 values, and only then sums them. */
static void list_raises_occupancy_first(void **state) {
  (void)state;
  char *body;
  size_t size;
  FILE *out = open_memstream(&body, &size);
  fputs(".reg .b32 %v<40>; ld.param.u64 %rd0, [a]; mov.u32 %r0, %tid.x;", out);
  for (int i = 0; i < 40; i++) fprintf(out, "ld.global.u32 %%v%d, [%%rd0+%d];", i, 4 * i);
  for (int i = 0; i < 40; i++) fprintf(out, "add.u32 %%r0, %%r0, %%v%d;", i);
  fputs(STORE, out);
  fclose(out);
  scratch_write("hungry.ptx", kernel_text(body));
  Outcome small = shell("heddle opt --gpu gtx480 --pass list --explain hungry.ptx -o out.ptx");
  assert_contains(small.err, "for occupancy");
  assert_contains(small.err, "k: 41 -> 20 registers");
  Outcome large = shell(
      "heddle opt --gpu gtx480 --pass list --explain --set sm.registers=131072 hungry.ptx -o "
      "out.ptx");
  assert_null(strstr(large.err, "for occupancy"));
  free(body);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(only_accesses_that_may_overlap_are_ordered),
      cmocka_unit_test(no_access_crosses_what_synchronises),
      cmocka_unit_test(a_guarded_write_frees_no_register),
      cmocka_unit_test(list_overlaps_loads),
      cmocka_unit_test(list_leaves_stalls_that_other_warps_fill),
      cmocka_unit_test(list_raises_occupancy_first),
      cmocka_unit_test(trace_converts_only_branches_that_split),
      cmocka_unit_test(trace_speculates_only_loads_that_cannot_fault)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
