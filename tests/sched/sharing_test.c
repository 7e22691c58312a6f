/* The dispatchers with several kernels. Directed cases, worked out from docs/block-policies.md, run
 * on the Verilog and the reference together. A block runs until the test finishes it. */
#include <stdio.h>

#include "tests/sched/duet.h"
#include "tests/support/test.h"

enum { SMS = 5, SM_WARPS = 64, SETTLE_CYCLES = 160 };

typedef struct {
  Duet duet;
  uint32_t held[BLOCK_MAX_KERNELS][SMS];
  char *log; /* such as "a0:3 b0:4": kernel, block and SM of each delivery; an stb_ds array */
} Rig;

typedef struct {
  char name; /* from 'a', which has id 0 */
  uint32_t blocks, warps, priority, stream;
  bool is_cooperative;
} Job;

static void step(Rig *rig) {
  const BlockOut *out = &duet_step(&rig->duet)->block;
  rig->duet.in.block.launch = false;
  rig->duet.in.block.done = (SmMask){0};
  if (!out->valid) return;
  rig->held[out->kernel][out->sm]++;
  char entry[32];
  snprintf(entry, sizeof entry, "%s%c%u:%u", arrlenu(rig->log) ? " " : "", 'a' + out->kernel,
           out->x, out->sm);
  for (const char *c = entry; *c; c++) arrput(rig->log, *c);
}

static void settle(Rig *rig) {
  for (int cycle = 0; cycle < SETTLE_CYCLES; cycle++) step(rig);
}

static Rig *start(BlockPolicy policy) {
  static Rig rig;
  if (rig.duet.cycle) duet_end(&rig.duet);
  arrfree(rig.log);
  rig = (Rig){0};
  BlockParams params = {policy, SMS, 32, SM_WARPS, 65536, .sm_shared = 98304};
#define POLICY_KEY(policy, name, usual, ...) params.policy##_##name = usual;
#include "csim/sched/block_policies.def"
  params.steal_queue = 4;
  duet_start(&rig.duet, &(PortParams){PORT_BLOCK, .block = params}, true);
  for (unsigned sm = 0; sm < SMS; sm++) sm_mask_set(&rig.duet.in.block.ready, sm, true);
  return &rig;
}

static void launch(Rig *rig, Job job) {
  BlockIn *in = &rig->duet.in.block;
  in->launch = true;
  in->grid_x = job.blocks;
  in->grid_y = in->grid_z = in->need_barriers = 1;
  in->need_warps = job.warps;
  in->launch_kernel = (uint32_t)(job.name - 'a');
  in->launch_priority = job.priority;
  in->launch_stream = job.stream;
  in->launch_cooperative = job.is_cooperative;
  step(rig);
  settle(rig);
}

static void finish(Rig *rig, char name, unsigned sm) {
  uint32_t kernel = rig->duet.in.block.done_kernel = (uint32_t)(name - 'a');
  assert_true(rig->held[kernel][sm]--);
  sm_mask_set(&rig->duet.in.block.done, sm, true);
  settle(rig);
}

/* SM `first` runs all that it gets of the kernel, and then the others do. */
static void finish_all(Rig *rig, char name, unsigned first) {
  for (unsigned i = 0, sm = first; i < SMS; i++, sm = (sm + 1) % SMS)
    while (rig->held[name - 'a'][sm]) finish(rig, name, sm);
}

/* Checks the deliveries since the last check; NULL takes any. */
static void expect(Rig *rig, const char *deliveries) {
  arrput(rig->log, '\0');
  if (deliveries) assert_string_equal(rig->log, deliveries);
  arrfree(rig->log);
}

