/* Several kernels on the GPU at once: their times, their counters, and their waits for each other.
 */
#include <string.h>

#include "csim/gpu.h"
#include "csim/sched/block_reference.h"
#include "csim/sched/warp_reference.h"
#include "tests/model/rig.h"
#include "tests/model/sub_cores.h"
#include "tests/support/test.h"

/* Makes every built-in dispatcher look like one written for version 1 of the port. */
static BlockPort *one_at_a_time(Schedulers *self, const Gpu *gpu, const BlockParams *params) {
  (void)self, (void)gpu;
  BlockPort *port = block_reference_create(params);
  port->reads &= ~BLOCK_READS(launch_kernel);
  return port;
}

static WarpPort *usual_warps(Schedulers *self, const Gpu *gpu, const WarpParams *params,
                             unsigned sm) {
  (void)self, (void)gpu, (void)sm;
  return warp_reference_create(params);
}

static Rig usual_rig(void) { return rig_start(BLOCK_RR, NULL, 0, (GpuParts){0}); }

static GpuOutcome run_all(Rig *rig) { return rig_run(rig, UINT32_MAX); }

static uint64_t now(const Rig *rig) { return gpu_moment(rig->gpu)->cycle; }

static const Shape half_the_gpu = {"work", SMS / 2, 1024, .count = 200};

static void two_halves_take_the_time_of_one_under_every_dispatcher(void **state) {
  (void)state;
  for (BlockPolicy policy = 0; policy < BLOCK_POLICY_COUNT; policy++) {
    Rig rig = rig_start(policy, NULL, 0, (GpuParts){0});
    rig_submit(&rig, half_the_gpu);
    assert_int_equal(run_all(&rig), GPU_DONE);
    uint64_t alone = now(&rig);
    rig_submit(&rig, half_the_gpu);
    rig_submit(&rig, half_the_gpu);
    assert_int_equal(run_all(&rig), GPU_DONE);
    assert_in_range(now(&rig) - alone, alone * 95 / 100, alone * 105 / 100);
    rig_end(&rig);
  }
}

static void a_dispatcher_of_one_kernel_makes_the_second_wait(void **state) {
  (void)state;
  Rig rig = rig_start(BLOCK_RR, NULL, 0,
                      (GpuParts){.schedulers = &(Schedulers){usual_warps, .block = one_at_a_time}});
  const KernelRun *first = rig_submit(&rig, half_the_gpu), *second = rig_submit(&rig, half_the_gpu);
  assert_int_equal(run_all(&rig), GPU_DONE);
  assert_true(second->was_held && !first->was_held);
  assert_true(second->first_block >= first->end);
  rig_end(&rig);
}

static void an_urgent_kernel_overtakes_the_blocks_of_a_long_one(void **state) {
  (void)state;
  uint64_t waits[2];
  for (uint8_t priority = 0; priority < 2; priority++) {
    Rig rig = usual_rig();
    rig_submit(&rig, (Shape){"work", 20 * SMS, 1024, .count = 20});
    assert_int_equal(gpu_advance(rig.gpu, 1000, &(KernelRun *){0}, &rig.error), GPU_PAUSED);
    const KernelRun *urgent =
        rig_submit(&rig, (Shape){"work", 1, 1024, .count = 1, .priority = priority});
    assert_int_equal(run_all(&rig), GPU_DONE);
    assert_int_equal(urgent->start, 1000);
    waits[priority] = urgent->first_block - urgent->start;
    rig_end(&rig);
  }
  assert_true(10 * waits[1] < waits[0]);
}

static Counters mixed_run(uint64_t stride, Counters each[2]) {
  Rig rig = rig_start(BLOCK_RR, sub_core_settings, COUNT_OF(sub_core_settings), (GpuParts){0});
  const KernelRun *work = rig_submit(&rig, (Shape){"work", SMS, 96, .count = 900});
  const KernelRun *walk = rig_submit(&rig, (Shape){"walk", 9 * SMS, 160, .count = 8});
  assert_int_equal(rig_run(&rig, stride), GPU_DONE);
  assert_true(walk->first_block < work->end && work->first_block < walk->end);
  Counters total = each[0] = work->counters;
  each[1] = walk->counters;
  counters_add(&total, &each[1]);
  assert_int_equal(total.cycles, now(&rig));
  uint64_t slots = total.warp_instructions + total.stall_idle;
#define WAIT(ID, name, help) slots += total.stall_##name;
#include "csim/sm/waits.def"
  assert_int_equal(slots, (total.cycles - total.launch_cycles) * SMS * rig.config.sm_slots);
  rig_end(&rig);
  return total;
}

static void kernels_that_share_an_sm_are_each_charged_their_own(void **state) {
  (void)state;
  Counters each[2];
  mixed_run(UINT32_MAX, each);
  assert_int_equal(each[0].l1_misses + each[0].stall_memory + each[0].barrier_wait_cycles, 0);
  assert_true(each[0].stall_dependence > 0);
  assert_int_equal(each[1].l1_misses + each[1].l1_hits, 9 * SMS * 5 * 8);
  assert_int_equal(each[1].barrier_phases, 9 * SMS * 8);
  assert_true(each[1].stall_memory > 0 && each[1].barrier_wait_cycles > 0);
}

static void pausing_changes_no_counter(void **state) {
  (void)state;
  Counters whole[2], paused[2];
  mixed_run(UINT32_MAX, whole);
  for (uint64_t stride = 1; stride < 1000; stride *= 7) {
    mixed_run(stride, paused);
    assert_memory_equal(whole, paused, sizeof whole);
  }
}

