/* The policies that hold warps back, with their default constants. Every expected value is worked
 * out from docs/warp-policies.md. */
#include "base/bits.h"
#include "csim/config/config.h"
#include "tests/sched/warp_script.h"

enum { DIVERGENT_PC = 7, COHERENT_PC = 8 };

/* A load is held while it is new and reading, and a charged one for the five stages too. */
enum { FREED = 2, ADMITTED = FREED + 5 };

static Script *one_block(WarpPolicy policy, unsigned warps) {
  Script *sm = script_start(policy);
  launch_block(sm, 0, bits_below(warps));
  settle(sm);
  return sm;
}

static void issue_for(Script *sm, unsigned cycles) {
  for (unsigned cycle = 0; cycle < cycles; cycle++)
    assert_int_equal(issue_from(sm, WARPS(0)), WARPS(0));
}

static void two_level_swaps_a_stalled_warp_for_the_longest_queued(void **state) {
  (void)state;
  Script *sm = one_block(WARP_TWO_LEVEL, 15);
  assert_int_equal(tick(sm).held, WARPS(12, 13, 14));
  sm->in->long_wait = WARPS(2);
  tick(sm);
  sm->in->long_wait = WARPS(4);
  assert_int_equal(tick(sm).held, WARPS(2, 13, 14));
  assert_int_equal(tick(sm).held, WARPS(2, 4, 13));
  sm->in->long_wait = 0;
  assert_int_equal(issue_from(sm, WARPS(2, 6, 14)), WARPS(6));
  assert_int_equal(issue_from(sm, WARPS(2, 6, 14)), WARPS(14));
}

static void swl_runs_the_oldest_that_are_not_at_a_barrier(void **state) {
  (void)state;
  Script *sm = one_block(WARP_SWL, 8);
  assert_int_equal(tick(sm).held, WARPS(4, 5, 6, 7));
  arrive(sm, 0, true, 2);
  assert_int_equal(settle(sm).held, WARPS(0, 5, 6, 7));
  arrive(sm, 1, false, 2);
  assert_int_equal(settle(sm).held, WARPS(4, 5, 6, 7));
}

static void the_starvation_guard_lets_held_warps_run_for_a_while(void **state) {
  (void)state;
  Script *sm = one_block(WARP_SWL, 5);
  issue_for(sm, config_default().swl_patience - 1);
  assert_int_equal(tick(sm).held, WARPS(4));
  issue_for(sm, 1);
  assert_int_equal(tick(sm).held, 0);
  issue_for(sm, 255);
  assert_int_equal(tick(sm).held, 0);
  issue_for(sm, 1);
  assert_int_equal(tick(sm).held, WARPS(4));
}

/* Warp 0 loses the line with tag 5 and then misses on `tag`, while warp 3 has a load waiting. */
static Script *ccws_after_a_miss(uint16_t tag) {
  Script *sm = one_block(WARP_CCWS, 4);
  sm->in->load = sm->in->lsu = WARPS(3);
  sm->in->threads[3] = 32;
  sm->in->evict = true;
  sm->in->evict_tag = 5;
  tick(sm);
  sm->in->miss = true;
  sm->in->miss_tag = tag;
  settle(sm);
  issue_for(sm, 5); /* the walk judges warp 3 */
  settle(sm);
  return sm;
}

static void ccws_holds_young_loads_until_the_score_decays(void **state) {
  (void)state;
  assert_int_equal(tick(ccws_after_a_miss(6)).held, 0);

  Script *sm = ccws_after_a_miss(5);
  GpuConfig config = config_default();
  assert_int_equal(tick(sm).held, WARPS(3));
  issue_for(sm, config.ccws_k * config.ccws_decay - 6);
  assert_int_equal(tick(sm).held, WARPS(3));
  issue_for(sm, 1 + 2 * 5); /* the last decay, and time for a whole walk after it */
  assert_int_equal(tick(sm).held, 0);
}

static void report_load(Script *sm, uint8_t warp, uint8_t hits) {
  sm->in->load_done = true;
  sm->in->load_warp = warp;
  sm->in->load_pc = DIVERGENT_PC;
  sm->in->load_lines = sm->in->load_sets = 32;
  sm->in->load_hits = hits;
  tick(sm);
}

static void offer_load(Script *sm, unsigned warp, uint16_t pc, uint8_t threads) {
  sm->in->ready = sm->in->load = sm->in->lsu = warp_bit(warp);
  sm->in->pc[warp] = pc;
  sm->in->threads[warp] = threads;
}

