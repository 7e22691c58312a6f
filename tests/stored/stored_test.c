/* What users stored with an earlier release still opens, whole. */
#include "base/output.h"
#include "tests/run/stats_file.h"
#include "tests/support/test.h"

static int copy_samples(void **state) {
  (void)state;
  return shell("cp -r \"$ROOT/tests/stored/v1\" v1").status;
}

/* Every key of `old` is in `now`, at every depth, with a value of the same type. */
static void assert_keys_kept(json_t *old, json_t *now, const char *place) {
  if (!now ||
      (json_typeof(old) != json_typeof(now) && !(json_is_number(old) && json_is_number(now))))
    fail_msg("%s is gone, or has another type", place);
  const char *key;
  json_t *value;
  json_object_foreach(old, key, value) assert_keys_kept(value, json_object_get(now, key), key);
  if (json_array_size(old)) assert_keys_kept(json_array_get(old, 0), json_array_get(now, 0), place);
}

static json_t *load(const char *name) {
  json_t *root = json_load_file(scratch_path(name), 0, NULL);
  assert_non_null(root);
  return root;
}

static json_t *report_data(const char *input) {
  assert_status(
      shell("heddle report %s -o r.html && sed -n 's/^<script id=\"data\"[^>]*>//p' r.html | "
            "sed 's/<\\/script>$//' >data.json",
            input),
      0);
  return load("data.json");
}

static void stats_are_reported_whole(void **state) {
  (void)state;
  json_t *stats = load("v1/stats.json"), *data = report_data("v1/stats.json");
  static const char *const parts[] = {"command", "config", "total", "lockstep", "detail"};
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    assert_true(json_equal(stats_at(stats, parts[i]), stats_at(data, parts[i])));
  assert_int_equal(stats_number(data, "kernels.jacobi.launches"), 2);
  assert_int_equal(stats_number(data, "kernels.jacobi.cycles"),
                   stats_number(stats, "total.cycles"));
}

static void results_are_reported_whole(void **state) {
  (void)state;
  json_t *data = report_data("v1/results");
  assert_float_equal(json_real_value(stats_at(data, "runs.0.1.speedup")), 1754.0F / 3461, 1e-6F);
  assert_float_equal(json_real_value(stats_at(data, "runs.0.0.issued")), 1231, 0);
  assert_contains(json_string_value(stats_at(data, "runs.1.0.log")), "20000");
  assert_int_equal(json_array_size(stats_at(data, "runs.1.1.cells")),
                   json_array_size(stats_at(data, "columns")));
}

static void intervals_and_bounds_are_reported_whole(void **state) {
  (void)state;
  json_t *data = report_data("\"$ROOT/tests/stored/v1-intervals\"");
  assert_string_equal(stats_text(data, "variants.0.verdict"), "winner: mine.v");
  assert_string_equal(stats_text(data, "variants.1.mean.text"), "1.059 ±0.020");
  assert_string_equal(stats_text(data, "variants.3.name"), "gto/no MSHR limit");
  assert_true(json_is_true(stats_at(data, "variants.3.is_bound")));
}

/* Into the folder of its old results, whose columns all stay. */
static void a_study_runs_as_it_did(void **state) {
  (void)state;
  assert_status(shell("cp -r v1/results again && heddle sweep v1/study.ini -o again"), 125);
  /* Its cycles are those of PTX as written, for which the changelog gives this step. */
  assert_status(shell("sed 's/warp-sched=/opt=none &/' v1/study.ini >v1/as-written.ini && "
                      "heddle sweep v1/as-written.ini -o again"),
                125);
  const char *cells = "cut -d, -f1-8 %s/results.csv";
  assert_string_equal(shell(cells, "again").out, shell(cells, "v1/results").out);
  assert_string_equal(
      shell("head -1 again/results.csv | tr , '\\n' >now && head -1 v1/results/results.csv | "
            "tr , '\\n' | grep -v '^warp_' | grep -vxFf now")
          .out,
      "");
}

