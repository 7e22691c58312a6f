#include "sw/passes/aco/aco.h"
#include "sw/passes/aco/bounds.h"
#include "tests/aco/regions.h"
#include "tests/support/test.h"

static void check_is_a_schedule(const Region *region, const int *order) {
  bool is_done[REGION_MAX_NODES] = {false};
  for (int i = 0; i < region->node_count; i++) {
    const RegionEdge *before = region->nodes[order[i]].predecessors;
    for (int e = 0; e < arrlen(before); e++) assert_true(is_done[before[e].node]);
    assert_false(is_done[order[i]]);
    is_done[order[i]] = true;
  }
}

/* Starts from the list schedule, and checks what holds for every result. */
static ScheduleCost search(const AcoOptions *options, const Region *region, int *order) {
  Error error = {0};
  const char *why;
  ScheduleCost list = list_schedule(region, order);
  Aco *aco = aco_open(options, &error);
  assert_ok(aco && aco_schedule(aco, region, order, &why, &error), &error);
  aco_close(aco);
  check_is_a_schedule(region, order);
  ScheduleCost cost = schedule_cost(region, order);
  assert_false(schedule_is_better(list, cost));
  assert_true(cost.pressure >= least_pressure(region) && cost.length >= least_length(region));
  return cost;
}

static void small_regions_reach_the_optimum(void **state) {
  (void)state;
  enum { REGIONS = 700 };
  Random random = {test_seed(1)};
  AcoOptions options = aco_defaults(BACKEND_CPU, 1);
  options.near_enough = 0;
  int by_ants = 0, by_list = 0, order[REGION_MAX_NODES];
  for (int i = 0; i < REGIONS; i++) {
    Region region = random_region(&random, 10 + i % 7);
    ScheduleCost optimum = exhaustive_cost(&region), found = search(&options, &region, order);
    assert_false(schedule_is_better(found, optimum));
    assert_true(optimum.pressure >= least_pressure(&region));
    assert_true(optimum.length >= least_length(&region));
    by_ants += !schedule_is_better(optimum, found);
    by_list += !schedule_is_better(optimum, list_schedule(&region, order));
    region_free(&region);
  }
  print_message("optimal in %d regions: aco %d, list %d\n", REGIONS, by_ants, by_list);
  assert_true(by_ants * 100 >= 99 * REGIONS);
  assert_true(by_list < by_ants);
}

static void back_ends_agree(void **state) {
  (void)state;
  Random random = {test_seed(2)};
  int improved = 0;
  for (int i = 0; i < 24; i++) {
    Region region = random_region(&random, 1 + 6 * i);
    size_t bytes = (size_t)region.node_count * sizeof(int);
    int expected[REGION_MAX_NODES], order[REGION_MAX_NODES];
    AcoOptions options = aco_defaults(BACKEND_SEQ, random_next(&random));
    options.ants = 384;
    options.near_enough = 0;
    options.shares_coin = options.groups_kinds = options.interleaves = options.prunes = i % 3 != 0;
    options.threads = 3;
    ScheduleCost cost = search(&options, &region, expected);
    improved += schedule_is_better(cost, list_schedule(&region, order));
    for (options.backend = BACKEND_CPU; options.backend < BACKEND_COUNT; options.backend++) {
      search(&options, &region, order);
      assert_memory_equal(order, expected, bytes);
    }
    region_free(&region);
  }
  assert_true(improved >= 8);
}

static void the_kernel_runs_under_timing(void **state) {
  (void)state;
  Error error = {0};
  Counters counters = {0};
  GpuConfig config = config_default();
  Region region = random_region(&(Random){3}, 40);
  int expected[REGION_MAX_NODES] = {0}, order[REGION_MAX_NODES] = {0};
  AcoOptions options = aco_defaults(BACKEND_SEQ, 1);
  options.ants = 128;
  options.near_enough = 0;
  search(&options, &region, expected);
  options.backend = BACKEND_CUDA;
  options.accelerator = accelerator_open_model(&config, &counters, &error);
  search(&options, &region, order);
  assert_memory_equal(order, expected, sizeof order);
  assert_true(counters.cycles > 0);
  options.accelerator->close(options.accelerator);
  region_free(&region);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(small_regions_reach_the_optimum),
                                     cmocka_unit_test(back_ends_agree),
                                     cmocka_unit_test(the_kernel_runs_under_timing)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
