/* heddle sweep. The study's programs go through a script that notes each start in `starts`. */
#include <math.h>
#include <string.h>

#include "base/file.h"
#include "sw/sweep/results.h"
#include "tests/run/stats_file.h"
#include "tests/support/test.h"

#define OPTIONS "[options]\nengine = model\nwarp-sched = gto lrr\n"

static int write_programs(void **state) {
  (void)state;
  scratch_write("noted.sh",
                "#!/bin/sh\n"
                "echo \"$1\" >>starts\n[ -z \"$2\" ] || read -r line <\"$2\"\n"
                "if [ -p \"gate-$1\" ]; then echo >\"gate-$1\"; exec sleep 60; fi\n"
                "exec ./jacobi \"$1\" 2\n");
  return shell("chmod +x noted.sh && heddle cc \"$ROOT/sw/workloads/jacobi.cu\" -o jacobi").status;
}

static int start_afresh(void **state) {
  (void)state;
  return shell("rm -rf out gate-* && : >starts").status;
}

static void assert_starts(const char *expected) {
  assert_string_equal(shell("sort starts | xargs; : >starts").out, expected);
}

/* Each step is a command, and the runs that a sweep of s.ini must then start. */
static void assert_reruns(const char *const steps[][2], size_t count) {
  for (size_t i = 0; i < count; i++) {
    assert_status(shell("%s && heddle sweep s.ini -o out", steps[i][0]), 0);
    assert_starts(steps[i][1]);
  }
}

static Table read_results(const char *folder) {
  Table table = {0};
  Error error = {0};
  assert_ok(table_read(&table, scratch_path(xasprintf("%s/results.csv", folder)), &error), &error);
  return table;
}

static const char *cell(const Table *table, size_t row, const char *column) {
  assert_true(table_column(table, column) >= 0);
  return table_cell(table, row, table_column(table, column));
}

static double cycles(const Table *table, size_t row) {
  return strtod(cell(table, row, "cycles"), NULL);
}

static void results_equal_those_of_single_runs(void **state) {
  (void)state;
  scratch_write("s.ini", "[programs]\na = jacobi 64 2\nb = reduce 40\n" OPTIONS
                         "l1.mshrs = 64 2\ngpu = gtx480\n");
  Outcome outcome = shell("heddle sweep s.ini -o out --repeats 1");
  assert_status(outcome, 0);
  Table table = read_results("out");
  assert_int_equal(arrlenu(table.rows), 1 + 8);
  assert_string_equal(cell(&table, 8, "warp-sched"), "lrr");
  assert_string_equal(cell(&table, 8, "l1.mshrs"), "2");
  shell(
      "heddle run --engine model --warp-sched lrr --set l1.mshrs=2 --gpu gtx480 --stats one.json "
      "reduce 40");
  json_t *own = stats_load(xasprintf("out/%s", cell(&table, 8, "stats")));
  assert_true(json_equal(stats_at(own, "total"), stats_at(stats_load("one.json"), "total")));
  assert_int_equal(cycles(&table, 8), stats_number(own, "total.cycles"));
  double mean = sqrt(cycles(&table, 2) / cycles(&table, 4) * cycles(&table, 6) / cycles(&table, 8));
  double mshrs =
      sqrt(cycles(&table, 1) / cycles(&table, 2) * cycles(&table, 5) / cycles(&table, 6));
  const char *few =
      xasprintf("with l1.mshrs=2, where gto's speed-up over l1.mshrs=64 is %.3f", mshrs);
  assert_contains(outcome.out, few);
  assert_true(mshrs < 0.9);
  assert_contains(strstr(outcome.out, few),
                  xasprintf("1.000  %.3f\nno winner: without repeats", mean));
  assert_string_equal(cell(&table, 8, "cycles_low"), "");
}