static void a_run_keeps_the_keys_of_its_files(void **state) {
  (void)state;
  assert_status(shell("heddle run --stats s.json --profile p.json --timeline t.json --opt none "
                      "--gpu v1/mesh.ini --block-sched steal jacobi 32 2"),
                0);
  assert_keys_kept(load("v1/stats.json"), load("s.json"), "the stats");
  assert_keys_kept(load("v1/profile.json"), load("p.json"), "the profile");
  assert_keys_kept(load("v1/timeline.json"), load("t.json"), "the timeline");
  assert_int_equal(stats_number(load("s.json"), "kernels.0.cycles"),
                   stats_number(load("v1/stats.json"), "kernels.0.cycles"));
}

static void a_synthesis_keeps_the_keys_of_its_result(void **state) {
  (void)state;
  assert_status(shell("heddle synth --gpu gtx480 --set sm.warps=8 --set sm.blocks=2 --json y.json"),
                0);
  assert_keys_kept(load("v1/synth.json"), load("y.json"), "the result");
}

static void a_profile_guides_the_trace_pass(void **state) {
  (void)state;
  Outcome outcome =
      shell("heddle opt --pass trace --profile v1/profile.json --explain v1/jacobi.ptx -o o.ptx");
  assert_status(outcome, 0);
  assert_contains(outcome.err, "97% of warps split here");
}

static void replays_replay(void **state) {
  (void)state;
  assert_contains(shell("heddle verify --replay v1/warp.replay --rtl v1/mine.v").out,
                  "passed the replay's 274 cycles");
  assert_contains(shell("heddle verify --replay v1/block.replay --rtl v1/dealer.v").out,
                  "passed the replay's 123 cycles");
  /* The bug that it was recorded with shows in its last cycle. */
  Outcome outcome = shell(
      "cp v1/dealer.c bad.c && sed 's/stolen_o = 1.b0/stolen_o = valid_o \\&\\& x_o == 1 \\&\\& "
      "y_o == 20/' v1/dealer.v >bad.v && heddle verify --replay v1/block.replay --rtl bad.v");
  assert_status(outcome, 123);
  assert_contains(outcome.err, "cycle 122");
}

static void schedulers_verify_and_take_the_same_cycles(void **state) {
  (void)state;
  assert_status(
      shell("heddle verify --gpu gtx480 --cycles 100000 --rtl v1/mine.v --rtl v1/dealer.v"), 0);
  static const struct {
    const char *program;
    json_int_t cycles;
  } runs[] = {{"walsh", 4549}, {"\"$ROOT/tests/stored/named_barriers.cu\"", 1589}};
  for (size_t i = 0; i < COUNT_OF(runs); i++) {
    assert_status(
        shell("heddle run " ON_GTX480 " --rtl v1/mine.v --rtl v1/dealer.v --stats m.json %s",
              runs[i].program),
        0);
    assert_int_equal(stats_number(load("m.json"), "total.cycles"), runs[i].cycles);
  }
}

static void each_file_is_known_for_its_kind(void **state) {
  (void)state;
  static const struct {
    const char *name;
    FileKind kind;
  } files[] = {{"v1/stats.json", FILE_STATS},     {"v1/timeline.json", FILE_TIMELINE},
               {"v1/profile.json", FILE_PROFILE}, {"v1/synth.json", FILE_SYNTH},
               {"v1/warp.replay", FILE_REPLAY},   {"v1/results/results.csv", FILE_RESULTS}};
  for (size_t i = 0; i < COUNT_OF(files); i++)
    for (size_t k = 0; k < COUNT_OF(files); k++)
      assert_int_equal(output_may_replace(scratch_path(files[i].name), files[k].kind), i == k);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(stats_are_reported_whole),
                                     cmocka_unit_test(results_are_reported_whole),
                                     cmocka_unit_test(intervals_and_bounds_are_reported_whole),
                                     cmocka_unit_test(a_study_runs_as_it_did),
                                     cmocka_unit_test(a_run_keeps_the_keys_of_its_files),
                                     cmocka_unit_test(a_synthesis_keeps_the_keys_of_its_result),
                                     cmocka_unit_test(a_profile_guides_the_trace_pass),
                                     cmocka_unit_test(replays_replay),
                                     cmocka_unit_test(schedulers_verify_and_take_the_same_cycles),
                                     cmocka_unit_test(each_file_is_known_for_its_kind)};
  return cmocka_run_group_tests(tests, copy_samples, NULL);
}
