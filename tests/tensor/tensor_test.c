/* Tensor cores, asynchronous copies and mbarriers, through programs that check themselves. */
#include <stdlib.h>
#include <string.h>

#include "tests/run/stats_file.h"
#include "tests/support/test.h"

#define ON_A100 "--gpu a100 --set gpu.sms=2 "

static void expect_ok(const char *program) {
  const char *const ways[] = {"--engine functional", "--engine model", "--engine model --opt none"};
  for (size_t i = 0; i < COUNT_OF(ways); i++) {
    Outcome run = shell("heddle run " ON_A100 "%s \"$ROOT\"/tests/tensor/%s", ways[i], program);
    assert_status(run, 0);
    assert_contains(run.out, "ok");
  }
}

static void wmma_multiplies_in_every_shape_order_and_type(void **state) {
  (void)state;
  expect_ok("wmma.cu all");
}

static void mma_has_the_manuals_layouts(void **state) {
  (void)state;
  expect_ok("mma.cu");
}

/* NaNs, infinities, subnormal numbers and sums that overflow are among the noise. */
static void the_vector_path_gives_the_portable_paths_bits(void **state) {
  (void)state;
  const char *const programs[] = {"wmma.cu all", "mma.cu"};
  const char *run = "NOISE=1 heddle run " ON_A100
                    "--engine functional --set sim.vector=%s \"$ROOT\"/tests/tensor/%s";
  for (size_t i = 0; i < COUNT_OF(programs); i++) {
    Outcome portable = shell(run, "off", programs[i]);
    assert_status(portable, 0);
    assert_true(strlen(portable.out) > 100);
    assert_string_equal(shell(run, "on", programs[i]).out, portable.out);
  }
}

static void copies_arrive_by_group_and_by_barrier(void **state) {
  (void)state;
  expect_ok("staged.cu");
  Outcome run = shell("heddle run " ON_A100 "--engine model \"$ROOT/tests/tensor/staged.cu\"");
  assert_in_range(10 * strtod(run.out + sizeof "ok", NULL), 30, 41); /* four groups overlap */
}

static void misuse_is_explained(void **state) {
  (void)state;
  Outcome run = shell("heddle run " ON_A100 "--engine model \"$ROOT/tests/tensor/mma.cu\" half");
  assert_contains(run.err, "needs all 32 lanes of a warp, but only those of 0x0000ffff run it");
  run = shell("heddle run " ON_A100 "--engine model \"$ROOT/tests/tensor/staged.cu\" short");
  assert_status(run, STATUS_STUCK);
  assert_contains(run.err, "endless wait in kernel one_short");
}

static void a_gpu_that_lacks_an_instruction_names_one_that_has_it(void **state) {
  (void)state;
  const char *const cases[][3] = {{"gtx480", "wmma.cu", "needs sm_70, and this GPU is sm_20"},
                                  {"gtx480", "wmma.cu", "--gpu v100 has it"},
                                  {"v100", "wmma.cu all", "bf16.bf16.f32 needs sm_80"},
                                  {"v100", "mma.cu", "mma.cu:"},
                                  {"v100", "staged.cu", "--gpu a100 has it"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Outcome run = shell("heddle run --engine functional --gpu %s \"$ROOT\"/tests/tensor/%s",
                        cases[i][0], cases[i][1]);
    assert_status(run, STATUS_UNABLE);
    assert_contains(run.err, cases[i][2]);
  }
  assert_status(shell("heddle run --engine functional \"$ROOT/tests/tensor/wmma.cu\""), 0);
}

/* NVIDIA gives a V100's SM eight tensor cores of 64 multiply-adds a cycle. */
static void a_tiled_product_comes_near_the_v100s_peak(void **state) {
  (void)state;
  enum { SMS = 2, SIDE = 256, DEPTH = 512, AT_PEAK = SIDE * SIDE * DEPTH / (SMS * 8 * 64) };
  assert_status(shell("heddle run --engine model --set gpu.sms=%d --stats s.json hgemm %d %d %d",
                      SMS, SIDE, SIDE, DEPTH),
                0);
  json_t *stats = stats_load("s.json");
  assert_in_range(stats_number(stats, "total.cycles") - stats_number(stats, "total.launch_cycles"),
                  AT_PEAK, AT_PEAK * 10 / 6);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(wmma_multiplies_in_every_shape_order_and_type),
      cmocka_unit_test(mma_has_the_manuals_layouts),
      cmocka_unit_test(the_vector_path_gives_the_portable_paths_bits),
      cmocka_unit_test(copies_arrive_by_group_and_by_barrier),
      cmocka_unit_test(misuse_is_explained),
      cmocka_unit_test(a_gpu_that_lacks_an_instruction_names_one_that_has_it),
      cmocka_unit_test(a_tiled_product_comes_near_the_v100s_peak),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