static void only_what_changed_is_run_again(void **state) {
  (void)state;
  scratch_write("g.ini", "[l1]\nmshrs = 8\n");
  scratch_write("input", "1");
  scratch_write("s.ini",
                "[programs]\na = noted.sh 32\nb = noted.sh 64 input\n"
                "[options]\ngpu = g.ini\nengine = model\nwarp-sched = gto\n");
  static const char *const steps[][2] = {{"true", "32 64\n"},
                                         {"touch g.ini input", "\n"},
                                         {"echo 22 >input", "64\n"},
                                         {"sed -i 's/sh 32/sh 96/' s.ini", "96\n"},
                                         {"rm out/b-*.json", "64\n"},
                                         {"echo 'ways = 2' >>g.ini", "64 96\n"},
                                         {"echo >>noted.sh", "64 96\n"},
                                         {"sed -i 's/gto/gto lrr/' s.ini", "64 96\n"}};
  assert_reruns(steps, COUNT_OF(steps));
}

static void a_killed_sweep_resumes(void **state) {
  (void)state;
  scratch_write("s.ini", "[programs]\na = noted.sh 32\nb = noted.sh 64\n" OPTIONS);
  static const char *const signals[] = {"KILL", "TERM"};
  for (size_t i = 0; i < COUNT_OF(signals); i++) {
    Outcome killed = shell(
        "rm -rf out; mkfifo gate-64; heddle sweep s.ini -o out --jobs 1 & "
        "read x <gate-64; kill -%s $!; wait $!",
        signals[i]);
    assert_status(killed, i ? 143 : 137);
    assert_false(file_exists(scratch_path("out/results.csv")));
    assert_starts("32 32 64\n");
    assert_status(shell("rm gate-64; timeout 50 heddle sweep s.ini -o out"), 0);
    assert_starts("64 64\n");
  }
}

static void a_failure_stops_nothing_and_labels_stay_text(void **state) {
  (void)state;
  scratch_write("s.ini",
                "[programs]\nbad = faults 3\nlost = none.cu\n"
                "@sum(1,\"2\")/../$(id) = jacobi 32 1\n[options]\nengine = model\n");
  Outcome outcome = shell("heddle sweep s.ini -o out");
  assert_status(outcome, 125);
  assert_contains(outcome.err, "bad failed with status 124");
  assert_contains(shell("cat out/logs/bad-*.log").out, "deadlock");
  assert_contains(scratch_read("out/results.csv"), "\n\"'@sum(1,\"\"2\"\")/../$(id)\",model,0,");
  Table table = read_results("out");
  assert_string_equal(cell(&table, 2, "status"), "125");
  assert_contains(cell(&table, 2, "failure"), "none.cu: No such file");
  assert_string_equal(cell(&table, 3, "program"), "@sum(1,\"2\")/../$(id)");
}

static void an_untidy_file_gives_the_same_results(void **state) {
  (void)state;
  scratch_write("s.ini", "[programs]\na = jacobi 32 1\n" OPTIONS "l1.mshrs = 4\n");
  scratch_write("untidy.ini",
                "\xef\xbb\xbf; a title\r\n\r\n[Programs]\r\n  a =\tjacobi  '32' 1 ; small\r\n"
                "[ OPTIONS ]\r\nEngine = MODEL\r\nWarp_Sched = GTO, Lrr # two\r\nL1.MSHRS=4");
  assert_status(shell("heddle sweep s.ini -o out && heddle sweep untidy.ini -o out/2"), 0);
  assert_string_equal(scratch_read("out/2/results.csv"), scratch_read("out/results.csv"));
}

