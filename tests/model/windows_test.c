/* Windows and threads change no result, on random GPUs under kernels that race. */
#include <string.h>
#include <xxhash.h>

#include "base/random.h"
#include "tests/model/rig.h"
#include "tests/model/sub_cores.h"
#include "tests/support/test.h"

enum { CASES = 12, MOST_KERNELS = 3, SETTING_BYTES = 40 };

typedef struct {
  GpuOutcome outcome;
  uint64_t memory, ends[MOST_KERNELS], profiles, blocks;
  Counters counters[MOST_KERNELS];
  char fault[FAULT_TEXT_BYTES];
} Result;

typedef struct {
  bool in_windows, faults;
  unsigned threads;
  uint64_t stride;
} Way;

static void block_finished(void *context, const BlockRun *run) {
  uint64_t fields[] = {run->sm, run->number, run->start, run->end, run->launch};
  ((Result *)context)->blocks += XXH3_64bits(fields, sizeof fields);
}

static Rig random_rig(Random *random, Way way, Observer *observer) {
  static const struct {
    const char *key;
    uint32_t least, choices;
  } keys[] = {{"gpu.sms", 6, 6},          {"sm.turnaround_cycles", 8, 300},
              {"l2.latency", 30, 170},    {"l2.latency_spread", 0, 60},
              {"noc.sms_per_port", 1, 3}, {"l1.mshrs", 2, 60},
              {"noise.seed", 0, 3}};
  static const char *const either[][2] = {{"dram.read_cycles=1", "dram.read_cycles=100"},
                                          {"l1.stores=evict", "l1.stores=update"},
                                          {"l1.sectored=no", "l1.sectored=yes"},
                                          {"l1.streaming=no", "l1.streaming=yes"}};
  const char **settings = NULL;
  char texts[COUNT_OF(keys)][SETTING_BYTES];
  if (random_chance(random, 70))
    memcpy(arraddnptr(settings, COUNT_OF(sub_core_settings)), sub_core_settings,
           sizeof sub_core_settings);
  for (size_t i = 0; i < COUNT_OF(keys); i++) {
    snprintf(texts[i], SETTING_BYTES, "%s=%u", keys[i].key,
             keys[i].least + random_below(random, keys[i].choices));
    arrput(settings, texts[i]);
  }
  for (size_t i = 0; i < COUNT_OF(either); i++)
    arrput(settings, either[i][random_below(random, 2)]);
  arrput(settings, "noc.queues=outputs");
  arrput(settings, way.in_windows ? "sim.windows=on" : "sim.windows=off");
  Rig rig = rig_start(random_below(random, BLOCK_POLICY_COUNT), settings, arrlenu(settings),
                      (GpuParts){.observer = observer, .threads = way.threads});
  arrfree(settings);
  return rig;
}

static uint64_t digest_of_profile(const KernelRun *run) {
  const Kernel *kernel = run->launch->kernel;
  return XXH3_64bits(run->profile, kernel->op_count * sizeof *run->profile);
}

static void run_case(uint64_t seed, Way way, Result *result) {
  static const char *const names[] = {"race", "walk", "work"};
  Random random = {seed};
  memset(result, 0, sizeof *result);
  Rig rig = random_rig(&random, way, &(Observer){result, .block_finished = block_finished});
  unsigned kernels = 1 + random_below(&random, MOST_KERNELS);
  for (unsigned i = 0; i < kernels; i++)
    rig_submit(&rig,
               (Shape){names[i], 6 + random_below(&random, 30), 32 + random_below(&random, 100),
                       .count = (i ? 20U : 2U) + way.faults, .priority = (uint8_t)i});
  for (unsigned left = kernels; left && result->outcome != GPU_FAULT;) {
    KernelRun *ended;
    result->outcome =
        gpu_advance(rig.gpu, gpu_moment(rig.gpu)->cycle + way.stride, &ended, &rig.error);
    assert_true(result->outcome == GPU_DONE || result->outcome == GPU_PAUSED ||
                result->outcome == GPU_FAULT);
    if (ended) left--, result->profiles += digest_of_profile(ended);
  }
  while (gpu_abort(rig.gpu)) continue;
  for (unsigned i = 0; i < kernels; i++) {
    result->ends[i] = rig.kernels[i].run.end;
    result->counters[i] = rig.kernels[i].run.counters;
  }
  snprintf(result->fault, sizeof result->fault, "%s", rig.kernels[0].launch.fault.text);
  result->memory = XXH3_64bits(rig_words(&rig), BUFFER_BYTES);
  rig_end(&rig);
}

static void every_way_gives_the_result_of_going_cycle_by_cycle(void **state) {
  (void)state;
  uint64_t first = test_seed(1);
  for (uint64_t seed = first; seed < first + CASES; seed++) {
    Result expected, result;
    run_case(seed, (Way){.threads = 1, .stride = UINT32_MAX}, &expected);
    assert_int_equal(expected.outcome, GPU_DONE);
    run_case(seed, (Way){true, .threads = 1, .stride = 100 + seed % 200}, &result);
    assert_memory_equal(&expected, &result, sizeof result);
    run_case(seed, (Way){true, .threads = 2 + seed % 4, .stride = UINT32_MAX}, &result);
    assert_memory_equal(&expected, &result, sizeof result);
  }
}

static void the_first_fault_is_reported_and_the_rest_is_the_same_on_any_threads(void **state) {
  (void)state;
  uint64_t first = test_seed(1);
  bool has_run_on = false;
  for (uint64_t seed = first; seed < first + CASES / 2; seed++) {
    Result by_cycle, alone, shared;
    run_case(seed, (Way){false, true, 1, UINT32_MAX}, &by_cycle);
    run_case(seed, (Way){true, true, 1, UINT32_MAX}, &alone);
    run_case(seed, (Way){true, true, 3, UINT32_MAX}, &shared);
    assert_int_equal(alone.outcome, GPU_FAULT);
    assert_contains(alone.fault, "illegal 4-byte store");
    assert_string_equal(alone.fault, by_cycle.fault);
    assert_memory_equal(&alone, &shared, sizeof shared);
    has_run_on |= alone.ends[0] > by_cycle.ends[0];
  }
  assert_true(has_run_on); /* so windows were really used */
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_way_gives_the_result_of_going_cycle_by_cycle),
      cmocka_unit_test(the_first_fault_is_reported_and_the_rest_is_the_same_on_any_threads),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
