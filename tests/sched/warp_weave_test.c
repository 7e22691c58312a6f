/* weave, with its default constants. Every expected value is worked out from
 * docs/warp-policies.md. */
#include "base/bits.h"
#include "csim/config/config.h"
#include "tests/sched/warp_script.h"

enum { ALL = 48, SLOTS = 2, MOST = ALL / SLOTS, MSHRS = 64 };

static Script *launch_warps(unsigned warps, bool slot_fetch) {
  Script *sm = script_start(WARP_WEAVE);
  sm->in->slot_fetch = slot_fetch;
  launch_block(sm, 0, bits_below(warps / 2));
  launch_block(sm, 1, bits_below(warps) & ~bits_below(warps / 2));
  settle(sm);
  return sm;
}

static void report_misses(Script *sm, uint8_t warp, uint8_t lines, unsigned loads) {
  while (loads--) {
    sm->in->load_done = true;
    sm->in->load_warp = warp;
    sm->in->load_lines = lines;
    settle(sm);
  }
}

static void with_a_fetch_in_each_slot_it_is_gto(void **state) {
  (void)state;
  Script *sm = launch_warps(8, true);
  sm->in->lsu = WARPS(6);
  assert_int_equal(issue_from(sm, WARPS(4, 6)), WARPS(4));
  assert_int_equal(issue_from(sm, WARPS(2, 4, 6)), WARPS(4));
  assert_int_equal(fetch_from(sm, WARPS(1, 2, 3, 4)), WARPS(1, 2));
  assert_int_equal(fetch_from(sm, WARPS(1, 2, 3, 4)), WARPS(3, 4));
}

static void with_a_third_of_the_warps_it_is_gto(void **state) {
  (void)state;
  Script *sm = launch_warps(ALL / 3, false);
  sm->in->lsu = WARPS(6);
  assert_int_equal(issue_from(sm, WARPS(4, 6)), WARPS(4));
  assert_int_equal(issue_from(sm, WARPS(2, 4, 6)), WARPS(4));
  for (unsigned warp = 1; warp <= 4; warp++)
    assert_int_equal(fetch_from(sm, WARPS(1, 2, 3, 4)), warp_bit(warp));
}

static void with_one_fetch_memory_and_age_come_first(void **state) {
  (void)state;
  Script *sm = launch_warps(ALL / 3 + 1, false);
  assert_int_equal(issue_from(sm, WARPS(4, 6)), WARPS(4));
  assert_int_equal(issue_from(sm, WARPS(2, 4)), WARPS(2));
  sm->in->lsu = WARPS(4, 6);
  assert_int_equal(issue_from(sm, WARPS(2, 4, 6)), WARPS(4));
  assert_int_equal(fetch_from(sm, WARPS(1, 2, 3, 4)), WARPS(2));
  assert_int_equal(fetch_from(sm, WARPS(1, 2, 3, 4)), WARPS(1));
  assert_int_equal(fetch_from(sm, WARPS(1, 2, 3, 4)), WARPS(2));
}

static void issue_for(Script *sm, unsigned cycles) {
  while (cycles--) issue_from(sm, WARPS(8));
  settle(sm);
}

/* It issues once, as issue_for does. */
static bool takes_turns(Script *sm) { return issue_from(sm, WARPS(8, 10)) == WARPS(10); }

static Script *after_exits(unsigned warps, uint8_t exits, unsigned issuing_cycles) {
  Script *sm = launch_warps(warps, false);
  for (uint8_t warp = 0; warp < exits; warp++) exit_warp(sm, warp);
  issue_for(sm, issuing_cycles);
  return sm;
}

