/* The SM's timing, on small kernels whose cycles can be worked out from the GPU file. Each figure
 * is the difference between two runs, which leaves out launch costs and cold misses. */
#include <string.h>

#include "csim/gpu.h"
#include "tests/model/sub_cores.h"
#include "tests/support/test.h"

enum { REPEATS = 64, BUFFER_BYTES = 8 << 20 };

/* Runs `body` in a loop, with the thread's number in %t, a zeroed buffer at %g and one at `tile`.
 * The loop's own three instructions overlap the body's last. */
static const char kernel_text[] =
    ".version 7.0\n.target sm_75\n.address_size 64\n"
    ".visible .entry k(.param .u64 buffer, .param .u32 rounds) {\n"
    "  .reg .pred %%p; .reg .b32 %%t, %%n, %%a, %%b; .reg .b64 %%g, %%x; .reg .f32 %%f;\n"
    "  .shared .align 4 .b8 tile[8192];\n"
    "  ld.param.u64 %%g, [buffer]; ld.param.u32 %%n, [rounds]; mov.u32 %%t, %%tid.x;\n"
    "  mov.u32 %%a, 0; mov.f32 %%f, 0f3f800000; %s\n"
    "again:\n  %s\n  sub.u32 %%n, %%n, 1; setp.ne.u32 %%p, %%n, 0; @%%p bra again;\n  ret;\n}\n";

typedef struct {
  const char *setup, *body;
  unsigned threads, blocks;
  const char *settings[3];
  bool has_sub_cores;
} Job;

static Counters run(Job job, uint32_t rounds) {
  Error error = {0};
  GpuConfig config = config_default();
  config.gpu_sms = 1;
  config.warp_policy = WARP_LRR; /* warps keep in step, so that none is left to finish alone */
  for (size_t i = 0; job.has_sub_cores && i < COUNT_OF(sub_core_settings); i++)
    assert_ok(config_assign(&config, sub_core_settings[i], &error), &error);
  for (size_t i = 0; i < COUNT_OF(job.settings) && job.settings[i]; i++)
    assert_ok(config_assign(&config, job.settings[i], &error), &error);
  char *text = xasprintf(kernel_text, job.setup ? job.setup : "", job.body);
  PtxModule *module = ptx_parse("test.ptx", text, strlen(text), &error);
  assert_ok(module, &error);
  DeviceMemory *memory = device_create(2 * BUFFER_BYTES, false, &error);
  Program *program = program_load(module, memory, true, &error);
  assert_ok(program, &error);

  uint64_t parameters[] = {device_allocate(memory, BUFFER_BYTES), rounds};
  Launch launch = {.kernel = program_kernel(program, "k", &error),
                   .grid = {MAX(job.blocks, 1), 1, 1},
                   .block = {MAX(job.threads, 32), 1, 1},
                   .parameters = (const uint8_t *)parameters};
  assert_ok(launch.kernel, &error);
  Gpu *gpu = gpu_create(&(GpuParts){.config = &config, .memory = memory});
  KernelRun result = {.launch = &launch, .registers = 8, .timed = true};
  assert_ok(gpu_run(gpu, &result, &error) == GPU_DONE, &error);

  gpu_destroy(gpu);
  program_free(program);
  device_destroy(memory);
  ptx_free(module);
  free(text);
  return result.counters;
}

static uint64_t cycles_per_round(Job job) {
  uint64_t cycles = run(job, 2 * REPEATS).cycles - run(job, REPEATS).cycles;
  return (cycles + REPEATS / 2) / REPEATS;
}

static void a_dependent_instruction_waits_for_its_latency(void **state) {
  (void)state;
  Job divide = {.body = "div.rn.f32 %f, %f, %f;"};
  assert_int_equal(cycles_per_round(divide), 39 + 6);
  divide.settings[0] = "latency.f32_div=500"; /* beyond the timing wheel */
  assert_int_equal(cycles_per_round(divide), 500 + 6);
  assert_int_equal(cycles_per_round((Job){.body = "ld.shared.u32 %a, [%a];"}), 26 + 6);
  assert_int_equal(cycles_per_round((Job){.body = "ld.global.u32 %a, [%g];"}), 35 + 6);
}

