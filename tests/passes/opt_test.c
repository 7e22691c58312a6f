/* heddle opt and heddle run --opt, as a user meets them. */
#include <string.h>

#include "tests/support/test.h"

static int compile_and_profile(void **state) {
  (void)state;
  return shell(
             "heddle cc -ptx \"$ROOT/sw/workloads/flux.cu\" -o flux.ptx && "
             "heddle run --engine functional --profile flux.json flux")
      .status;
}

static void a_run_profiles_the_ptx_of_its_source(void **state) {
  (void)state;
  Outcome outcome =
      shell("heddle opt --pass trace --profile flux.json --explain flux.ptx -o out.ptx");
  assert_status(outcome, 0);
  assert_contains(outcome.err, "trace: hoisting");
  assert_status(shell("heddle opt --pass none out.ptx -o again.ptx"), 0);
}

static void assert_refused(const char *preparation, const char *arguments, const char *cause) {
  Outcome outcome =
      shell("echo .version 8.0 > out.ptx; %s; heddle opt %s -o out.ptx", preparation, arguments);
  assert_status(outcome, STATUS_UNABLE);
  assert_contains(outcome.err, cause);
  assert_string_equal(scratch_read("out.ptx"), ".version 8.0\n");
}

static void a_profile_of_other_code_is_refused_by_name(void **state) {
  (void)state;
  assert_refused("sed s/tid.x/tid.y/ flux.ptx > edited.ptx",
                 "--pass trace --profile flux.json edited.ptx",
                 "flux.json was taken from other code: '_Z4flux4MeshPf' is different");
  assert_refused("sed s/_Z4flux/_Z4flow/ flux.ptx > other.ptx",
                 "--pass trace --profile flux.json other.ptx",
                 "it profiles '_Z4flux4MeshPf', which is not in other.ptx");
}

static void bad_options_and_profiles_are_refused(void **state) {
  (void)state;
  const char *with_bad = "--pass trace --profile bad.json flux.ptx";
  assert_refused(":", "--pass lsit flux.ptx", "did you mean 'list'");
  assert_refused("{ cat flux.ptx; printf '\\0x'; } > nul.ptx", "--pass list nul.ptx", "NUL");
  assert_refused(":", "--pass list,list flux.ptx", "twice");
  assert_refused(":", "--pass trace flux.ptx", "needs --profile");
  assert_refused("sed 's/\"version\": 1/\"version\": 2/' flux.json > bad.json", with_bad,
                 "version 2");
  assert_refused("sed 's/\"taken\"/\"took\"/' flux.json > bad.json", with_bad, "taken");
  assert_refused("head -c 100 flux.json > bad.json", with_bad, "not JSON");
  assert_refused("echo '{\"format\": \"heddle-stats\"}' > bad.json", with_bad, "not a profile");
}

static long cycles_with(const char *passes) {
  Outcome outcome = shell("heddle run --engine model --opt %s --stats stats.json flux", passes);
  assert_status(outcome, 0);
  assert_string_equal(outcome.out, "ok\n");
  return strtol(strstr(scratch_read("stats.json"), "\"cycles\":") + strlen("\"cycles\":"), NULL,
                10);
}

static void passes_speed_up_a_run(void **state) {
  (void)state;
  long plain = cycles_with("none");
  assert_true(cycles_with("list") < plain);
  assert_true(cycles_with("trace,aco") < plain);
}

static void a_program_with_passes_does_everything_once(void **state) {
  (void)state;
  static const char *const engines[] = {"functional --profile once.json", "model --gpu reuse15"};
  for (size_t i = 0; i < COUNT_OF(engines); i++) {
    Outcome outcome = shell(
        "printf a >mapped; rm -f log; "
        "heddle run --engine %s --opt trace \"$ROOT/tests/passes/once.cu\"",
        engines[i]);
    assert_status(outcome, 0);
    assert_string_equal(
        outcome.out, "1\n2\n3\n3 3 3 3, 0 signals\nan illegal memory access was encountered\n4\n");
    assert_string_equal(scratch_read("mapped"), "d");
    assert_string_equal(scratch_read("log"), "ran\n");
    assert_contains(outcome.err, "1 launch failed");
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_run_profiles_the_ptx_of_its_source),
                                     cmocka_unit_test(a_profile_of_other_code_is_refused_by_name),
                                     cmocka_unit_test(bad_options_and_profiles_are_refused),
                                     cmocka_unit_test(passes_speed_up_a_run),
                                     cmocka_unit_test(a_program_with_passes_does_everything_once)};
  return cmocka_run_group_tests(tests, compile_and_profile, NULL);
}