static void warps_take_turns_once_a_quarter_have_gone_for_good(void **state) {
  (void)state;
  unsigned lull = config_default().weave_lull;
  assert_false(takes_turns(after_exits(20, 4, lull)));
  assert_false(takes_turns(after_exits(20, 5, lull - 1)));
  assert_false(takes_turns(after_exits(ALL / 3, 5, lull)));

  Script *sm = after_exits(20, 5, lull);
  assert_int_equal(issue_from(sm, WARPS(6, 8, 10, 12)), WARPS(10));
  assert_int_equal(issue_from(sm, WARPS(6, 8, 10, 12)), WARPS(12));
  assert_int_equal(issue_from(sm, WARPS(6, 8, 10, 12)), WARPS(6));
  assert_int_equal(fetch_from(sm, WARPS(6, 8)), WARPS(6));
  assert_int_equal(fetch_from(sm, WARPS(6, 8)), WARPS(8));
}

static void a_new_block_or_a_wide_load_ends_the_turns(void **state) {
  (void)state;
  GpuConfig config = config_default();
  Script *sm = after_exits(20, 5, config.weave_lull);
  launch_block(sm, 2, WARPS(0, 1));
  settle(sm);
  assert_false(takes_turns(sm));

  sm = after_exits(20, 5, config.weave_lull);
  report_misses(sm, 8, (uint8_t)config.weave_lines, 1);
  assert_true(takes_turns(sm));
  report_misses(sm, 8, (uint8_t)(config.weave_lines + 1), 1);
  issue_for(sm, 1);
  assert_false(takes_turns(sm));
}

static void free_mshrs(Script *sm, uint8_t count) {
  sm->in->mshr_free = count;
  settle(sm);
}

/* Every warp has a load that is not ready, and half of the MSHRs are taken. */
static Script *crowded_by(unsigned warps, uint8_t mshrs) {
  Script *sm = launch_warps(warps, false);
  sm->in->load = sm->in->lsu = bits_below(warps);
  free_mshrs(sm, mshrs);
  free_mshrs(sm, mshrs / 2);
  return sm;
}

static Script *crowded(uint8_t mshrs) { return crowded_by(ALL, mshrs); }

static WarpMask beyond(unsigned limit) { return bits_below(ALL) & ~bits_below(SLOTS * limit); }

static void misses_into_crowded_mshrs_halve_the_limit(void **state) {
  (void)state;
  Script *sm = crowded(MSHRS);
  static const unsigned limits[] = {MOST, 12, 6, 3, 2, 1, 1};
  for (size_t i = 0; i < COUNT_OF(limits); i++) {
    report_misses(sm, 0, 32, 1);
    assert_int_equal(tick(sm).held, beyond(limits[i]));
    report_misses(sm, 0, 32, 1);
  }
}

static void narrow_loads_and_many_mshrs_stop_the_fall_sooner(void **state) {
  (void)state;
  Script *sm = crowded(MSHRS);
  report_misses(sm, 0, 7, 60);
  assert_int_equal(tick(sm).held, beyond(3));
  report_misses(sm, 0, 15, 20);
  assert_int_equal(tick(sm).held, beyond(2));

  sm = crowded(255);
  report_misses(sm, 0, 32, 10);
  assert_int_equal(tick(sm).held, beyond(7));
}

static void in_a_half_empty_sm_only_loads_of_16_lines_count(void **state) {
  (void)state;
  Script *sm = crowded_by(ALL / 2, MSHRS);
  report_misses(sm, 0, 15, 40);
  assert_int_equal(tick(sm).held, 0);
  report_misses(sm, 0, 16, 8);
  assert_int_equal(tick(sm).held, beyond(6) & bits_below(ALL / 2));

  sm = crowded_by(ALL / 2 + 1, MSHRS);
  report_misses(sm, 0, 15, 40);
  assert_int_equal(tick(sm).held, beyond(2) & bits_below(ALL / 2 + 1));
}

static void hits_free_mshrs_and_denied_warps_add_no_pressure(void **state) {
  (void)state;
  Script *sm = crowded(MSHRS);
  report_misses(sm, 0, 32, 2);
  report_misses(sm, ALL - 1, 32, 4);
  sm->in->load_hits = 32;
  report_misses(sm, 0, 32, 4);
  sm->in->load_hits = 0;
  report_misses(sm, 0, 32, 1);
  free_mshrs(sm, MSHRS / 2 + 1);
  report_misses(sm, 0, 32, 4); /* and these take back what the one before had added */
  free_mshrs(sm, MSHRS / 2);
  report_misses(sm, 0, 32, 1);
  assert_int_equal(tick(sm).held, beyond(12));
}