static void many_warps_are_bound_by_their_unit(void **state) {
  (void)state;
  Job job = {.body = "sqrt.approx.f32 %f, %f;", .threads = 1024};
  assert_int_equal(cycles_per_round(job), 32 * 8);
  job.settings[0] = "sfu.units=2";
  assert_int_equal(cycles_per_round(job), 32 * 8 / 2);
}

static void bank_conflicts_take_a_pass_each(void **state) {
  (void)state;
  Job job = {"shl.b32 %a, %t, 5; and.b32 %a, %a, 1023;", "ld.shared.u32 %b, [%a];", .threads = 512};
  assert_int_equal(run(job, 1).shared_conflict_cycles, 16 * 7);
  assert_int_equal(cycles_per_round(job), 16 * 8);
}

static void the_l1_and_shared_memory_take_turns_on_one_path(void **state) {
  (void)state;
  Job job = {.body = "ld.global.u32 %a, [%g]; ld.shared.u32 %b, [tile];", .threads = 1024};
  job.settings[0] = "l1.bandwidth_4=30";
  assert_int_equal(cycles_per_round(job), 32 * 128 / 30 + 32 + 1); /* 168.5 */
  job.body = "ld.global.u64 %x, [%g];";
  job.settings[1] = "l1.bandwidth_8=32";
  assert_int_equal(cycles_per_round(job), 32 * 8);
}

static void a_wide_broadcast_takes_two_passes(void **state) {
  (void)state;
  Job job = {.body = "ld.shared.v2.u32 {%a, %b}, [tile]; ld.shared.u32 %t, [%a];"};
  uint64_t narrow = cycles_per_round(job);
  job.settings[0] = "shared.lane_bytes=4";
  assert_int_equal(cycles_per_round(job), narrow + 1);
}

static void a_narrow_fetch_starves_issue(void **state) {
  (void)state;
  Job job = {.body = "mov.u32 %a, 1; mov.u32 %b, 2;", .threads = 1024};
  job.settings[0] = "fetch.width=1";
  assert_int_equal(cycles_per_round(job), 32 * (5 + 1)); /* one fetch is down the wrong path */
  assert_true(run(job, REPEATS).stall_fetch >= REPEATS * 32 * 5); /* one slot of the two */
}

static const Job divergent_loads = {"mul.wide.u32 %x, %t, 4096; add.u64 %g, %g, %x;",
                                    "ld.global.u32 %a, [%g]; add.u64 %g, %g, 128; bar.sync 0;",
                                    .threads = 256, .blocks = 3};

static void a_load_out_of_mshrs_occludes_the_others(void **state) {
  (void)state;
  Job job = divergent_loads;
  job.settings[0] = "l1.mshrs=4";
  Counters counters = run(job, 2);
  assert_true(counters.mshr_stall_cycles > counters.cycles / 2);
  assert_in_range(counters.occlusion_cycles, counters.cycles / 2, counters.mshr_stall_cycles);
  assert_true(counters.stall_occluded > 0);
  assert_int_equal(counters.l1_hits + counters.l1_misses, 3 * 256 * 2);
  assert_int_equal(counters.barrier_phases, 3 * 2);
}

static void check_accounts(bool has_sub_cores) {
  Job job = divergent_loads;
  job.has_sub_cores = has_sub_cores;
  job.settings[0] = "gpu.sms=2";
  job.settings[1] = "sm.slots=3";
  Counters counters = run(job, 4);
  uint64_t slots = counters.warp_instructions + counters.stall_idle;
#define WAIT(ID, name, help) slots += counters.stall_##name;
#include "csim/sm/waits.def"
  assert_int_equal(slots, (counters.cycles - counters.launch_cycles) * 2 * 3);

  job.settings[2] = "sim.skip=off";
  Counters unskipped = run(job, 4);
  assert_memory_equal(&counters, &unskipped, sizeof counters);
}

static void every_issue_slot_is_accounted_for(void **state) {
  (void)state;
  check_accounts(false);
  check_accounts(true);
}

#define FOUR(text) text text text text

enum { EMPTY_ROUND = 4 + 4 + 8 + 12 }; /* subtract, compare, reach the guard, and jump */