static void expect_load(Script *sm, unsigned warp, unsigned delay, unsigned demand) {
  for (unsigned cycle = 0; cycle < delay; cycle++) assert_int_equal(tick(sm).held, warp_bit(warp));
  WarpOut out = tick(sm);
  assert_int_equal(out.issue, warp_bit(warp));
  assert_int_equal(out.demand, demand);
  settle(sm);
}

static Script *taught_oaws(WarpPolicy policy) {
  Script *sm = one_block(policy, 6);
  report_load(sm, 0, 0);
  settle(sm);
  return sm;
}

static void oaws_static_admits_a_load_when_half_its_threads_fit(void **state) {
  (void)state;
  Script *sm = taught_oaws(WARP_OAWS_STATIC);
  offer_load(sm, 0, COHERENT_PC, 32);
  expect_load(sm, 0, FREED, 0);

  sm->in->mshr_free = 15;
  offer_load(sm, 0, DIVERGENT_PC, 31);
  assert_int_equal(settle(sm).held, WARPS(0));
  sm->in->mshr_free = 16;
  expect_load(sm, 0, 1, 16);

  /* Those sixteen stay reserved until the L1 has seen that load. */
  offer_load(sm, 2, DIVERGENT_PC, 2);
  assert_int_equal(settle(sm).held, WARPS(2));
  report_load(sm, 0, 0);
  expect_load(sm, 2, 1, 1);
}

static void oaws_admits_any_load_when_nothing_is_outstanding(void **state) {
  (void)state;
  Script *sm = taught_oaws(WARP_OAWS_STATIC);
  sm->in->mshr_free = 1;
  sm->in->mshr_idle = true;
  offer_load(sm, 0, DIVERGENT_PC, 32);
  expect_load(sm, 0, ADMITTED, 16);
}

static void oaws_dynamic_charges_by_rank_beyond_the_cached_warps(void **state) {
  (void)state;
  Script *sm = taught_oaws(WARP_OAWS_DYNAMIC);
  sm->in->mshr_free = 64;
  offer_load(sm, 1, DIVERGENT_PC, 32);
  expect_load(sm, 1, ADMITTED, 0); /* its pricing finds it to be cached */
  offer_load(sm, 1, DIVERGENT_PC, 32);
  expect_load(sm, 1, FREED, 0);
  offer_load(sm, 2, DIVERGENT_PC, 32);
  expect_load(sm, 2, ADMITTED, 16 + 2);

  /* From 127, the counter saturates after 128 cached loads, and the next one raises the estimate.
   */
  for (int load = 0; load < 128; load++) report_load(sm, 2, 32);
  offer_load(sm, 2, DIVERGENT_PC, 32);
  expect_load(sm, 2, ADMITTED, 16 + 2);
  report_load(sm, 2, 32);
  settle(sm);
  offer_load(sm, 2, DIVERGENT_PC, 32);
  expect_load(sm, 2, ADMITTED, 0);
  offer_load(sm, 2, DIVERGENT_PC, 32);
  expect_load(sm, 2, FREED, 0);
}

static void oaws_takes_a_quad_to_be_as_young_as_its_latest_warp(void **state) {
  (void)state;
  Script *sm = taught_oaws(WARP_OAWS_DYNAMIC);
  sm->in->mshr_free = 64;
  launch_block(sm, 1, WARPS(8, 9, 10, 11));
  launch_block(sm, 2, WARPS(6, 7));
  settle(sm);
  assert_int_equal(issue_from(sm, WARPS(4, 8, 3, 9)), WARPS(8, 3));
  offer_load(sm, 5, DIVERGENT_PC, 32);
  expect_load(sm, 5, ADMITTED, 16 + 2 * 4 + 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(two_level_swaps_a_stalled_warp_for_the_longest_queued),
      cmocka_unit_test(swl_runs_the_oldest_that_are_not_at_a_barrier),
      cmocka_unit_test(the_starvation_guard_lets_held_warps_run_for_a_while),
      cmocka_unit_test(ccws_holds_young_loads_until_the_score_decays),
      cmocka_unit_test(oaws_static_admits_a_load_when_half_its_threads_fit),
      cmocka_unit_test(oaws_admits_any_load_when_nothing_is_outstanding),
      cmocka_unit_test(oaws_dynamic_charges_by_rank_beyond_the_cached_warps),
      cmocka_unit_test(oaws_takes_a_quad_to_be_as_young_as_its_latest_warp),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