/* Beside a kernel that never lets the memory system rest, each tally must see the one before. */
static void a_kernel_sees_the_writes_of_one_that_ended_beside_others(void **state) {
  (void)state;
  const char *const systems[][3] = {
      {"l1.coherence=gpu", "l1.store_buffer=0", "l1.stores=update"},
      {"l1.coherence=gpu", "l1.store_buffer=16", "l1.unified=yes"},
      {"l1.coherence=denovo", "l1.store_buffer=16", "l1.unified=yes"}};
  const BlockPolicy policies[] = {BLOCK_RR, BLOCK_MOST_ROOM, BLOCK_STEAL};
  enum { TALLIES = 6, WORDS = 7 * 72 };
  for (size_t i = 0; i < COUNT_OF(systems); i++) {
    Rig rig = rig_start(policies[i], systems[i], COUNT_OF(systems[i]), (GpuParts){0});
    const KernelRun *beside =
        rig_submit(&rig, (Shape){"walk", SMS, 64, .count = 120, .offset = 8192});
    for (unsigned tally = 1; tally <= TALLIES; tally++) {
      const KernelRun *run =
          rig_submit(&rig, (Shape){"tally", tally % 2 ? 7 : 9, .threads = tally % 2 ? 72 : 56});
      KernelRun *ended;
      assert_int_equal(gpu_advance(rig.gpu, UINT64_MAX, &ended, &rig.error), GPU_DONE);
      assert_ptr_equal(ended, run);
      rig.ended++;
      if (tally % 3) continue;
      gpu_host(rig.gpu, MEM_HOST_READ, rig.buffer, WORDS * sizeof(uint32_t));
      for (unsigned word = 0; word < WORDS; word++) assert_int_equal(rig_words(&rig)[word], tally);
    }
    assert_int_equal(run_all(&rig), GPU_DONE);
    assert_int_equal(beside->end, now(&rig));
    rig_end(&rig);
  }
}

static void more_kernels_than_the_port_takes_all_run(void **state) {
  (void)state;
  Rig rig = usual_rig();
  for (uint32_t i = 0; i < MAX_KERNELS; i++)
    rig_submit(&rig, (Shape){"tally", 1, 32, .offset = 128 * i, .priority = i % GPU_PRIORITIES});
  assert_int_equal(run_all(&rig), GPU_DONE);
  for (unsigned word = 0; word < 32 * MAX_KERNELS; word++)
    assert_int_equal(rig_words(&rig)[word], 1);
  rig_end(&rig);
}

static void a_wait_is_ended_by_another_kernel_or_the_host(void **state) {
  (void)state;
  for (int is_timed = 0; is_timed < 2; is_timed++) {
    Rig rig = usual_rig();
    rig.is_timed = is_timed;
    rig_submit(&rig, (Shape){"await", 1, 32, .count = 1});
    rig_submit(&rig, (Shape){"work", 1, 32, .count = 40000});
    rig_submit(&rig, (Shape){"raise", 1, 1, .count = 1});
    assert_int_equal(run_all(&rig), GPU_DONE);

    rig_submit(&rig, (Shape){"await", 1, 32, .count = 2});
    rig_submit(&rig, (Shape){"await", 2, 32, .count = 3});
    for (uint32_t flag = 2; flag <= 3; flag++) {
      assert_int_equal(run_all(&rig), GPU_WAITING);
      assert_int_equal(rig.ended, 1 + flag);
      assert_non_null(strstr(rig.error.message, "endless wait in kernel await"));
      gpu_host(rig.gpu, MEM_HOST_WRITE, rig.buffer, sizeof flag);
      *rig_words(&rig) = flag;
    }
    assert_int_equal(run_all(&rig), GPU_DONE);
    rig_end(&rig);
  }
}

static void a_deadlock_names_the_kernel_that_has_no_room(void **state) {
  (void)state;
  Rig rig = usual_rig();
  rig_submit(&rig, (Shape){"await", SMS, 1024, .count = 1});
  rig_submit(&rig, (Shape){"raise", 1, 1024, .count = 1});
  assert_int_equal(run_all(&rig), GPU_WAITING);
  assert_non_null(strstr(rig.error.message, "kernel raise waits for room on an SM"));
  assert_non_null(gpu_abort(rig.gpu));
  assert_non_null(gpu_abort(rig.gpu));
  assert_null(gpu_abort(rig.gpu));
  rig_end(&rig);
}

static void a_fault_hands_back_its_own_kernel_first(void **state) {
  (void)state;
  Rig rig = usual_rig();
  const KernelRun *bystander = rig_submit(&rig, half_the_gpu);
  const KernelRun *faulty = rig_submit(&rig, (Shape){"raise", 1, 1, .offset = 1});
  assert_int_equal(run_all(&rig), GPU_FAULT);
  assert_ptr_equal(gpu_abort(rig.gpu), faulty);
  assert_ptr_equal(gpu_abort(rig.gpu), bystander);
  assert_int_equal(bystander->counters.cycles + faulty->counters.cycles, now(&rig));
  rig_end(&rig);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(two_halves_take_the_time_of_one_under_every_dispatcher),
      cmocka_unit_test(a_dispatcher_of_one_kernel_makes_the_second_wait),
      cmocka_unit_test(an_urgent_kernel_overtakes_the_blocks_of_a_long_one),
      cmocka_unit_test(kernels_that_share_an_sm_are_each_charged_their_own),
      cmocka_unit_test(pausing_changes_no_counter),
      cmocka_unit_test(a_kernel_sees_the_writes_of_one_that_ended_beside_others),
      cmocka_unit_test(more_kernels_than_the_port_takes_all_run),
      cmocka_unit_test(a_wait_is_ended_by_another_kernel_or_the_host),
      cmocka_unit_test(a_deadlock_names_the_kernel_that_has_no_room),
      cmocka_unit_test(a_fault_hands_back_its_own_kernel_first),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
