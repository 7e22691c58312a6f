/* --opt auto, as programs and users see it. */
#include <string.h>

#include "tests/ptx/module.h"
#include "tests/run/stats_file.h"
#include "tests/support/test.h"

#define RUN "heddle run --gpu v100 --set gpu.sms=2 "
#define BOUNDS "\"$ROOT/tests/lower/bounds.cu\""

static json_int_t total(const char *options, const char *key) {
  Outcome outcome = shell(RUN "--stats stats.json %s", options);
  assert_status(outcome, 0);
  return stats_number(stats_at(stats_load("stats.json"), "total"), key);
}

static void every_engine_counts_machine_instructions(void **state) {
  (void)state;
  json_int_t count = total("--opt auto --engine functional bfs", "warp_instructions");
  assert_int_equal(total("--opt auto --engine model bfs", "warp_instructions"), count);
  assert_int_not_equal(total("--opt none --engine functional bfs", "warp_instructions"), count);
}

typedef struct {
  long registers, local_bytes, blocks;
} Needs;

/* Runs ./bounds, whose results must be right. */
static void read_needs(Needs *unbounded, Needs *bounded) {
  Outcome outcome = shell(RUN "--engine model --opt auto --stats stats.json ./bounds");
  assert_status(outcome, 0);
  char *at = (char *)outcome.out;
  for (Needs *needs = unbounded; needs; needs = needs == bounded ? NULL : bounded) {
    needs->registers = strtol(at, &at, 10);
    needs->local_bytes = strtol(at, &at, 10);
    needs->blocks = strtol(at, &at, 10);
    assert_int_equal(strtol(at, &at, 10), 1);
  }
  assert_int_equal(stats_number(stats_load("stats.json"), "kernels.0.registers"),
                   unbounded->registers);
}

static json_int_t l1_hits(void) { return stats_number(stats_load("stats.json"), "total.l1_hits"); }

static void try_options(const char *compiler) {
  Needs unbounded, bounded;
  assert_status(shell("heddle cc --compiler %s " BOUNDS " -o bounds", compiler), 0);
  read_needs(&unbounded, &bounded);
  assert_true(unbounded.registers > 64 && unbounded.local_bytes == 0 && unbounded.blocks < 4);
  assert_true(bounded.registers <= 32 && bounded.local_bytes > 0 && bounded.blocks == 8);

  /* Launch bounds win over the option. */
  assert_status(shell("heddle cc --compiler %s -maxrregcount=48 " BOUNDS " -o bounds", compiler),
                0);
  read_needs(&unbounded, &bounded);
  assert_in_range(unbounded.registers, 41, 48);
  assert_true(unbounded.local_bytes > 0 && unbounded.blocks == 5 && bounded.blocks == 8);

  scratch_write("twice.cu",
                "__global__ void k(int *p) { p[1] = p[p[0]]; }\n"
                "int main() { int *p; cudaMalloc(&p, 8); cudaMemset(p, 0, 8); k<<<1, 1>>>(p); }\n");
  for (int bypasses = 0; bypasses < 2; bypasses++) {
    assert_status(shell("heddle cc --compiler %s -Xptxas -dlcm=%s twice.cu -o twice && " RUN
                        "--engine model --opt auto --stats stats.json ./twice",
                        compiler, bypasses ? "cg" : "ca"),
                  0);
    assert_int_equal(l1_hits(), !bypasses);
  }
}

static void options_for_ptxas_hold_under_clang(void **state) {
  (void)state;
  try_options("clang");
}

static void options_for_ptxas_hold_under_nvcc(void **state) {
  (void)state;
  if (shell(FIND_PTXAS "command -v ptxas").status) skip();
  try_options("nvcc");
}

static void opt_explains_and_writes_ptx(void **state) {
  (void)state;
  char *text = kernel_text(
      "ld.param.u64 %rd0, [a]; mov.u32 %r0, %tid.x; div.u32 %r1, 9, %r0; st.u32 [%rd0], %r1;");
  scratch_write("in.ptx", text);
  free(text);
  Outcome outcome = shell("heddle opt --pass auto --explain in.ptx -o out.ptx");
  assert_status(outcome, 0);
  assert_contains(outcome.err, "k: 5 PTX instructions -> 25 machine instructions");
  assert_status(shell("heddle opt --pass none out.ptx -o again.ptx"), 0);
}

static void the_timer_counts_nanoseconds_between_its_reads(void **state) {
  (void)state;
  scratch_write("timer.cu",
                "#include <cstdio>\n"
                "__global__ void k() {\n"
                "  long long before, after;\n"
                "  asm volatile(\"mov.u64 %0, %%globaltimer;\" : \"=l\"(before));\n"
                "  for (long long start = clock64(); clock64() - start < 20000;) continue;\n"
                "  asm volatile(\"mov.u64 %0, %%globaltimer;\" : \"=l\"(after));\n"
                "  printf(\"%lld\", after - before);\n"
                "}\n"
                "int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }\n");
  Outcome outcome = shell(RUN "--engine model --opt auto --set gpu.clock_mhz=500 timer.cu");
  assert_status(outcome, 0);
  assert_in_range(strtol(outcome.out, NULL, 10), 40000, 42000);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_engine_counts_machine_instructions),
      cmocka_unit_test(options_for_ptxas_hold_under_clang),
      cmocka_unit_test(options_for_ptxas_hold_under_nvcc),
      cmocka_unit_test(opt_explains_and_writes_ptx),
      cmocka_unit_test(the_timer_counts_nanoseconds_between_its_reads)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
