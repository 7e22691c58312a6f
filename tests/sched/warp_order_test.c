/* The common rules, and the policies that order warps without holding any. Every expected value is
 * worked out from docs/warp-policies.md. */
#include "tests/sched/warp_script.h"

static void lrr_goes_round_in_each_slot(void **state) {
  (void)state;
  Script *sm = script_start(WARP_LRR);
  launch_block(sm, 0, WARPS(0, 1, 2, 3, 4));
  assert_int_equal(issue_from(sm, WARPS(0, 1, 2, 3, 4)), WARPS(0, 1));
  assert_int_equal(issue_from(sm, WARPS(0, 1, 2, 3, 4)), WARPS(2, 3));
  assert_int_equal(issue_from(sm, WARPS(0, 1, 2, 3, 4)), WARPS(4, 1));
  assert_int_equal(issue_from(sm, WARPS(2, 4)), WARPS(2));
  exit_warp(sm, 2);
  assert_int_equal(issue_from(sm, WARPS(0, 4)), WARPS(4));
}

static void gto_is_greedy_then_oldest_by_launch(void **state) {
  (void)state;
  Script *sm = script_start(WARP_GTO);
  launch_block(sm, 1, WARPS(8, 10));
  launch_block(sm, 0, WARPS(0, 2));
  assert_int_equal(issue_from(sm, WARPS(0, 8, 10)), WARPS(8));
  assert_int_equal(issue_from(sm, WARPS(0, 10)), WARPS(10));
  assert_int_equal(issue_from(sm, WARPS(0, 8, 10)), WARPS(10));
  assert_int_equal(issue_from(sm, WARPS(0, 2)), WARPS(0));

  /* A new warp inherits neither the age nor the greed of its number. */
  exit_warp(sm, 0);
  launch_block(sm, 2, WARPS(0));
  assert_int_equal(issue_from(sm, WARPS(0, 2)), WARPS(2));
}

static void slots_take_turns_at_a_single_unit(void **state) {
  (void)state;
  Script *sm = script_start(WARP_GTO);
  launch_block(sm, 0, WARPS(0, 1, 3));
  sm->in->sfu = WARPS(0, 1);
  sm->in->sfu_free = 1;
  assert_int_equal(issue_from(sm, WARPS(0, 1)), WARPS(0));
  assert_int_equal(issue_from(sm, WARPS(0, 1)), WARPS(1));
  /* The slot that is not served issues to another class. */
  assert_int_equal(issue_from(sm, WARPS(0, 1, 3)), WARPS(0, 3));
  sm->in->sfu_free = 0;
  assert_int_equal(issue_from(sm, WARPS(0, 1)), 0);
}

static void each_slot_may_fetch_in_its_own_turn(void **state) {
  (void)state;
  Script *sm = script_start(WARP_GTO);
  sm->in->slot_fetch = true;
  launch_block(sm, 0, WARPS(1, 2, 4, 47));
  assert_int_equal(fetch_from(sm, WARPS(1, 2, 4, 47)), WARPS(1, 2));
  assert_int_equal(fetch_from(sm, WARPS(2, 4)), WARPS(4));
  assert_int_equal(fetch_from(sm, WARPS(1, 2, 4, 47)), WARPS(2, 47));
  assert_int_equal(fetch_from(sm, WARPS(1, 2, 4, 47)), WARPS(1, 4));
}

static void fetch_goes_round_all_warps(void **state) {
  (void)state;
  Script *sm = script_start(WARP_GTO);
  launch_block(sm, 0, WARPS(1, 2, 47));
  assert_int_equal(fetch_from(sm, WARPS(1, 2, 47)), WARPS(1));
  assert_int_equal(fetch_from(sm, WARPS(1, 2, 47)), WARPS(2));
  assert_int_equal(fetch_from(sm, WARPS(1, 2, 47)), WARPS(47));
  assert_int_equal(fetch_from(sm, WARPS(2, 47)), WARPS(2));
}

