/* Every workload, at its size for tests, in lockstep: under each warp scheduler, and under each
 * block dispatcher with both protocols. --check finds nothing in any. */
#include <jansson.h>
#include <string.h>

#include "base/file.h"
#include "base/ini.h"
#include "csim/config/config.h"
#include "tests/support/test.h"

enum { INSTRUCTION_LIMIT = 30000 };

static json_int_t counter(const json_t *stats, const char *group, const char *name) {
  return json_integer_value(json_object_get(json_object_get(stats, group), name));
}

static void assert_runs(const char *workload, const char *option, const char *policy,
                        const char *protocol) {
  Outcome run = shell("heddle run --stats stats.json %s %s --coherence %s %s", option, policy,
                      protocol, workload);
  if (run.status != 0 || strcmp(run.out, "ok\n") != 0)
    fail_msg("%s with %s and %s: status %d\n%s%s", workload, policy, protocol, run.status, run.out,
             run.err);
  json_t *stats = json_load_file(scratch_path("stats.json"), 0, NULL);
  assert_true(counter(stats, "lockstep", "decisions") > 0);
  assert_in_range(counter(stats, "total", "warp_instructions"), 1, INSTRUCTION_LIMIT);
  json_decref(stats);
}

static void runs_under_every_policy(void **workload) {
  assert_contains(shell("heddle run --engine functional %s 1 1 1 1 1", (char *)*workload).err,
                  "is one too many");
  assert_status(shell("heddle run --check %s", (char *)*workload), 0);
  for (size_t i = 0; i < WARP_POLICY_COUNT; i++)
    assert_runs(*workload, "--warp-sched", warp_policy_names[i], "gpu");
  for (size_t i = 0; i < BLOCK_POLICY_COUNT; i++) {
    assert_runs(*workload, "--block-sched", block_policy_names[i], "gpu");
    assert_runs(*workload, "--block-sched", block_policy_names[i], "denovo");
  }
}

typedef struct {
  char **all, **sound; /* sound ones are those that are not broken on purpose */
} Listed;

static bool note_workload(void *context, const IniEntry *entry, Error *error) {
  (void)error;
  Listed *listed = context;
  if (strcmp(entry->key, "set") != 0) return true;
  arrput(listed->all, xstrdup(entry->section));
  if (strcmp(entry->value, "broken") != 0) arrput(listed->sound, arrlast(listed->all));
  return true;
}

static void a_bad_argument_is_refused(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"jacobi abc", "argument 1, 'abc', must be a whole number"},
      {"jacobi 1e3", "'1e3'"},
      {"jacobi ''", "'', must"},
      {"jacobi 64 0", "argument 2"},
      {"jacobi 4294967360", "from 1 to 2147483647"},
      {"jacobi 65536", "too large"},
      {"jacobi 65537", "too large"},
      {"matmul 65552", "too large"},
      {"atax 65537 65537", "too large"},
      {"reduce 16777217", "too large"},
      {"chain 0 4194305 1024", "too large"},
      {"reduce 1,000", "'1,000'"},
      {"reduce 2 3", "argument 2, '3', is one too many"},
      {"matmul 20", "multiple of 16"},
      {"chain 4", "from 0 to 3"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Outcome run = shell("heddle run --engine functional %s", cases[i][0]);
    assert_status(run, 2);
    assert_contains(run.err, cases[i][1]);
  }
}

static void the_manifest_lists_every_program(void **state) {
  char **listed = *state, **programs = list_folder("sw/workloads", ".cu");
  assert_int_equal(arrlenu(listed), arrlenu(programs));
  for (size_t i = 0; i < arrlenu(programs); i++) assert_string_equal(listed[i], programs[i]);
  strings_free(programs);
}

int main(void) {
  Error error = {0};
  Listed listed = {0};
  if (!ini_read_file("sw/workloads/workloads.ini", note_workload, &listed, &error))
    return error_report(&error);

  struct CMUnitTest *tests = NULL;
  struct CMUnitTest first = cmocka_unit_test_prestate(the_manifest_lists_every_program, listed.all);
  arrput(tests, first);
  arrput(tests, (struct CMUnitTest)cmocka_unit_test(a_bad_argument_is_refused));
  for (size_t i = 0; i < arrlenu(listed.sound); i++) {
    struct CMUnitTest test = {listed.sound[i], runs_under_every_policy,
                              .initial_state = listed.sound[i]};
    arrput(tests, test);
  }
  int failures = _cmocka_run_group_tests("workloads", tests, arrlenu(tests), NULL, NULL);
  arrfree(tests);
  arrfree(listed.sound);
  strings_free(listed.all);
  return failures;
}