static void most_room_gives_the_published_placements(void **state) {
  (void)state;
  const struct {
    uint32_t x_threads, y_threads;
    const char *placement;
  } published[] = {
      {256, 160, "b0:0 b1:0 b2:1"}, {1024, 32, "b0:0 b1:0 b2:1"}, {1024, 33, "b0:0 b1:0 b2:0"}};
  for (size_t i = 0; i < COUNT_OF(published); i++) {
    Rig *rig = start(BLOCK_MOST_ROOM);
    launch(rig, (Job){'a', SMS, .warps = published[i].x_threads / 32});
    expect(rig, "a0:0 a1:1 a2:2 a3:3 a4:4");
    finish(rig, 'a', 0);
    launch(rig, (Job){'b', 3, .warps = (published[i].y_threads + 31) / 32});
    expect(rig, published[i].placement);
  }
}

static void small_blocks_wait_behind_a_head_that_fits_nowhere(void **state) {
  (void)state;
  Rig *rig = start(BLOCK_RR);
  launch(rig, (Job){'a', SMS + 1, .warps = 40});
  launch(rig, (Job){'b', 2, .warps = 24});
  expect(rig, "a0:0 a1:1 a2:2 a3:3 a4:4");
  finish(rig, 'a', 2);
  expect(rig, "a5:2 b0:3 b1:4");
  launch(rig, (Job){'c', 4, .warps = 24});
  expect(rig, "c0:0 c1:1 c2:2");
}

static void an_urgent_kernel_displaces_a_head_unless_it_is_cooperative(void **state) {
  (void)state;
  for (int is_cooperative = 0; is_cooperative < 2; is_cooperative++) {
    Rig *rig = start(BLOCK_RR);
    launch(rig, (Job){'a', 4, .warps = SM_WARPS});
    launch(rig, (Job){'b', 2, SM_WARPS, .is_cooperative = is_cooperative});
    launch(rig, (Job){'c', 1, SM_WARPS, .priority = 1});
    expect(rig, "a0:0 a1:1 a2:2 a3:3 b0:4");
    finish(rig, 'a', 0);
    finish(rig, 'a', 1);
    expect(rig, is_cooperative ? "b1:0 c0:1" : "c0:0 b1:1");
  }
}

static void the_oldest_kernel_gets_a_block_after_eight_have_passed_it(void **state) {
  (void)state;
  Rig *rig = start(BLOCK_RR);
  launch(rig, (Job){'a', SMS + 2, .warps = SM_WARPS});
  for (const char *name = "bcdefghijk"; *name; name++)
    launch(rig, (Job){*name, 1, SM_WARPS, .priority = 7});
  expect(rig, NULL);
  for (const char *name = "abcdefghiajk"; *name; name++) finish(rig, *name, 0);
  expect(rig, "b0:0 c0:0 d0:0 e0:0 f0:0 g0:0 h0:0 i0:0 a5:0 j0:0 k0:0 a6:0");
}

/* Each kernel's second launch runs backward, and its stolen block stays with the thief. */
static void steal_keeps_the_reuse_of_two_kernels_that_alternate(void **state) {
  (void)state;
  const Job first = {'a', SMS + 1, .warps = SM_WARPS}, second = {'b', SMS + 2, .warps = SM_WARPS};
  Rig *rig = start(BLOCK_STEAL);
  launch(rig, first);
  finish_all(rig, 'a', 3);
  expect(rig, "a0:0 a2:1 a3:2 a4:3 a5:4 a1:3");
  launch(rig, second);
  finish_all(rig, 'b', 0);
  expect(rig, NULL);
  launch(rig, first);
  expect(rig, "a0:0 a2:1 a3:2 a1:3 a5:4");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(most_room_gives_the_published_placements),
      cmocka_unit_test(small_blocks_wait_behind_a_head_that_fits_nowhere),
      cmocka_unit_test(an_urgent_kernel_displaces_a_head_unless_it_is_cooperative),
      cmocka_unit_test(the_oldest_kernel_gets_a_block_after_eight_have_passed_it),
      cmocka_unit_test(steal_keeps_the_reuse_of_two_kernels_that_alternate),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