/* The cycles for which the first denied warp's load is held, once it is ready. */
static unsigned cycles_held(Script *sm, unsigned limit) {
  unsigned cycles = 0;
  sm->in->ready = warp_bit(SLOTS * limit);
  while (cycles < 1000 && !tick(sm).issue) cycles++;
  return cycles;
}

/* A cycle each to sample, to grow, to start the walk and to end it, and one for each step. */
static unsigned cycles_to_grow(unsigned limit, unsigned gain) {
  return (config_default().weave_credit + gain - 1) / gain + 4 + limit + 1;
}

static void slack_lets_another_warp_load(void **state) {
  (void)state;
  Script *sm = crowded(MSHRS);
  report_misses(sm, 0, 32, 2);
  free_mshrs(sm, MSHRS * 3 / 4);
  assert_int_equal(cycles_held(sm, 12), 1000);
  assert_true(tick(sm).quiet);
  sm->in->ready = 0;
  free_mshrs(sm, MSHRS * 3 / 4 + 1);
  assert_int_equal(cycles_held(sm, 12), cycles_to_grow(12, 12));
}

static void miss_with_room(Script *sm, unsigned misses) {
  free_mshrs(sm, MSHRS);
  while (misses--) {
    sm->in->miss = true;
    tick(sm);
  }
  settle(sm);
  free_mshrs(sm, MSHRS / 2);
}

static void loads_that_miss_even_with_room_are_let_go(void **state) {
  (void)state;
  Script *sm = crowded(MSHRS);
  miss_with_room(sm, 1024 / 4);
  report_misses(sm, 0, 32, 2);
  assert_int_equal(tick(sm).held, beyond(12));
  miss_with_room(sm, 1);
  report_misses(sm, 0, 32, 4);
  assert_int_equal(tick(sm).held, beyond(12));
  free_mshrs(sm, MSHRS / 2 + 1);
  assert_int_equal(cycles_held(sm, 12), cycles_to_grow(12, 32 * 12));
}

static void a_warp_at_a_barrier_lends_its_place(void **state) {
  (void)state;
  Script *sm = crowded(MSHRS);
  report_misses(sm, 0, 32, 2);
  arrive(sm, 0, true, 2);
  assert_int_equal(settle(sm).held, (beyond(12) | WARPS(0)) & ~WARPS(24));
  arrive(sm, 1, false, 2);
  assert_int_equal(settle(sm).held, beyond(12));
}

static void each_kernel_starts_with_no_limit(void **state) {
  (void)state;
  Script *sm = crowded(MSHRS);
  report_misses(sm, 0, 32, 2);
  sm->in->kernel_start = true;
  tick(sm);
  sm->in->kernel_start = false;
  assert_int_equal(settle(sm).held, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(with_a_fetch_in_each_slot_it_is_gto),
      cmocka_unit_test(with_a_third_of_the_warps_it_is_gto),
      cmocka_unit_test(with_one_fetch_memory_and_age_come_first),
      cmocka_unit_test(warps_take_turns_once_a_quarter_have_gone_for_good),
      cmocka_unit_test(a_new_block_or_a_wide_load_ends_the_turns),
      cmocka_unit_test(misses_into_crowded_mshrs_halve_the_limit),
      cmocka_unit_test(narrow_loads_and_many_mshrs_stop_the_fall_sooner),
      cmocka_unit_test(in_a_half_empty_sm_only_loads_of_16_lines_count),
      cmocka_unit_test(hits_free_mshrs_and_denied_warps_add_no_pressure),
      cmocka_unit_test(slack_lets_another_warp_load),
      cmocka_unit_test(loads_that_miss_even_with_room_are_let_go),
      cmocka_unit_test(a_warp_at_a_barrier_lends_its_place),
      cmocka_unit_test(each_kernel_starts_with_no_limit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