static void a_bad_study_is_refused_before_it_runs(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"[options]\nl1.mshrs = 8 0\ngpu = v100", "s.ini:4: l1.mshrs = 0"},
      {"[options]\nwarp-shed = gto", "s.ini:4: unknown option 'warp-shed'; did you mean"},
      {"[options]\nwarp-sched = gto bawz", "s.ini:4: warp-sched = bawz"},
      {"[options]\nwarp-sched = gto GTO", "s.ini:4: warp-sched has 'gto' twice"},
      {"[variants]\nslow = gto", "s.ini:4: slow: expected OPTION=VALUE"},
      {"b = noted.sh \"x y", "s.ini:3: the quote in \"x y is not closed"},
      {"b = noted.sh 32 \\\n  in=x", "s.ini:3: a line cannot go on"},
      {"b = noted.sh < input", "s.ini:3: no shell runs here"},
      {"n = 64 = noted.sh", "s.ini:3: write an '=' in a label"},
      {"[options] gpu = v100", "s.ini:3: 'gpu = v100' needs a line of its own"},
      {"[options]\nmax-cycles = 1,000", "s.ini:4: 1,000 may be one number or several"},
      {"[options]\nsm.shared_bytes = 49,152, 16384", "s.ini:4: 49,152, may be one number"},
      {"[options]\nl1.mshrs = 4 8\nset = L1.mshrs=2", "l1.mshrs is set twice"},
      {"[variants]\nv = coherence=gpu l1.coherence=denovo",
       "s.ini:4: variant = v: l1.coherence is"},
      {"[options]\nmismatch = m", "s.ini:4: a study cannot set mismatch"},
      {"a = other", "s.ini:3: two programs have the label 'a'"},
      {"[study]\nworkloads = barier", "'barrier'"},
      {"[study]\nrepeats = 0", "s.ini:4: repeats"},
      {"[study]\nbounds = mshr", "did you mean 'mshrs'"},
      {"[options]\nthreads = 2", "s.ini:4: a study cannot set threads"},
      {"[sizes]\nn = 1 2", "s.ini:4: no program has {n}"},
      {"b = x {n} {m}\n[sizes]\nn = 1", "b/1 has {m}, which [sizes] does not give"},
      {"b/1 = x\nb = x {n}\n[sizes]\nn = 1 2", "two programs have the label 'b/1'"},
      {"[search]\nl1.mshrs = 1..4", "s.ini:4: l1.mshrs is neither a policy's constant"},
      {"[search]\nswl.warps = 4..1", "s.ini:4: a range's end"},
      {"[search]\nswl.warps = 1..4", "the search needs a program to report on"},
      {"b = noted.sh 32\n[search]\nswl.warps = 1..4", "tune on a and report on b"},
      {"b = x\n[search]\nswl.warps = 1..4", "s.ini:5: the search tunes the last variant"},
      {"b = x\n[search]\nswl.warps = 1..4\ntune = c", "tune names 'c'"},
      {"b = x\n[search]\nswl.warps = 1 99\n[options]\nwarp-sched = swl", "swl.warps=99"},
      {"[study]\nversion = 2", "s.ini:4: the study has version 2"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    scratch_write("s.ini", xasprintf("[programs]\na = noted.sh 32\n%s\n", cases[i][0]));
    Outcome outcome = shell("heddle sweep s.ini -o out");
    assert_status(outcome, 125);
    assert_contains(outcome.err, cases[i][1]);
  }
  assert_starts("\n");
}

static void a_user_s_scheduler_stands_among_the_policies(void **state) {
  (void)state;
  scratch_write("s.ini", "[programs]\na = jacobi 64 2\n[options]\nwarp-sched = lrr gto mine.v\n");
  assert_status(shell("heddle new mine && heddle sweep s.ini -o out"), 0);
  Table table = read_results("out");
  json_t *stats = stats_load(xasprintf("out/%s", cell(&table, 3, "stats")));
  assert_string_equal(json_string_value(stats_at(stats, "config.warp_sched")), "mine.v");
  assert_true(cycles(&table, 3) == cycles(&table, 2) && cycles(&table, 3) != cycles(&table, 1));

  /* It starts as gto, so it fails against lrr. */
  scratch_write("s.ini", "[programs]\na = jacobi 64 2\n[options]\nwarp-sched = gto lrr\n");
  assert_status(shell("heddle sweep s.ini -o out --rtl mine.v"), 123);
  table = read_results("out");
  assert_string_equal(cell(&table, 1, "status"), "0");
  assert_string_equal(cell(&table, 2, "status"), "123");
}

