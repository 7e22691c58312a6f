/* Waivers, and the pool of tasks. */
#include <unistd.h>

#include "base/clock.h"
#include "sw/signoff/pool.h"
#include "sw/signoff/waivers.h"
#include "tests/support/test.h"

static void a_waiver_names_one_thing(void **state) {
  (void)state;
  Waiver *waivers = NULL;
  Error error = {0};
  const char *path =
      scratch_write("a.waivers",
                    "\xef\xbb\xbf[Toggle]\r\nu.q[*][7:4] = wide\r\n*.count_q = slow\r\n"
                    "[line gto lrr]\r\na.v:12 = ours\r\n[line swl]\r\na.v:13 = theirs\r\n");
  assert_ok(waivers_read(&waivers, path, "lrr", &error), &error);
  assert_string_equal(waiver_find(waivers, WAIVE_TOGGLE, "u.q[*]", 4)->reason, "wide");
  assert_null(waiver_find(waivers, WAIVE_TOGGLE, "u.q[*]", 3));
  assert_non_null(waiver_find(waivers, WAIVE_TOGGLE, "u.v.count_q", 30));
  assert_null(waiver_find(waivers, WAIVE_TOGGLE, "u.discount_q", 0));
  assert_non_null(waiver_find(waivers, WAIVE_LINE, "a.v:12", 0));
  assert_null(waiver_find(waivers, WAIVE_LINE, "a.v:13", 0));
  assert_null(waiver_find(waivers, WAIVE_MUTANT, "a.v:12", 0));
  waivers_free(waivers);
}

static void blanket_and_reasonless_waivers_are_refused(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"[line]\na.v = old\n", ":2: a waiver in [line] names one line"},
      {"[line]\na.v:* = old\n", "names one line"},
      {"[toggle]\nu.* = old\n", "names one net"},
      {"[lint]\na.v:3 = old\n", "FILE:LINE CODE"},
      {"[toggle]\nq =\n", "needs its reason"},
      {"[toggle]\nq = -\n", "needs its reason"},
      {"[toggles]\nq = old\n", "did you mean 'toggle'"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Waiver *waivers = NULL;
    Error error = {0};
    assert_false(waivers_read(&waivers, scratch_write("b.waivers", cases[i][0]), NULL, &error));
    assert_contains(error.message, cases[i][1]);
    error_clear(&error);
  }
}

typedef struct {
  Pool *pool;
  enum { ANSWERS, CRASHES, HANGS, ENDS_THE_TIME } plan;
  int order;
  bool answered, ended;
} Errand;

static void run_errand(void *context) {
  const Errand *errand = context;
  if (errand->plan == CRASHES) _exit(1);
  if (errand->plan == HANGS) pause();
  pool_answer(json_object());
}

static void note_errand(void *context, json_t *answer, bool ended) {
  static int count;
  Errand *errand = context;
  *errand = (Errand){errand->pool, errand->plan, ++count, answer, ended};
  if (errand->plan == ENDS_THE_TIME) errand->pool->deadline = wall_seconds();
}

static void ignore(const char *titles) { (void)titles; }

static void the_deadline_ends_what_is_left(void **state) {
  (void)state;
  Pool pool = {scratch_folder(), 2, wall_seconds() + 600, .waiting = ignore};
  Errand errands[] = {{&pool, .plan = ANSWERS},
                      {&pool, .plan = ENDS_THE_TIME},
                      {&pool, .plan = CRASHES},
                      {&pool, .plan = ANSWERS},
                      {&pool, .plan = HANGS}};
  for (size_t i = 0; i < COUNT_OF(errands); i++)
    pool_add(&pool, (Task){xstrdup("errand"), -(int)i, run_errand, note_errand, &errands[i]});
  pool_run(&pool);
  assert_true(errands[3].order == 1 && errands[3].answered && errands[3].ended);
  assert_true(errands[2].order == 2 && !errands[2].answered && errands[2].ended);
  assert_true(errands[4].order == 4 && !errands[4].answered && !errands[4].ended);
  assert_true(errands[0].order == 5 && !errands[0].answered && !errands[0].ended);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_waiver_names_one_thing),
                                     cmocka_unit_test(blanket_and_reasonless_waivers_are_refused),
                                     cmocka_unit_test(the_deadline_ends_what_is_left)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
