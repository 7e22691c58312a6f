/* The price of a speed-up, on made-up results. */
#include "sw/sweep/price.h"

#include "tests/support/test.h"

static char *printed(const char *csv) {
  scratch_write("results.csv", csv);
  Results results;
  Error error = {0};
  assert_ok(results_read(&results, scratch_folder(), &error), &error);
  FILE *stream = fopen(scratch_path("printed"), "we");
  Standings standings = standings_of(&results);
  prices_print(&standings, stream);
  fclose(stream);
  return (char *)shell("tr -s ' ' <printed").out;
}

/* `big` saves a fifth of the cycles at half the clock. `fast` saves none, on a GPU with a faster
 * one. */
static void a_slow_scheduler_loses_its_gain(void **state) {
  (void)state;
  const char *text = printed(
      "program,variant,status,cycles,clock_mhz,warp_flip_flops,warp_area_um2,warp_layout_area_um2,"
      "warp_layout_fmax_mhz,warp_power_mw,warp_meets_clock,block_layout_area_um2,block_layout_fmax_"
      "mhz,block_meets_clock\n"
      "a,base,0,100,1000,1,9,1e5,400,50,1,1e5,500,1\n"
      "a,big,0,80,1000,1,9,3e5,200,40,0,1e5,500,1\n"
      "a,fast,0,100,1100,1,9,5e5,900,30,1,1e5,500,0\n");
  assert_contains(text, "area, mm2 0.200 0.400 0.600\n on the frontier with speed-up yes yes no\n");
  assert_contains(text, "power, mW 50.0 40.0 30.0\n on the frontier with speed-up no yes yes\n");
  assert_contains(text, "meets that clock yes no no\n");
  assert_contains(text, "if it sets the clock 1.000 0.625 1.250\n");
}

static void results_without_a_layout_give_their_cells(void **state) {
  (void)state;
  const char *text = printed(
      "program,variant,status,cycles,warp_flip_flops,warp_area_um2,warp_fmax_mhz\n"
      "a,base,0,100,1,1e5,400\na,other,0,100,1,2e5,\n");
  assert_contains(text, "area, mm2 0.100 0.200\n");
  assert_contains(text, "if it sets the clock 1.000 -\n");
  assert_string_equal(printed("program,variant,status,cycles\na,base,0,100\n"), "");
}

static void a_gain_inside_its_interval_is_worth_no_area(void **state) {
  (void)state;
  assert_contains(
      printed("program,variant,status,cycles,repeat_cycles,warp_flip_flops,warp_area_um2\n"
              "a,base,0,100,101 99,1,1e5\na,lucky,0,98,102 99,1,2e5\n"
              "a,better,0,50,50 50,1,3e5\n"),
      "on the frontier with speed-up yes no yes\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_gain_inside_its_interval_is_worth_no_area),
                                     cmocka_unit_test(a_slow_scheduler_loses_its_gain),
                                     cmocka_unit_test(results_without_a_layout_give_their_cells)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
