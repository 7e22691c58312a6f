/* The whole path, from a .cu file to the stats: each program under every engine, both baseline
 * policies and both compilers. */
#include <string.h>

#include "tests/run/stats_file.h"
#include "tests/support/test.h"

static const char *const programs[] = {"chain",  "chase",    "collatz", "corners", "early_exit",
                                       "jacobi", "matmul",   "matvec",  "nearest", "pagerank",
                                       "reduce", "spinlock", "triad",   "walsh",   "faults 4"};

static json_t *run_ok(const char *compiler, const char *options, const char *program) {
  Outcome outcome =
      shell("heddle run --compiler %s --stats s.json --detail 0 %s %s", compiler, options, program);
  if (outcome.status || strcmp(outcome.out, "ok\n") != 0)
    fail_msg("%s %s: status %d\n%s%s", options, program, outcome.status, outcome.out, outcome.err);
  return stats_load("s.json");
}

static void check_policy(const char *compiler, const char *policy, const char *program) {
  static const char *const engines[] = {"model", "rtl", "lockstep", "model --set sim.skip=off"};
  json_t *first = NULL;
  for (size_t i = 0; i < COUNT_OF(engines); i++) {
    char *options = xasprintf("--warp-sched %s --engine %s", policy, engines[i]);
    json_t *stats = run_ok(compiler, options, program);
    first = first ? first : stats;
    if (!json_equal(stats_at(stats, "kernels"), stats_at(first, "kernels")))
      fail_msg("%s: the counters under %s differ from the model's", program, options);
    assert_true(stats_number(stats, "total.cycles") > 0);
    assert_string_equal(json_string_value(stats_at(stats, "config.compiler")), compiler);
    bool was_checked =
        stats_number(stats, "lockstep.decisions") > stats_number(stats, "total.warp_instructions");
    assert_int_equal(was_checked, !strcmp(engines[i], "lockstep"));
    free(options);
  }
}

static void every_engine_agrees(void **state) {
  const char *compiler = compiler_of(state);
  for (size_t i = 0; i < COUNT_OF(programs); i++) {
    json_t *functional = run_ok(compiler, "--engine functional", programs[i]);
    assert_int_equal(stats_number(functional, "total.cycles"), 0);
    assert_true(stats_number(functional, "total.thread_instructions") > 0);
    check_policy(compiler, "gto", programs[i]);
    check_policy(compiler, "lrr", programs[i]);
  }
}

static void faults_are_explained(void **state) {
  static const char *const engines[] = {"functional", "model", "rtl", "lockstep"};
  static const struct {
    int status;
    const char *says[5];
  } faults[] = {
      {2, {"kernel broken", "faults.cu:8", "thread (0,0,0)", "0x", "illegal memory access"}},
      {2, {"kernel broken", "faults.cu:9", "block (0,0,0)", "0x", "misaligned address"}},
      {124, {"kernel broken", "faults.cu:11", "endless wait"}},
      {124, {"kernel broken", "faults.cu:13", "deadlock", "barrier 1", "barrier 2"}}};
  const char *compiler = compiler_of(state);
  for (size_t engine = 0; engine < COUNT_OF(engines); engine++)
    for (size_t kind = 0; kind < COUNT_OF(faults); kind++) {
      Outcome outcome =
          shell("heddle run --compiler %s --engine %s faults %zu", compiler, engines[engine], kind);
      assert_status(outcome, faults[kind].status);
      for (size_t i = 0; i < COUNT_OF(faults[kind].says) && faults[kind].says[i]; i++)
        assert_contains(outcome.err, faults[kind].says[i]);
    }
}

/* The program checks each result itself, for 15 SMs. DeNovo keeps written data in L1, so it shows
 * whether the stand-in fetches that before the host looks. */
static void the_runtime_api_works(void **state) {
  const char *compiler = compiler_of(state);
  run_ok(compiler, "--engine functional --gpu gtx480", "\"$ROOT/tests/run/api.cu\"");
  run_ok(compiler, "--engine model --gpu reuse15", "\"$ROOT/tests/run/api.cu\"");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WITH_BOTH_COMPILERS(the_runtime_api_works),
      WITH_BOTH_COMPILERS(every_engine_agrees),
      WITH_BOTH_COMPILERS(faults_are_explained),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
