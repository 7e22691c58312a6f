/* The tool that makes the manual's tables: its arithmetic and its verdicts, on made-up figures. */
#include "tests/support/test.h"

#define TABLES "PATH=\"$PWD/fake:$PATH\" \"$ROOT/build/tools/tables\" "

/* Stands in for heddle. A run takes the seconds of its last argument, or fails on "crash". */
static int fake_heddle(void **state) {
  (void)state;
  scratch_write("script",
                "#!/bin/sh\n"
                "echo \"$*\" >>calls; for last; do :; done\n"
                "case $1,$last in\n"
                "  *,crash) echo it broke; exit 3 ;;\n"
                "  list,warp-scheds) printf 'lrr\\ngto\\nnew\\n' ;;\n"
                "  run,*) echo '{\"total\": {\"cycles\": 99, \"warp_instructions\": 8e6},"
                " \"host\": {\"peak_rss_bytes\": 5e6, \"parallel_seconds\": 0.5, \"seconds\": "
                "'$last'}}' >\"$3\" ;;\n"
                "esac\n");
  return shell("mkdir fake && install script fake/heddle").status;
}

static void a_marked_part_of_a_page_is_replaced_or_kept_whole(void **state) {
  (void)state;
  static const char *const cases[][3] = {{"echo lost", "missing", "has no <!-- missing -->"},
                                         {"echo lost", "open", "<!-- open --> has no end"},
                                         {"false", "a", "no text"}};
  scratch_write("page.md", "<!-- open -->\nkept\n<!-- a -->\nold\n<!-- end -->\nlast\n");
  assert_status(shell("printf '%%s\\n' '1 \\n &' '' 2 | " TABLES "fill page.md a"), 0);
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Outcome outcome = shell("%s | " TABLES "fill page.md %s", cases[i][0], cases[i][1]);
    assert_status(outcome, STATUS_UNABLE);
    assert_contains(outcome.err, cases[i][2]);
  }
  assert_string_equal(shell("cat page.md*").out,
                      "<!-- open -->\nkept\n<!-- a -->\n1 \\n &\n\n2\n<!-- end -->\nlast\n");
}

static void assert_verdict(Outcome outcome, const char *miss) {
  assert_status(outcome, *miss ? STATUS_UNABLE : 0);
  assert_string_equal(outcome.err, miss);
}

static Outcome judge(const char *rows) {
  return shell("printf 'set,job,warp_sched,cycles,nvcc,clang\\n%s' >cycles.csv && " TABLES
               "accuracy cycles.csv",
               rows);
}

static void errors_at_the_bounds_pass_and_only_the_first_compiler_counts(void **state) {
  (void)state;
  Outcome outcome = judge("s,a,gto,100,75,200\ns,b,gto,100,105,100\ns,c,gto,100,100,150\n");
  assert_verdict(outcome, "");
  assert_contains(outcome.out, "| s | gto | 3 | 10.0% | 25.0% | 50.0% | 100.0% |\n");
  assert_contains(shell(TABLES "errors cycles.csv").out,
                  "| `a` | gto | 100 | 75 | -25.0% | 200 | +100.0% |\n");
}

static void each_set_and_policy_is_judged_alone(void **state) {
  (void)state;
  assert_verdict(judge("s,a,gto,100,100,0\ns,b,lrr,100,89,0\nt,c,lrr,100,100,0\n"),
                 "heddle: s, lrr: the mean error is above 10%\n");
  assert_verdict(judge("s,a,gto,100,126,0\ns,b,gto,100,100,0\ns,c,gto,100,100,0\n"),
                 "heddle: s, gto: the worst error is above 25%\n");
}

static void a_clear_lead_must_be_a_lead_in_heddle(void **state) {
  (void)state;
  Outcome outcome =
      judge("s,a,gto,100,103,0\ns,a,lrr,105,102,0\ns,b,gto,106,102,0\ns,b,lrr,100,101,0\n");
  assert_verdict(outcome, "");
  assert_contains(outcome.out, "ahead in 1 of the 1 jobs");
  assert_verdict(judge("s,a,gto,100,103,0\ns,a,lrr,106,103,0\n"),
                 "heddle: a: gto is ahead only in the reference\n");
}

static void no_jobs_are_no_pass(void **state) {
  (void)state;
  assert_verdict(judge(""), "heddle: cycles.csv has only a header\n");
}

static Outcome grow(const char *large) {
  return shell("printf 'what,program,small,large\\nRows,p,1,%s\\n' >pairs.csv && " TABLES
               "growth pairs.csv",
               large);
}

static void ten_times_the_input_may_take_eleven_times_as_long(void **state) {
  (void)state;
  Outcome outcome = grow("11");
  assert_verdict(outcome, "");
  assert_contains(outcome.out, "| Rows | `1` | 1.00 s | 5 MB | `11` | 11.00 s | 5 MB | 11.0 |\n");
  assert_verdict(grow("11.1"),
                 "heddle: Rows: ten times the input takes 11.1 times as long, which is above 11\n");
}

