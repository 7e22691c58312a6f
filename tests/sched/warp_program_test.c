/* The warp policies under whole programs: none starves a warp, and each has the effect it is for.
 */
#include <jansson.h>

#include "csim/config/config.h"
#include "tests/support/test.h"

#define HANDOFF "\"$ROOT/tests/sched/handoff.cu\""
#define PRESSURE "\"$ROOT/tests/sched/pressure.cu\""

/* One SM, so that every block meets the same scheduler. */
static void finishes_under_every_policy(const char *options, const char *program) {
  for (size_t i = 0; i < WARP_POLICY_COUNT; i++) {
    Outcome run = shell("heddle run --max-cycles 50000000 --set gpu.sms=1 --warp-sched %s %s %s",
                        warp_policy_names[i], options, program);
    if (run.status != 0) print_error("%s under %s %s\n", program, warp_policy_names[i], options);
    assert_status(run, 0);
    assert_string_equal(run.out, "ok\n");
  }
}

static void locks_and_barriers_make_progress(void **state) {
  (void)state;
  finishes_under_every_policy("", "spinlock");
  finishes_under_every_policy("", "early_exit");
}

static void the_youngest_warp_runs_while_the_others_spin(void **state) {
  (void)state;
  finishes_under_every_policy("--engine model", HANDOFF " 1 0");
  finishes_under_every_policy("--engine model", HANDOFF " 6 1");
}

static void one_mshr_is_enough(void **state) {
  (void)state;
  finishes_under_every_policy("--set l1.mshrs=1", "matvec 128 16");
  finishes_under_every_policy("--set l1.mshrs=1", "spinlock");
}

static void the_smallest_and_largest_sms_work(void **state) {
  (void)state;
  const char *one = "--engine model --set sm.warps=1 --set sm.blocks=1 --set sm.slots=1";
  const char *most = "--engine model --set sm.warps=64 --set sm.blocks=32 --set sm.slots=4";
  finishes_under_every_policy(one, "chase");
  finishes_under_every_policy(most, "early_exit");
  finishes_under_every_policy(most, HANDOFF " 8 1");
}

typedef enum { ROWS, PHASES, BURSTS } Pressure; /* the kernels of pressure.cu */

static json_int_t count(Pressure kernel, const char *policy, const char *counter) {
  assert_status(
      shell("heddle run --engine model --gpu gtx480 --opt none --set gpu.sms=1 --stats stats.json"
            " --warp-sched %s " PRESSURE " %d",
            policy, kernel),
      0);
  json_t *stats = json_loads(scratch_read("stats.json"), 0, NULL);
  json_t *value = json_object_get(json_object_get(stats, "total"), counter);
  assert_true(json_is_integer(value));
  json_int_t result = json_integer_value(value);
  json_decref(stats);
  return result;
}

static void each_policy_cuts_the_counter_it_attacks_by_a_quarter(void **state) {
  (void)state;
  static const struct {
    const char *policy, *baseline, *counter;
    Pressure kernel;
  } cases[] = {
      {"two-level --set sm.warps=16", "lrr --set sm.warps=16", "stall_memory", BURSTS},
      {"swl", "gto", "l1_misses", ROWS},
      {"ccws", "gto", "l1_misses", ROWS},
      {"saws", "gto", "barrier_wait_cycles", PHASES},
      {"baws", "gto", "barrier_wait_cycles", PHASES},
      {"oaws-static", "gto", "occlusion_cycles", ROWS},
      {"oaws-dynamic", "gto", "occlusion_cycles", ROWS},
      {"weave", "gto", "l1_misses", ROWS},
      {"weave", "gto", "occlusion_cycles", ROWS},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    json_int_t with = count(cases[i].kernel, cases[i].policy, cases[i].counter);
    json_int_t without = count(cases[i].kernel, cases[i].baseline, cases[i].counter);
    if (4 * with >= 3 * without)
      fail_msg("%s is %lld under %s and %lld under %s", cases[i].counter, with, cases[i].policy,
               without, cases[i].baseline);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(locks_and_barriers_make_progress),
      cmocka_unit_test(the_youngest_warp_runs_while_the_others_spin),
      cmocka_unit_test(one_mshr_is_enough),
      cmocka_unit_test(the_smallest_and_largest_sms_work),
      cmocka_unit_test(each_policy_cuts_the_counter_it_attacks_by_a_quarter),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
