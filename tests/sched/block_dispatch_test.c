/* The block dispatchers. Directed cases, worked out from docs/block-policies.md, run on the Verilog
 * and the reference together, on four SMs that hold one block each. */
#include "base/random.h"
#include "tests/sched/toy_gpu.h"

static ToyGpu *four_sms(BlockPolicy policy) { return toy_start(policy, 4, 1, true); }

static void expect_blocks(const ToyGpu *gpu, const char *sm0, const char *sm1, const char *sm2,
                          const char *sm3) {
  const char *expected[] = {sm0, sm1, sm2, sm3};
  for (uint32_t sm = 0; sm < 4; sm++) assert_string_equal(toy_blocks_of(gpu, sm), expected[sm]);
}

static void rr_deals_and_resumes_after_the_last_to_finish(void **state) {
  (void)state;
  ToyGpu *gpu = four_sms(BLOCK_RR);
  toy_run(gpu, (Grid){3, 2, 1});
  expect_blocks(gpu, "0 4", "1 5", "2", "3");
  assert_int_equal(gpu->log[0].cycle, 1);
  toy_run(gpu, (Grid){3, 1, 1});
  expect_blocks(gpu, "2", "", "0", "1");
}

static size_t blocks_that_fit(uint32_t warps, uint32_t registers, uint32_t shared) {
  ToyGpu *gpu = toy_start(BLOCK_RR, 1, 8, true);
  gpu->duet.in.block.need_warps = warps;
  gpu->duet.in.block.need_registers = registers;
  gpu->duet.in.block.need_shared = shared;
  toy_launch(gpu, (Grid){20, 1, 1});
  while (gpu->duet.cycle < 50) toy_step(gpu);
  return arrlenu(gpu->log);
}

static void each_resource_limits_an_sm(void **state) {
  (void)state;
  assert_int_equal(blocks_that_fit(1, 0, 0), 8);
  assert_int_equal(blocks_that_fit(16, 0, 0), 3);
  assert_int_equal(blocks_that_fit(17, 0, 0), 2);
  assert_int_equal(blocks_that_fit(1, 8192, 0), 4);
  assert_int_equal(blocks_that_fit(1, 8193, 0), 3);
  assert_int_equal(blocks_that_fit(1, 0, 24576), 2);
  assert_int_equal(blocks_that_fit(48, 32768, 49152), 1);
}

static void chunk_rotates_its_ranges(void **state) {
  (void)state;
  ToyGpu *gpu = four_sms(BLOCK_CHUNK);
  toy_run(gpu, (Grid){5, 2, 1});
  expect_blocks(gpu, "0 1 2", "3 4 5", "6 7", "8 9");
  toy_run(gpu, (Grid){5, 2, 1});
  expect_blocks(gpu, "6 7", "8 9", "0 1 2", "3 4 5");
}

static void reset_keeps_its_ranges_and_cuts_only_once(void **state) {
  (void)state;
  ToyGpu *gpu = four_sms(BLOCK_RESET);
  toy_run(gpu, (Grid){5, 2, 1});
  assert_int_equal(gpu->log[0].cycle, (3 + 2 + 1) + 9 + 3);
  toy_run(gpu, (Grid){5, 2, 1});
  assert_int_equal(gpu->log[0].cycle, 1 + 3);
  expect_blocks(gpu, "0 1 2", "3 4 5", "6 7", "8 9");
}

static void flip_runs_every_other_launch_backward(void **state) {
  (void)state;
  ToyGpu *gpu = four_sms(BLOCK_FLIP);
  toy_run(gpu, (Grid){2, 1, 1});
  expect_blocks(gpu, "0", "1", "", "");
  toy_run(gpu, (Grid){2, 2, 3});
  expect_blocks(gpu, "2 1 0", "5 4 3", "8 7 6", "11 10 9");
  toy_run(gpu, (Grid){2, 2, 3});
  expect_blocks(gpu, "0 1 2", "3 4 5", "6 7 8", "9 10 11");
}

/* SM 0 is fast and SM 1 slow, by enough for SM 0 to take block 11, which is (5, 1, 0), and no
 * other. */
static void the_papers_six_by_four_example(void **state) {
  (void)state;
  ToyGpu *gpu = four_sms(BLOCK_STEAL);
  gpu->block_cycles[0] = 80;
  gpu->block_cycles[1] = 120;
  toy_run(gpu, (Grid){6, 4, 1});
  expect_blocks(gpu, "0 1 2 3 4 5 11*", "6 7 8 9 10", "12 13 14 15 16 17", "18 19 20 21 22 23");
  toy_run(gpu, (Grid){6, 4, 1});
  expect_blocks(gpu, "11 5 4 3 2 1 0", "10 9 8 7 6", "17 16 15 14 13 12", "23 22 21 20 19 18");

  /* Another grid starts afresh. */
  gpu->block_cycles[0] = gpu->block_cycles[1] = 100;
  toy_run(gpu, (Grid){4, 6, 1});
  assert_string_equal(toy_blocks_of(gpu, 1), "6 7 8 9 10 11");
}