static void a_failed_run_gives_no_table(void **state) {
  (void)state;
  Outcome outcome = grow("crash");
  assert_status(outcome, STATUS_UNABLE);
  assert_contains(outcome.err, "p crash\nit broke");
  assert_string_equal(outcome.out, "");
}

static void the_reference_s_jobs_run_on_its_gpu(void **state) {
  (void)state;
  scratch_write("jobs.csv", "job,warp_sched,cycles,registers\np 1,gto,90,18\np 4,gto,80,0\n");
  assert_contains(shell("rm -f calls; " TABLES "cycles 'nvcc clang' s=jobs.csv").out,
                  "\ns,p 1,gto,90,99,99\n");
  assert_string_equal(shell("grep -vc -e '--gpu gtx480 --opt none' calls").out, "0\n");
  assert_string_equal(shell("grep registers=18 calls | grep -o 'nvcc\\|clang'").out, "nvcc\n");
}

static void speed_is_on_one_thread_and_the_serial_share_is_of_that(void **state) {
  (void)state;
  scratch_write("speed.csv", "job,peer_seconds,fills\np 1,100,yes\np 4,1600,no\n");
  assert_contains(shell("rm -f calls; PEER= " TABLES "engines speed.csv").out,
                  "| geometric mean | 4.00 | 4.00 | 4.00 | 4.00 | 0.0200 | 200x | 200x |\n");
  assert_string_equal(shell("grep -vc -e '--threads 1 ' calls").out, "0\n");
  Outcome threads = shell(TABLES "threads speed.csv");
  assert_contains(threads.out, "| p 4 | 4.000 | 1.00 | 87.5% | 1.00 | 87.5% | 1.00 |\n");
  assert_contains(threads.out, "| 1.00 | 50.0% | 1.00 | 50.0% | 1.00 |\n");
}

static void a_cost_that_was_not_measured_is_a_dash(void **state) {
  (void)state;
  scratch_write(
      "big.json",
      "{\"policy\": \"big\", \"area_um2\": 5e5, \"fo4\": 25, \"layout\": {\"area_um2\": 4e5},"
      " \"row\": {\"speedup\": 1.25, \"ice40\": {\"luts\": 9000}}}");
  assert_contains(shell(TABLES "cost big.json").out,
                  "| `big` | 0.500 | 25.0 | 0.400 | - | - | - | - | 9000 | - | 1.250 | - |\n");
  assert_status(shell(TABLES "cost big.json absent.json"), STATUS_UNABLE);
}

static Outcome refresh(const char *keys) {
  return shell("printf '<!-- table %s -->\\nold\\n<!-- end -->\\n' >page.md && " TABLES
               "studies . page.md && cat page.md",
               keys);
}

static void speedups_are_of_time_and_a_wrong_mark_is_told(void **state) {
  (void)state;
  shell("mkdir clocks");
  scratch_write("clocks/results.csv",
                "program,variant,status,cycles,clock_mhz,repeat_cycles\n"
                "p,base,0,100,1000,100 100\np,slow,0,80,500,80 80\n");
  assert_contains(refresh("study=clocks").out, "| p | 1.000 | 0.625 ±0.001 |");
  assert_contains(refresh("study=clocks metric=cycles").out, " | 0.800 ±");
  assert_contains(refresh("study=clocks rows=maen").err, "maen");
  assert_contains(refresh("study=clocks programs=q").err, "programs matches none");
  Outcome unknown = refresh("study=clokcs");
  assert_contains(unknown.out, "\nold\n");
  assert_contains(unknown.err, "no ./clokcs/results.csv");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(speedups_are_of_time_and_a_wrong_mark_is_told),
      cmocka_unit_test(a_marked_part_of_a_page_is_replaced_or_kept_whole),
      cmocka_unit_test(errors_at_the_bounds_pass_and_only_the_first_compiler_counts),
      cmocka_unit_test(each_set_and_policy_is_judged_alone),
      cmocka_unit_test(a_clear_lead_must_be_a_lead_in_heddle),
      cmocka_unit_test(no_jobs_are_no_pass),
      cmocka_unit_test(ten_times_the_input_may_take_eleven_times_as_long),
      cmocka_unit_test(a_failed_run_gives_no_table),
      cmocka_unit_test(the_reference_s_jobs_run_on_its_gpu),
      cmocka_unit_test(speed_is_on_one_thread_and_the_serial_share_is_of_that),
      cmocka_unit_test(a_cost_that_was_not_measured_is_a_dash),
  };
  return cmocka_run_group_tests(tests, fake_heddle, NULL);
}
