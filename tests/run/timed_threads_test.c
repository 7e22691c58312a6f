/* Whole runs of the timed engines: on any number of threads, with noise, and under ideal bounds. */
#include "tests/run/stats_file.h"
#include "tests/support/test.h"

#define RUN "heddle run --set gpu.sms=12 --stats s.json "

static json_t *stats_without_the_host(void) {
  json_t *stats = stats_load("s.json");
  json_object_del(stats, "host");
  return stats;
}

static void threads_change_no_byte_of_a_racy_program(void **state) {
  (void)state;
  static const char *const engines[] = {"model", "lockstep --block-sched dyncta"};
  for (size_t i = 0; i < COUNT_OF(engines); i++) {
#define UNRULY RUN "--engine %s %s \"$ROOT/tests/run/unruly.cu\" all"
    Outcome one = shell(UNRULY, engines[i], "--threads 1");
    assert_status(one, 0);
    assert_contains(one.out, "has ticket");
    json_t *expected = stats_without_the_host();
    assert_string_equal(shell(UNRULY, engines[i], "--threads 5").out, one.out);
    assert_true(json_equal(expected, stats_without_the_host()));
    assert_string_equal(shell(UNRULY, engines[i], "--set sim.windows=off").out, one.out);
    assert_true(
        json_equal(stats_at(expected, "kernels"), stats_at(stats_load("s.json"), "kernels")));
    assert_string_not_equal(shell(UNRULY, engines[i], "--set noise.seed=1").out, one.out);
  }
}

static void printf_sees_a_string_just_written_and_main_may_end_its_thread(void **state) {
  (void)state;
  scratch_write("last.cu",
                "#include <cstdio>\n#include <pthread.h>\n__device__ char text[64][2];\n"
                "__global__ void tell() { text[blockIdx.x][0] = 'a'; __syncthreads();\n"
                "  if (blockIdx.x == 9 && threadIdx.x == 0) printf(\"%s\", text[9]); }\n"
                "int main() { tell<<<64, 512>>>(); cudaDeviceSynchronize(); pthread_exit(0); }\n");
  Outcome run = shell("timeout -s KILL 60 " RUN "--engine model --threads 3 last.cu");
  assert_status(run, 0);
  assert_string_equal(run.out, "a");
}

static json_int_t total(const char *setting, const char *job, const char *counter) {
  assert_string_equal(shell(RUN "--set %s %s", setting, job).out, "ok\n");
  return stats_number(stats_at(stats_load("s.json"), "total"), counter);
}

static void noise_is_small_and_averages_to_nothing(void **state) {
  (void)state;
  static const char job[] =
      "--engine model --set l2.host_fills=no --set gpu.launch_cycles=0 chase 2048 100";
  json_int_t plain = total("noise.seed=0", job, "cycles"), sum = 0;
  for (const char *const *seed =
           (const char *const[]){"noise.seed=1", "noise.seed=2", "noise.seed=3", NULL};
       *seed; seed++) {
    json_int_t cycles = total(*seed, job, "cycles");
    assert_int_not_equal(cycles, plain);
    sum += cycles;
  }
  assert_in_range(sum, 3 * plain * 98 / 100, 3 * plain * 102 / 100);
}

/* In lockstep, so that the port's promises are checked too. */
static void each_bound_removes_its_own_cost_and_keeps_the_result(void **state) {
  (void)state;
  static const char *const bounds[][3] = {
      {"ideal.barriers", "matmul 48", "barrier_wait_cycles"},
      {"ideal.barriers", "--coherence denovo early_exit", "barrier_wait_cycles"},
      {"ideal.fetch", "collatz 256", "stall_fetch"},
      {"ideal.mshrs", "--set l1.mshrs=4 matvec 256 32", "mshr_stall_cycles"}};
  for (size_t i = 0; i < COUNT_OF(bounds); i++) {
    char setting[32];
    for (int is_ideal = 0; is_ideal <= 1; is_ideal++) {
      snprintf(setting, sizeof setting, "%s=%d", bounds[i][0], is_ideal);
      assert_int_equal(total(setting, bounds[i][1], bounds[i][2]) == 0, is_ideal);
    }
  }
  static const char thrashing[] = "--set l1.size_kb=2 chase 128 1000";
  assert_true(total("ideal.reuse=1", thrashing, "l1_misses") * 5 <
              total("ideal.reuse=0", thrashing, "l1_misses"));
}

static void windows_change_no_block_of_the_stats(void **state) {
  (void)state;
  scratch_write(
      "mixed.cu", /* half of the blocks end when their store is answered */
      "__global__ void k(int *p) { if (blockIdx.x % 2) p[blockIdx.x * 32 + threadIdx.x] = 1; }\n"
      "int main() { int *p; cudaMalloc(&p, 1 << 20); k<<<3000, 32>>>(p); }\n");
#define MIXED RUN "--engine model --detail 1000 --set sim.windows=%s mixed.cu"
  assert_status(shell(MIXED, "on"), 0);
  json_t *detail = stats_at(stats_load("s.json"), "detail");
  assert_int_equal(json_array_size(stats_at(detail, "blocks")), 1000);
  assert_status(shell(MIXED, "off"), 0);
  assert_true(json_equal(detail, stats_at(stats_load("s.json"), "detail")));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(windows_change_no_block_of_the_stats),
      cmocka_unit_test(threads_change_no_byte_of_a_racy_program),
      cmocka_unit_test(printf_sees_a_string_just_written_and_main_may_end_its_thread),
      cmocka_unit_test(noise_is_small_and_averages_to_nothing),
      cmocka_unit_test(each_bound_removes_its_own_cost_and_keeps_the_result),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
