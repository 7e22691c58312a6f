/* A team of threads does each item of each job exactly once. */
#include "base/team.h"

#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/test.h"

enum { MOST_ITEMS = 37, JOBS = 500 };

typedef struct {
  unsigned done[MOST_ITEMS], members[MOST_ITEMS];
} Work;

static void count(void *context, unsigned item, unsigned member) {
  Work *work = context;
  work->done[item]++;
  work->members[item] = member;
}

static bool does_each_once(Team *team, unsigned items) {
  Work work = {0};
  team_run(team, items, count, &work);
  for (unsigned item = 0; item < MOST_ITEMS; item++)
    if (work.done[item] != (item < items) || work.members[item] >= team_size(team)) return false;
  return true;
}

static void each_item_is_done_once(void **state) {
  (void)state;
  for (unsigned members = 1; members < 2 * MOST_ITEMS; members = 2 * members + 1) {
    Team *team = team_create(members);
    for (unsigned job = 0; job < JOBS / members; job++)
      assert_true(does_each_once(team, job % (MOST_ITEMS + 1)));
    team_destroy(team);
  }
}

static size_t count_threads(void) {
  pid_t *ids = NULL;
  teams_list_threads(&ids);
  size_t count = arrlenu(ids);
  arrfree(ids);
  return count;
}

static void idle_members_leave_and_come_back(void **state) {
  (void)state;
  Team *team = team_create(3);
  for (int round = 0; round < 2; round++) {
    while (count_threads() < 2) assert_true(does_each_once(team, MOST_ITEMS));
    for (int wait = 0; count_threads(); usleep(10000)) assert_true(++wait < 6000);
  }
  team_destroy(team);
}

static void a_forked_child_does_the_work_alone(void **state) {
  (void)state;
  Team *team = team_create(3);
  assert_true(does_each_once(team, MOST_ITEMS));
  pid_t child = fork();
  bool is_right = does_each_once(team, MOST_ITEMS);
  team_destroy(team);
  if (!child) _exit(!is_right);
  int status;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_int_equal(status, 0);
  assert_true(is_right);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_item_is_done_once),
      cmocka_unit_test(idle_members_leave_and_come_back),
      cmocka_unit_test(a_forked_child_does_the_work_alone),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
