/* dyncta with its usual constants: directed cases from docs/block-policies.md on the Verilog and
 * the reference together, then whole programs. */
#include <jansson.h>

#include "tests/sched/toy_gpu.h"

enum { SMS = 4, SM_BLOCKS = 4, SAMPLES = 8, IDLE = 2, LOW = 16, HIGH = 48 };

static void run_for(ToyGpu *gpu, unsigned cycles) {
  while (cycles--) toy_step(gpu);
}

static ToyGpu *full_gpu(void) {
  ToyGpu *gpu = toy_start(BLOCK_DYNCTA, SMS, SM_BLOCKS, true);
  toy_launch(gpu, (Grid){1000, 1, 1});
  run_for(gpu, 50);
  return gpu;
}

/* Gives SM 0 a period with these sums, and the others nothing to act on. Returns how many blocks
 * SM 0 is then kept at. */
static uint32_t blocks_after(ToyGpu *gpu, unsigned idle_slots, unsigned memory_stalls) {
  BlockIn *in = &gpu->duet.in.block;
  in->sample = true;
  for (unsigned sample = 0; sample < SAMPLES; sample++) {
    in->idle_slots[0] = (uint8_t)((idle_slots + sample) / SAMPLES);
    in->memory_stalls[0] = (uint8_t)((memory_stalls + sample) / SAMPLES);
    toy_step(gpu);
  }
  in->sample = false;
  run_for(gpu, 200);

  uint32_t most = 0;
  for (unsigned cycle = 0; cycle < 20; cycle++) {
    toy_step(gpu);
    most = MAX(most, gpu->held[0]);
  }
  return most;
}

static void the_limit_follows_the_exact_means(void **state) {
  (void)state;
  ToyGpu *gpu = full_gpu();
  assert_int_equal(blocks_after(gpu, 0, SAMPLES * HIGH - 1), 4);
  assert_int_equal(blocks_after(gpu, 0, SAMPLES * HIGH), 3);
  assert_int_equal(blocks_after(gpu, SAMPLES * IDLE, SAMPLES * HIGH), 2);
  assert_int_equal(blocks_after(gpu, 0, SAMPLES * LOW), 2);
  assert_int_equal(blocks_after(gpu, 0, SAMPLES * LOW - 1), 3);
  assert_int_equal(blocks_after(gpu, SAMPLES * IDLE + 1, SAMPLES * HIGH), 4);
}

static void the_limit_stays_between_one_block_and_a_full_sm(void **state) {
  (void)state;
  ToyGpu *gpu = full_gpu();
  assert_int_equal(blocks_after(gpu, 0, 0), 4);
  const uint32_t expected[] = {3, 2, 1, 1};
  for (size_t i = 0; i < COUNT_OF(expected); i++)
    assert_int_equal(blocks_after(gpu, 0, SAMPLES * 255), expected[i]);
  assert_int_equal(blocks_after(gpu, 0, 0), 2);
}

static json_int_t count(const char *policy, const char *program, const char *counter) {
  assert_status(shell("heddle run --gpu gtx480 --opt none --set gpu.sms=1 --block-sched %s"
                      " --stats stats.json %s",
                      policy, program),
                0);
  json_t *stats = json_loads(scratch_read("stats.json"), 0, NULL);
  json_int_t value;
  assert_int_equal(json_unpack(stats, "{s:{s:I}}", "total", counter, &value), 0);
  json_decref(stats);
  return value;
}

static void a_memory_bound_program_is_throttled(void **state) {
  (void)state;
  const char *program = "matvec 6144 32";
  assert_true(count("dyncta", program, "stat_throttles") > 0);
  assert_true(count("dyncta", program, "l1_misses") < count("rr", program, "l1_misses"));
}

static void a_compute_bound_program_runs_as_under_rr(void **state) {
  (void)state;
  const char *program = "chain 0 24 256 256";
  assert_int_equal(count("dyncta", program, "stat_throttles"), 0);
  assert_int_equal(count("dyncta", program, "cycles"), count("rr", program, "cycles"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_limit_follows_the_exact_means),
      cmocka_unit_test(the_limit_stays_between_one_block_and_a_full_sm),
      cmocka_unit_test(a_memory_bound_program_is_throttled),
      cmocka_unit_test(a_compute_bound_program_runs_as_under_rr),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