/* Each row's scheduler, or another of its stats. */
static const char *of_each_run(const char *key) {
  Table table = read_results("out");
  char *all = "";
  for (size_t row = 1; row < arrlenu(table.rows); row++) {
    json_t *stats = stats_load(xasprintf("out/%s", cell(&table, row, "stats")));
    all = xasprintf("%s%s", all, json_dumps(stats_at(stats, key), JSON_ENCODE_ANY));
  }
  return all;
}

static void a_variant_overrides_the_options(void **state) {
  (void)state;
  static const char *const cases[][4] = {
      {"warp-sched = lrr", "a = rtl=own.v\nb = warp-sched=own.v\nc = warp-sched=Default", "",
       "\"own.v\"\"own.v\"\"gto\""},
      {"rtl = own.v", "a = rtl=none\nb = warp-sched=lrr\nc = block-sched=rr", "",
       "\"gto\"\"lrr\"\"own.v\""},
      {"warp-sched = own.v", "a = rtl=none\nb = warp-sched=lrr", "", "\"gto\"\"lrr\""},
      {"warp-sched = lrr", "a =\nb = warp-sched=lrr\nc = rtl=none", "--rtl own.v",
       "\"own.v\"\"lrr\"\"gto\""}};
  assert_status(shell("heddle new own"), 0);
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    scratch_write("s.ini", xasprintf("[programs]\na = jacobi 64 2\n[variants]\n%s\n[options]\n%s\n",
                                     cases[i][1], cases[i][0]));
    assert_status(shell("heddle sweep s.ini -o out --repeats 1 %s", cases[i][2]), 0);
    assert_string_equal(of_each_run("config.warp_sched"), cases[i][3]);
  }
  scratch_write("s.ini",
                "[programs]\na = jacobi 32 1\n[options]\nengine = model\nset = l1.mshrs=4\n"
                "[variants]\na =\nb = l1.mshrs=default\nc = l1.mshrs=2\nd = set=default\n");
  assert_status(shell("heddle sweep s.ini -o out"), 0);
  assert_string_equal(of_each_run("config.set"), "[\"l1.mshrs=4\"][][\"l1.mshrs=2\"][]");
  scratch_write("s.ini", "[programs]\na = jacobi\n[options]\nblock-sched = rr own.v\n");
  assert_contains(shell("heddle sweep s.ini -o out").err, "s.ini:4: own.v is a warp scheduler");
}

static void each_mismatch_has_its_own_replay(void **state) {
  (void)state;
  scratch_write("s.ini",
                "[programs]\na = jacobi 64 2\nb = jacobi 96 1\n"
                "[options]\nwarp-sched = lrr\nrtl = wrong.v\ngpu = gtx480\nopt = none\n");
  assert_status(shell("heddle new wrong && heddle sweep s.ini -o out"), 123);
  Table table = read_results("out");
  assert_contains(cell(&table, 2, "failure"), "disagrees");
  assert_contains(shell("cat 'out/%s'", cell(&table, 2, "log")).out, "/out/logs/b-lrr-wrong_v-");
  assert_string_equal(shell("cksum out/logs/*.replay | cut -c-9 | uniq | wc -l").out, "2\n");
  assert_string_equal(shell("ls out/logs/*.fst | wc -l").out, "2\n");
}

static void words_reach_the_program_as_written(void **state) {
  (void)state;
  scratch_write("echo.sh", "#!/bin/sh\nprintf '[%s]' \"$@\"; exec ./jacobi 32 1 >/dev/null\n");
  scratch_write("s.ini",
                "[programs]\nn=64: a = echo.sh \"run #2.txt\" \"x ; y\" Bob's.txt Ann's -t'a b' "
                "'c\\d' \"\" \\# '<' ; it's a comment\n"
                "[options]\nengine = model\nl1.mshrs = 16,32,128\nopt = none list,trace\n");
  assert_status(shell("chmod +x echo.sh && heddle sweep s.ini -o out --repeats 1"), 0);
  Table table = read_results("out");
  assert_int_equal(arrlenu(table.rows), 1 + 6);
  assert_string_equal(cell(&table, 6, "program"), "n=64: a");
  assert_string_equal(cell(&table, 6, "l1.mshrs"), "128");
  assert_string_equal(cell(&table, 6, "opt"), "list,trace");
  assert_contains(shell("cat 'out/%s'", cell(&table, 1, "log")).out,
                  "[run #2.txt][x ; y][Bob's.txt][Ann's][-ta b][c\\d][][#][<]heddle");
}