static uint64_t sub_core_round(const char *body, unsigned threads, const char *setting) {
  return cycles_per_round((Job){NULL, body, threads, .settings = {setting}, .has_sub_cores = true});
}

static void a_sub_core_pays_for_guards_branches_and_barriers(void **state) {
  (void)state;
  assert_int_equal(sub_core_round("", 32, NULL), EMPTY_ROUND);
  assert_int_equal(sub_core_round("@!%p bra on; mov.u32 %a, 1; on:", 32, "sm.guard_cycles=0"),
                   EMPTY_ROUND - 8 + 5 + 2);
  assert_int_equal(sub_core_round("bar.sync 0;", 32, NULL),
                   EMPTY_ROUND + 20 + 3); /* the port takes 3 */
}

static void one_warp_issues_in_every_cycle_if_its_units_alternate(void **state) {
  (void)state;
  const char *alternating = FOUR("add.f32 %f, %f, %f; mov.u32 %a, 1;");
  const char *alike = FOUR("mov.u32 %b, 2; mov.u32 %a, 1;");
  Job job = {
      .body = "", .settings = {"latency.simple=1", "latency.f32_add=1"}, .has_sub_cores = true};
  uint64_t empty = cycles_per_round(job);
  job.body = alternating;
  assert_int_equal(cycles_per_round(job),
                   empty + 8 + 1); /* the loop's subtraction follows a move */
  job.body = alike;
  assert_int_equal(cycles_per_round(job), empty + 8 * 2);
}

static void each_sub_core_has_its_own_units(void **state) {
  (void)state;
  const char *root = "sqrt.approx.f32 %f, %f;", *load = "ld.shared.u32 %a, [tile];";
  assert_int_equal(sub_core_round(root, 1024, "interval.sfu=16"), 8 * 16);
  assert_int_equal(sub_core_round(root, 5 * 32, "interval.sfu=100"), 2 * 100); /* warps 0 and 4 */
  assert_int_equal(sub_core_round(load, 1024, "lsu.interval=16"), 8 * 16);
}

static void straight_code_is_prefetched(void **state) {
  (void)state;
  Job job = {.body = FOUR(FOUR(FOUR("add.f32 %f, %f, %f;"))), .has_sub_cores = true};
  Counters ahead = run(job, 1);
  job.settings[0] = "fetch.prefetch_lines=0";
  Counters plain = run(job, 1);
  assert_int_equal(ahead.instruction_misses, plain.instruction_misses);
  assert_true(ahead.stall_fetch < plain.stall_fetch / 4);
}

static void launches_and_blocks_have_overheads(void **state) {
  (void)state;
  Job job = {.body = "", .blocks = 5, .settings = {"sm.blocks=1"}};
  Counters plain = run(job, 1);
  job.settings[1] = "gpu.launch_cycles=5000";
  Counters launched = run(job, 1);
  assert_int_equal(launched.launch_cycles, 5000);
  assert_int_equal(launched.cycles, plain.cycles + 5000);
  assert_int_equal(launched.stall_idle, plain.stall_idle);
  job.settings[1] = "sm.turnaround_cycles=300";
  assert_int_equal(run(job, 1).cycles, plain.cycles + 5 * 300);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_dependent_instruction_waits_for_its_latency),
      cmocka_unit_test(many_warps_are_bound_by_their_unit),
      cmocka_unit_test(bank_conflicts_take_a_pass_each),
      cmocka_unit_test(the_l1_and_shared_memory_take_turns_on_one_path),
      cmocka_unit_test(a_wide_broadcast_takes_two_passes),
      cmocka_unit_test(a_narrow_fetch_starves_issue),
      cmocka_unit_test(a_load_out_of_mshrs_occludes_the_others),
      cmocka_unit_test(every_issue_slot_is_accounted_for),
      cmocka_unit_test(a_sub_core_pays_for_guards_branches_and_barriers),
      cmocka_unit_test(one_warp_issues_in_every_cycle_if_its_units_alternate),
      cmocka_unit_test(each_sub_core_has_its_own_units),
      cmocka_unit_test(straight_code_is_prefetched),
      cmocka_unit_test(launches_and_blocks_have_overheads),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
