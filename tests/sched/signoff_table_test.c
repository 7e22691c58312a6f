/* The sign-off's table adds up what the steps left, and fails on each goal that is missed. */
#include "tests/support/test.h"

#define SIGNOFF "\"$ROOT/build/tools/signoff\" "

/* Two policies that just meet every goal, with a proof each and one that they share. */
static Outcome table_after(const char *edit, const char *proofs) {
  return shell(
      "rm -rf runs proofs && mkdir -p runs/gto tb/formal proofs/warp.1 proofs/warp.2 "
      "proofs/warp.3\n"
      "printf 'all full a\\ngto full b\\nlrr full c\\n' >tb/formal/warp.proofs\n"
      ": >tb/formal/block.proofs\n"
      "for row in proofs/*; do echo 'a: proved' >$row/verdict; done\n"
      "echo 'cycles 1500000' >runs/gto/random.txt\n"
      "printf '%%s\\n' 'line_covered 10000' 'line_total 10000' 'line_waived 1' 'toggle_covered 95'"
      " 'toggle_total 100' 'toggle_waived 2' 'functional_covered 7' 'functional_total 7'"
      " >runs/gto/coverage.txt\n"
      "printf 'note mutant 3 survives\\nkilled 49\\nequivalent 4\\nsurvived 1\\n'"
      " >runs/gto/mutants.txt\n"
      "printf 'icarus 20\\nnetlist 30\\n' >runs/gto/simulators.txt\n"
      "cp -r runs/gto runs/lrr && %s && " SIGNOFF "table runs %s gto lrr",
      edit, proofs);
}

static void the_last_row_sums_and_counts_a_shared_proof_once(void **state) {
  (void)state;
  Outcome outcome = table_after("true", "proofs");
  assert_status(outcome, 0);
  assert_contains(outcome.out,
                  "| lrr          |     1.5 |     2/2 | 100.0% |  95.0% |     100.0% |      3 |"
                  "     49 |          4 |        1 |     20 |      30 |\n"
                  "| all          |     3.0 |     3/3 | 100.0% |  95.0% |     100.0% |      6 |"
                  "     98 |          8 |        2 |     40 |      60 |\n");
  assert_contains(outcome.out, "98.0% of the mutants");
  assert_contains(outcome.out, "- gto: `mutant 3 survives`\n");
}

static void each_missed_goal_fails_it(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"sed -i 's/covered 10000/covered 9999/' runs/lrr/coverage.txt", "lrr: line coverage"},
      {"sed -i 's/covered 95/covered 94/' runs/lrr/coverage.txt", "lrr: toggle coverage"},
      {"sed -i /functional/d runs/gto/coverage.txt", "gto: functional coverage"},
      {"sed -i 's/killed 49/killed 48/' runs/lrr/mutants.txt", "too many mutants survive"},
      {"rm runs/gto/simulators.txt", "gto: the step 'simulators' failed"},
      {"echo 'c: FAILED fair' >proofs/warp.3/verdict", "lrr: c: FAILED fair"},
      {"rm proofs/warp.2/verdict", "gto: the proof warp.2 did not run"},
      {"sed -i 's/all/gto/; /lrr/d' tb/formal/warp.proofs", "lrr: no proof ran"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Outcome outcome = table_after(cases[i][0], "proofs");
    assert_status(outcome, 1);
    assert_contains(outcome.out, cases[i][1]);
  }
}

static void the_quick_run_needs_only_some_mutant_killed(void **state) {
  (void)state;
  assert_status(table_after("sed -i 's/killed 49/killed 1/' runs/*/mutants.txt", "-"), 0);
  assert_status(table_after("sed -i 's/killed 49/killed 0/' runs/*/mutants.txt", "-"), 1);
}

static void with_none_named_every_policy_has_its_steps_and_a_proof(void **state) {
  (void)state;
  static const char *const ids[] = {
#define WARP_POLICY(ID, id, ...) #id,
#include "csim/sched/warp_policies.def"
#define BLOCK_POLICY(ID, id, ...) #id,
#include "csim/sched/block_policies.def"
  };
  Outcome all = shell("cd \"$ROOT\" && " SIGNOFF "targets runs proofs | tr - _");
  for (size_t i = 0; i < COUNT_OF(ids); i++) {
    char *step = xasprintf("runs/%s/mutants.txt\n", ids[i]);
    assert_contains(all.out, step);
    free(step);
    assert_contains(shell("cd \"$ROOT\" && " SIGNOFF "targets runs proofs %s", ids[i]).out,
                    "/verdict");
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_last_row_sums_and_counts_a_shared_proof_once),
      cmocka_unit_test(each_missed_goal_fails_it),
      cmocka_unit_test(the_quick_run_needs_only_some_mutant_killed),
      cmocka_unit_test(with_none_named_every_policy_has_its_steps_and_a_proof),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