static void a_thief_tries_left_then_right_then_the_rest(void **state) {
  (void)state;
  ToyGpu *gpu = four_sms(BLOCK_STEAL);
  gpu->block_cycles[2] = 1;
  toy_run(gpu, (Grid){8, 1, 1});
  expect_blocks(gpu, "0", "2", "4 5 3* 7* 1*", "6");

  /* Backward, SM 2 starts its queue at the back, and is robbed at the front, before its range. */
  gpu->block_cycles[2] = 100;
  gpu->block_cycles[3] = 1;
  toy_run(gpu, (Grid){8, 1, 1});
  expect_blocks(gpu, "0", "2", "1", "6 3* 7* 4* 5*");
}

static void of_two_thieves_one_gets_the_last_block(void **state) {
  (void)state;
  ToyGpu *gpu = four_sms(BLOCK_STEAL);
  gpu->block_cycles[1] = 11; /* SMs 1 and 2 start a cycle apart, and so finish together */
  gpu->block_cycles[2] = 10;
  toy_run(gpu, (Grid){5, 1, 1});
  expect_blocks(gpu, "0", "2 1*", "3", "4");
}

static void a_full_queue_is_forgotten(void **state) {
  (void)state;
  ToyGpu *gpu = four_sms(BLOCK_STEAL);
  gpu->block_cycles[0] = 1;
  toy_run(gpu, (Grid){12, 1, 1});
  expect_blocks(gpu, "0 1 2 5* 4* 8* 7* 11* 10*", "3", "6", "9");
  gpu->block_cycles[0] = 100;
  toy_run(gpu, (Grid){12, 1, 1});
  expect_blocks(gpu, "2 1 0", "5 4 3", "8 7 6", "11 10 9");
}

/* An SM's first block is its range's low end on a forward launch, and its high end on a backward
 * one. */
static void check_range_ends(Grid grid, uint32_t sms, bool backward) {
  ToyGpu *gpu = toy_start(BLOCK_FLIP, sms, 1, sms == 4 || sms == 15);
  if (backward) toy_run(gpu, (Grid){1, 1, 1});
  for (uint32_t sm = 0; sm < sms; sm++) gpu->block_cycles[sm] = UINT32_MAX;
  toy_launch(gpu, grid);
  for (int cycle = 0; cycle < 300; cycle++) toy_step(gpu);

  assert_int_equal(arrlenu(gpu->log), sms);
  uint64_t blocks = (uint64_t)grid.x * grid.y * grid.z;
  for (uint32_t i = 0; i < sms; i++) {
    uint64_t ranges_below = gpu->log[i].sm + backward;
    uint64_t bound = ranges_below * (blocks / sms) + MIN(ranges_below, blocks % sms);
    assert_int_equal(gpu->log[i].block, bound - backward);
  }
}

static void the_largest_grids_are_cut_exactly(void **state) {
  (void)state;
  const Grid grids[] = {
      {INT32_MAX, 1, 1}, {32768, 65535, 1}, {1, 32767, 65535}, {1291, 1289, 1290}};
  const uint32_t sizes[] = {1, 4, 15, 127, 128};
  for (size_t grid = 0; grid < COUNT_OF(grids); grid++)
    for (size_t size = 0; size < COUNT_OF(sizes); size++) {
      check_range_ends(grids[grid], sizes[size], false);
      check_range_ends(grids[grid], sizes[size], true);
    }
}

static void run_random_kernels(ToyGpu *gpu, Random *random) {
  Grid grid = {1, 1, 1};
  for (int kernel = 0; kernel < 6; kernel++) {
    toy_run(gpu, grid);
    for (uint32_t sm = 0; sm < gpu->sms; sm++) gpu->block_cycles[sm] = 1 + random_below(random, 40);
    if (kernel == 0 || random_chance(random, 30))
      grid = (Grid){1 + random_below(random, 12), 1 + random_below(random, 7),
                    1 + random_below(random, 4)};
  }
}

/* toy_run makes the checks. The references take every SM count; the Verilog takes four. */
static void every_block_runs_exactly_once(void **state) {
  (void)state;
  Random random = {test_seed(5)};
  for (BlockPolicy policy = 0; policy < BLOCK_POLICY_COUNT; policy++)
    for (uint32_t sms = 1; sms <= BLOCK_MAX_SMS; sms++) {
      run_random_kernels(toy_start(policy, sms, 1 + random_below(&random, 3), false), &random);
      run_random_kernels(four_sms(policy), &random);
    }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(rr_deals_and_resumes_after_the_last_to_finish),
      cmocka_unit_test(each_resource_limits_an_sm),
      cmocka_unit_test(chunk_rotates_its_ranges),
      cmocka_unit_test(reset_keeps_its_ranges_and_cuts_only_once),
      cmocka_unit_test(flip_runs_every_other_launch_backward),
      cmocka_unit_test(the_papers_six_by_four_example),
      cmocka_unit_test(a_thief_tries_left_then_right_then_the_rest),
      cmocka_unit_test(of_two_thieves_one_gets_the_last_block),
      cmocka_unit_test(a_full_queue_is_forgotten),
      cmocka_unit_test(the_largest_grids_are_cut_exactly),
      cmocka_unit_test(every_block_runs_exactly_once),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