static void a_user_s_own_results_are_kept(void **state) {
  (void)state;
  scratch_write("s.ini", "[programs]\na = noted.sh 32\n");
  Outcome outcome = shell("mkdir out; echo a,b >out/results.csv; heddle sweep s.ini -o out");
  assert_status(outcome, 125);
  assert_contains(outcome.err, "out/results.csv");
  assert_string_equal(scratch_read("out/results.csv"), "a,b\n");
  assert_starts("\n");
}

static void a_change_in_an_included_file_is_run_again(void **state) {
  (void)state;
  scratch_write("s.ini", "[programs]\na = noted.sh 32\n[options]\nwarp-sched = gto parted.v\n");
  static const char *const steps[][2] = {
      {"heddle new parted && echo '`include \"part.vh\"' >>parted.v && : >part.vh", "32 32\n"},
      {"true", "\n"},
      {"echo '// changed' >part.vh", "32\n"},
      {"echo '#include \"part.h\"' >>parted.c && : >part.h", "32\n"},
      {"echo 'enum { CHANGED };' >part.h", "32\n"}};
  assert_reruns(steps, COUNT_OF(steps));
}

static void a_change_in_a_memory_s_header_is_run_again(void **state) {
  (void)state;
  scratch_write("s.ini",
                "[programs]\na = noted.sh 32\n[options]\nengine = systemc\nmemory = dram.cpp\n");
  static const char *const steps[][2] = {
      {"cp \"$ROOT/tb/systemc/examples/stacked_memory.cpp\" dram.h &&"
       " echo '#include \"dram.h\"' >dram.cpp",
       "32\n"},
      {"true", "\n"},
      {"sed -i 's/{110, /{220, /' dram.h", "32\n"}};
  assert_reruns(steps, COUNT_OF(steps));
}

static void variants_get_their_costs(void **state) {
  (void)state;
  scratch_write(
      "s.ini",
      "[study]\nbounds = fetch\n[programs]\na = chain\n[options]\nengine = model\n[variants]\n"
      "small = sm.warps=2 sm.blocks=1\nlarge = sm.warps=4 sm.blocks=1\n");
  Outcome outcome = shell("heddle sweep s.ini -o out --synth asic");
  assert_status(outcome, 0);
  assert_contains(outcome.err, "a variant has no power"); /* too few warps for the usual workload */
  assert_contains(outcome.out, "speed-up if it sets the clock");
  Table table = read_results("out");
  double small = strtod(cell(&table, 1, "warp_area_um2"), NULL);
  assert_true(0 < small && small < strtod(cell(&table, 2, "warp_area_um2"), NULL));
  assert_string_equal(cell(&table, 3, "ideal"), "fetch");
  assert_string_equal(cell(&table, 3, "warp_area_um2"), "");
}

/* The activity notes its options, and then ends the sweep. */
static void a_signal_ends_synthesis_too(void **state) {
  (void)state;
  scratch_write("busy.sh", "#!/bin/sh\necho \"$HEDDLE_RUN\" >given\nkill \"$(cat pid)\"\n");
  scratch_write(
      "s.ini",
      "[study]\nrepeats = 1\nsynth = asic\nactivity = busy.sh\n[programs]\na = noted.sh 32\n"
      "[options]\nengine = model\ncompiler = nvcc\n");
  assert_status(
      shell("chmod +x busy.sh; sh -c 'echo $$ >pid; exec heddle sweep s.ini -o out'; exit $?"),
      143);
  assert_false(file_exists(scratch_path("out/results.csv")));
  assert_contains(scratch_read("given"), "compiler=nvcc");
}

