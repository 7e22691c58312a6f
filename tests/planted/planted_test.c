/* Bugs of the kinds that chip teams make, each a patch to a scheduler that is sound. Default
 * `heddle verify` must find each, and its message must match the patch's line "Expect: REGEX".
 *
 * Given a pattern of names, it tries those with five seeds and through `heddle signoff`. */
#include <fnmatch.h>
#include <regex.h>
#include <sys/resource.h>

#include "base/file.h"
#include "tests/support/test.h"

enum { THOROUGH_SEEDS = 5 };

static bool is_thorough;

static double children_seconds(void) {
  struct rusage usage;
  getrusage(RUSAGE_CHILDREN, &usage);
  return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

/* Returns what the patch expects. */
static const char *plant(const char *name) {
  Outcome outcome = shell(
      "rm -rf bug && cp -r \"$ROOT/tests/verilog/teams/cawa\" bug && "
      "patch -sp1 -d bug <\"$ROOT/tests/planted/%s.patch\" && "
      "sed -n 's/^Expect: //p' \"$ROOT/tests/planted/%s.patch\" | tr -d '\\n'",
      name, name);
  assert_status(outcome, 0);
  assert_true(*outcome.out);
  return outcome.out;
}

static void assert_finds(const char *command, const char *expected) {
  double start = children_seconds();
  Outcome outcome = shell("cd bug && heddle %s", command);
  if (is_thorough) print_message("%5.1f s of CPU: %s\n", children_seconds() - start, command);
  assert_status(outcome, 123);
  regex_t pattern;
  assert_int_equal(regcomp(&pattern, expected, REG_EXTENDED | REG_NOSUB), 0);
  if (regexec(&pattern, outcome.err, 0, NULL, 0))
    fail_msg("expected /%s/ in:\n%s", expected, outcome.err);
  regfree(&pattern);
}

static void is_found_and_explained(void **name) {
  const char *expected = plant(*name);
  uint64_t first = test_seed(1);
  for (uint64_t seed = first; seed < first + (is_thorough ? THOROUGH_SEEDS : 1); seed++) {
    char *command = xasprintf("verify --rtl cawa.f --seed %lu", seed);
    assert_finds(command, expected);
    free(command);
  }
  if (is_thorough) assert_finds("signoff --rtl cawa.f --minutes 3 -o signoff", "^");
}

/* The program has barriers. Its own traffic is diagnosed, with the cycles of its waveform. */
static void a_run_names_the_register_and_the_layout_leads_with_it(void **state) {
  (void)state;
  assert_finds("run --set gpu.sms=2 --rtl cawa.f reduce", plant("barrier-keeps-count"));
  Outcome layout = shell(
      "cd bug && heddle wave mismatch.fst --save w.gtkw && sed '/^-Picks/q' w.gtkw | "
      "grep -oE 'Why it failed|(port|reference).issue_o|\\{warp|\\{u_table.tab_q' | uniq | head "
      "-5");
  assert_string_equal(layout.out,
                      "Why it failed\nport.issue_o\nreference.issue_o\n{warp\n{u_table.tab_q\n");
  assert_contains(scratch_read("bug/w.gtkw"), ".rtl.u_table.tab_q[63].crit[7:0]\n");
}

int main(int count, char **arguments) {
  is_thorough = count > 1;
  char **names = list_folder("tests/planted", ".patch");
  struct CMUnitTest *tests = NULL;
  for (size_t i = 0; i < arrlenu(names); i++)
    if (!fnmatch(is_thorough ? arguments[1] : "@(barrier*|issue*)", names[i], FNM_EXTMATCH))
      arrput(tests,
             ((struct CMUnitTest){names[i], is_found_and_explained, .initial_state = names[i]}));
  if (!is_thorough)
    arrput(tests, (struct CMUnitTest)cmocka_unit_test(
                      a_run_names_the_register_and_the_layout_leads_with_it));
  if (!tests) return fputs("no planted bug has such a name\n", stderr), 1;
  return _cmocka_run_group_tests("planted", tests, arrlenu(tests), NULL, NULL);
}