static void an_exit_can_complete_a_barrier(void **state) {
  (void)state;
  Script *sm = script_start(WARP_GTO);
  launch_block(sm, 3, WARPS(0, 1, 2));
  sync_threads(sm, 0);
  sync_threads(sm, 1);
  assert_int_equal(settle(sm).waiting, WARPS(0, 1));
  assert_int_equal(issue_from(sm, WARPS(0, 1)), 0);
  exit_warp(sm, 2);
  assert_int_equal(tick(sm).released, WARPS(0, 1));
  assert_int_equal(issue_from(sm, WARPS(0, 1)), WARPS(0, 1));
}

static void a_barrier_waits_for_warps_not_yet_launched(void **state) {
  (void)state;
  Script *sm = script_start(WARP_GTO);
  launch_warp(sm, 0, 0, true, false);
  sync_threads(sm, 0);
  assert_int_equal(settle(sm).waiting, WARPS(0));
  launch_warp(sm, 0, 1, false, true);
  sync_threads(sm, 1);
  assert_int_equal(tick(sm).released, WARPS(0, 1));
}

static void a_counted_barrier_counts_warps_that_do_not_wait(void **state) {
  (void)state;
  Script *sm = script_start(WARP_GTO);
  launch_block(sm, 0, WARPS(0, 1, 2, 3));
  arrive(sm, 0, false, 3);
  arrive(sm, 1, true, 3);
  assert_int_equal(settle(sm).waiting, WARPS(1));
  arrive(sm, 2, false, 3);
  assert_int_equal(tick(sm).released, WARPS(1));
}

/* Three blocks, oldest first. The youngest begins to wait first; the middle one gets more waiters.
 */
static Script *three_blocks_at_barriers(WarpPolicy policy) {
  Script *sm = script_start(policy);
  launch_block(sm, 5, WARPS(0, 2, 4));
  launch_block(sm, 1, WARPS(6, 8, 10, 20));
  launch_block(sm, 2, WARPS(12, 14, 16));
  settle(sm);
  assert_int_equal(issue_from(sm, WARPS(4, 10, 16)), WARPS(4));
  sync_threads(sm, 12);
  assert_int_equal(issue_from(sm, WARPS(4, 10, 16)), WARPS(4)); /* the ranking is a cycle behind */
  assert_int_equal(issue_from(sm, WARPS(4, 10, 16)), WARPS(16));
  sync_threads(sm, 6);
  sync_threads(sm, 8);
  settle(sm);
  return sm;
}

static void saws_favours_the_block_that_waited_first(void **state) {
  (void)state;
  Script *sm = three_blocks_at_barriers(WARP_SAWS);
  assert_int_equal(issue_from(sm, WARPS(4, 10, 14)), WARPS(14));
  assert_int_equal(issue_from(sm, WARPS(4, 10)), WARPS(10));
}

static void baws_favours_the_block_with_most_waiting(void **state) {
  (void)state;
  Script *sm = three_blocks_at_barriers(WARP_BAWS);
  assert_int_equal(issue_from(sm, WARPS(4, 20, 16)), WARPS(20));
  assert_int_equal(issue_from(sm, WARPS(4, 10, 20)), WARPS(20)); /* greedy inside the block */
  assert_int_equal(fetch_from(sm, WARPS(4, 10, 16)), WARPS(10));
  assert_int_equal(fetch_from(sm, WARPS(4, 10, 16)), WARPS(10));

  sync_threads(sm, 10);
  sync_threads(sm, 20);
  settle(sm);
  assert_int_equal(issue_from(sm, WARPS(4, 20, 16)), WARPS(16));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(lrr_goes_round_in_each_slot),
      cmocka_unit_test(gto_is_greedy_then_oldest_by_launch),
      cmocka_unit_test(slots_take_turns_at_a_single_unit),
      cmocka_unit_test(fetch_goes_round_all_warps),
      cmocka_unit_test(each_slot_may_fetch_in_its_own_turn),
      cmocka_unit_test(an_exit_can_complete_a_barrier),
      cmocka_unit_test(a_barrier_waits_for_warps_not_yet_launched),
      cmocka_unit_test(a_counted_barrier_counts_warps_that_do_not_wait),
      cmocka_unit_test(saws_favours_the_block_that_waited_first),
      cmocka_unit_test(baws_favours_the_block_with_most_waiting),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