static void slurm_gives_the_same_results(void **state) {
  (void)state;
  scratch_write("s.ini", "[programs]\na = noted.sh 32\nb = noted.sh 64\nbad = faults 0\n" OPTIONS);
  Outcome outcome = shell(
      "timeout 200 \"$ROOT/tests/sweep/with-slurm.sh\" sh -c 'for twice in 1 2; do "
      "heddle sweep s.ini -o \"out/100%%j \\$x\" --slurm --repeats 2; done; squeue -hrt all -o %%K "
      ">tasks'");
  if (outcome.status == 77) skip();
  assert_status(outcome, 0);
  assert_starts("32 32 32 32 64 64 64 64\n");
  assert_string_equal(shell("sort tasks | xargs").out, "0 1 2 3 4 4 5 5\n");
  assert_status(shell("heddle sweep s.ini -o out --repeats 2"), 125);
  assert_string_equal(scratch_read("out/100%j $x/results.csv"), scratch_read("out/results.csv"));
}

static void the_manual_s_tables_are_rewritten(void **state) {
  (void)state;
  shell("mkdir -p out/s");
  scratch_write("out/s/results.csv",
                "program,variant,status,cycles,repeat_cycles\n"
                "a/1,gto,0,100,100\na/1,n1,0,100,100\na/1,n2,0,160,160\n"
                "a/2,gto,0,100,100\na/2,n1,0,25,25\na/2,n2,0,80,80\n"
                "b,gto,0,800,800\nb,n1,0,800,800\nb,n2,0,50,50\n");
  const char *page =
      "x\n<!-- table study=s columns=\"n1 best=n*\" -->\n%s<!-- end -->\n"
      "<!-- table study=unrun -->\nkept\n<!-- end -->\n<!-- means programs=a -->\n"
      "| | paper | ours <!--study=s--> | later <!--study=unrun--> |\n|---|--:|--:|--:|\n"
      "| n1 <!--columns=n1@gto--> | 3 | %s | 5 |\n| words | 6 | 7 | 8 |\n<!-- end -->\n";
  scratch_write("page.md", xasprintf(page, "old\n", "old"));
  assert_status(shell("\"$ROOT/build/tools/tables\" studies out page.md"), 0);
  assert_string_equal(scratch_read("page.md"),
                      xasprintf(page,
                                "| 2 programs, 2 sizes, 2 seeds | n1 | best |\n|---|--:|--:|\n"
                                "| a | 2.000 ±0.003 | 2.000 ±0.003 |\n"
                                "| b | 1.000 ±0.002= | 16.000 ±0.032 |\n"
                                "| Geometric mean | 1.587 ±0.002 | 4.000 ±0.005 |\n",
                                "2.000 ±0.003"));
}

#define FRESH(test) cmocka_unit_test_setup(test, start_afresh)

int main(void) {
  const struct CMUnitTest tests[] = {
      FRESH(results_equal_those_of_single_runs),
      FRESH(only_what_changed_is_run_again),
      FRESH(a_killed_sweep_resumes),
      FRESH(a_failure_stops_nothing_and_labels_stay_text),
      FRESH(an_untidy_file_gives_the_same_results),
      FRESH(a_bad_study_is_refused_before_it_runs),
      FRESH(a_user_s_scheduler_stands_among_the_policies),
      FRESH(a_variant_overrides_the_options),
      FRESH(each_mismatch_has_its_own_replay),
      FRESH(words_reach_the_program_as_written),
      FRESH(a_user_s_own_results_are_kept),
      FRESH(a_change_in_an_included_file_is_run_again),
      FRESH(a_change_in_a_memory_s_header_is_run_again),
      FRESH(variants_get_their_costs),
      FRESH(a_signal_ends_synthesis_too),
      FRESH(slurm_gives_the_same_results),
      FRESH(the_manual_s_tables_are_rewritten),
  };
  return cmocka_run_group_tests(tests, write_programs, NULL);
}
