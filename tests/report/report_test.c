/* heddle report, as headless Chromium shows it. */
#include <math.h>
#include <string.h>

#include "tests/run/stats_file.h"
#include "tests/support/test.h"

#define ODD_NAME "</script><img src=x><a href=y>&amp;"

/* What probe.js found in r.html. Anything on the console fails the test. A window cannot be as
 * narrow as a phone, so the body is given the width. */
static json_t *open_at_width(int pixels) {
  Outcome outcome = shell(
      "{ sed 's/^<main>/<body style=\"width: %dpx\">&/' r.html; echo '<script>'; cat "
      "\"$ROOT/tests/report/probe.js\"; echo '</script>'; } "
      ">probed.html && HOME=$PWD timeout 200 chromium --headless --no-sandbox --disable-gpu "
      "--disable-background-networking --no-proxy-server --host-resolver-rules='MAP * ~NOTFOUND' "
      "--window-size=%d,900 --user-data-dir=browser --enable-logging=stderr "
      "--virtual-time-budget=20000 "
      "--dump-dom probed.html | grep -o '<title>probe:[0-9a-f]*' | cut -d: -f2 | tr a-f A-F | "
      "basenc --base16 -d",
      pixels, pixels);
  if (strstr(outcome.err, ":CONSOLE")) fail_msg("%s", strstr(outcome.err, ":CONSOLE"));
  json_t *seen = json_loads(outcome.out, 0, NULL);
  if (!seen) fail_msg("the page gave no answer:\n%s", outcome.err);
  assert_int_equal(stats_number(seen, "injected"), 0);
  assert_int_equal(stats_number(seen, "overflow"), 0);
  return seen;
}

static json_t *open_in_browser(void) { return open_at_width(1100); }

static double number_at(json_t *root, const char *path) {
  return json_number_value(stats_at(root, path));
}

static const char *download(json_t *seen, const char *name) {
  const char *content = json_string_value(json_object_get(stats_at(seen, "downloads"), name));
  assert_non_null(content);
  return content;
}

static json_t *trace_named(json_t *seen, const char *figure, const char *name) {
  json_t *traces = stats_at(seen, xasprintf("figures.%s.traces", figure)), *trace;
  size_t i;
  json_array_foreach(traces, i, trace) {
    if (!strcmp(json_string_value(stats_at(trace, "name")), name)) return trace;
  }
  fail_msg("%s has no trace %s", figure, name);
  return NULL;
}

static void a_run_is_drawn_as_its_stats_say(void **state) {
  (void)state;
  assert_status(shell("heddle run --engine model --stats s.json walsh 16 && "
                      "sed -i '2s|\"16\"|&, \"%s\"|' s.json && heddle report s.json -o r.html",
                      "</script><img src=x><a href=y>\\&amp;"),
                0);
  json_t *stats = stats_load("s.json"), *seen = open_in_browser();
  assert_contains(json_string_value(stats_at(seen, "text")), ODD_NAME);
  assert_true(stats_number(seen, "figures.timeline.marks") >=
              (json_int_t)json_array_size(stats_at(stats, "detail.spans")));
  assert_true(number_at(trace_named(seen, "timeline", "barrier"), "x.0") > 0);
  assert_int_equal(number_at(trace_named(seen, "stalls", "memory"), "x.0"),
                   stats_number(stats, "total.stall_memory"));
  assert_int_equal(number_at(trace_named(seen, "lines", "issued"), "x.0"),
                   stats_number(stats, "detail.lines.0.warp_cycles.issued"));
  assert_int_equal(json_array_size(stats_at(seen, "figures.blocks.traces.0.z.0")), 16);
  assert_int_equal(stats_number(seen, xasprintf("figures.blocks.traces.0.z.0.%lld",
                                                stats_number(stats, "detail.blocks.15.1"))),
                   stats_number(stats, "detail.blocks.15.2"));
  assert_contains(download(seen, "lines.svg"), "walsh.cu:");
  assert_contains(download(seen, "timeline.csv"), ",\"barrier\",");
}

static double cycles_of(const char *program, const char *variant) {
  const char *file = shell("printf %%s out/*%s-model-*-%s-*.json", program, variant).out;
  return number_at(stats_load(file), "total.cycles");
}

static void assert_near(double drawn, double expected) {
  if (!(fabs(drawn / expected - 1) < 1e-6)) fail_msg("%g is drawn for %g", drawn, expected);
}

static double bar_length(json_t *seen, int row) {
  double length = 0;
  for (size_t i = 0; i < json_array_size(stats_at(seen, "figures.stalls.traces")); i++)
    length += number_at(seen, xasprintf("figures.stalls.traces.%zu.x.%d", i, row));
  return length;
}

/* The variants are small enough to synthesize at once. `cut` fails, and so is in no mean. */
static void a_sweep_is_drawn_as_its_runs_stats_say(void **state) {
  (void)state;
  scratch_write("s.ini",
                "[study]\nactivity = chain 0 1 32 16\n"
                "[programs]\n@a = chain 0 30 32 16\nb = chain 1 30 64 16\ncut = chain 0 1 32 4096\n"
                "[options]\nengine = model\ngpu = gtx480\nopt = none\n[variants]\n"
                "small = sm.warps=2 sm.blocks=1 max-cycles=20000\n"
                "<img>large = sm.warps=4 sm.blocks=2 process.cycle_fo4=9 max-cycles=20000\n");
  assert_status(shell("heddle sweep s.ini --repeats 1 -o out --synth asic"), 125);
  assert_status(
      shell("heddle report out -o r.html && "
            "heddle synth --gpu gtx480 --set sm.warps=4 --set sm.blocks=2 --json large.json"),
      0);
  json_t *seen = open_in_browser(), *dots = trace_named(seen, "speedups", "&lt;img&gt;large");
  double a = cycles_of("a", "small") / cycles_of("a", "_img_large");
  double b = cycles_of("b", "small") / cycles_of("b", "_img_large");
  assert_true(a > 1.01 && b > 1.01 && a != b);
  assert_near(number_at(dots, "x.0"), a);
  assert_near(number_at(dots, "x.1"), b);
  assert_true(json_is_null(stats_at(dots, "x.2")));
  json_t *means = stats_at(seen, "figures.means.traces.0");
  assert_near(number_at(means, "base") + number_at(means, "x.0"), sqrt(a * b));

  assert_near(bar_length(seen, 1), 100 / sqrt(a * b));

  json_t *cost = json_load_file(scratch_path("large.json"), 0, NULL);
  assert_near(number_at(seen, "figures.area.traces.1.x.1"),
              number_at(cost, "layout.area_um2") / 1e6);
  assert_near(number_at(seen, "figures.area.traces.1.y.1"), sqrt(a * b));
  assert_contains(download(seen, "delay.csv"),
                  xasprintf("large\",%.10g,", number_at(cost, "layout.fo4")));
  assert_contains(download(seen, "power.csv"), "large\",");
  assert_contains(stats_text(seen, "text"), "Too slow for the GPU's clock: <img>large.");
  assert_contains(download(seen, "time-means.csv"), "\"small\",1,");
  assert_contains(download(seen, "speedups.csv"), "\n\"'@a\",1.");
  assert_contains(download(seen, "speedups.svg"), "&#60;img");
  assert_contains(json_string_value(stats_at(seen, "text")), "small\t1.000\t");
  assert_contains(stats_text(seen, "text"), "over the same 2 of the 3 programs");
}

static void a_part_of_a_run_is_not_passed_off_as_the_whole(void **state) {
  (void)state;
  assert_status(
      shell("heddle run --engine model --gpu reuse3 --block-sched chunk --opt list --kernels 2 "
            "--detail 3 --stats s.json jacobi 32 3 && heddle report s.json -o r.html"),
      0);
  json_t *seen = open_in_browser();
  static const char *const parts[] = {"--opt list", "--kernels 2", "33.3% of the instructions",
                                      "keep 3 of 4 blocks", "waiting for global memory"};
  for (size_t i = 0; i < COUNT_OF(parts); i++) assert_contains(stats_text(seen, "text"), parts[i]);
  assert_null(strstr(stats_text(seen, "text"), "[object"));
  assert_string_equal(stats_text(seen, "figures.blocks.ticks"), "0 1 2 3");

  /* Each cell of the map is one block wide, on the SM that the stats give. */
  json_t *map = stats_at(seen, "figures.blocks.traces.0"), *block;
  size_t i, filled = 0;
  json_array_foreach(stats_at(stats_load("s.json"), "detail.blocks"), i, block) {
    json_int_t number = stats_number(block, "1");
    assert_true(number_at(map, xasprintf("x.%lld", number)) == (double)number - 0.5);
    assert_int_equal(stats_number(map, xasprintf("z.0.%lld", number)), stats_number(block, "2"));
  }
  json_array_foreach(stats_at(map, "z.0"), i, block) filled += !json_is_null(block);
  assert_int_equal(filled, 3);
}

static void stalls_are_of_timed_launches_and_a_faster_bar_is_shorter(void **state) {
  (void)state;
  scratch_write(
      "s.ini",
      "[programs]\np = jacobi 128 3\n[options]\nengine = model\nkernels = 2\ngpu.sms = 2 8\n");
  assert_status(
      shell("heddle sweep s.ini --repeats 1 -o part && heddle report part -o r.html && "
            "heddle run --engine model --kernels 2 --set gpu.sms=2 --stats s.json jacobi 128 3"),
      0);
  json_t *seen = open_in_browser(), *stats = stats_load("s.json");
  double slots = number_at(stats, "total.cycles") * 2 * number_at(stats, "config.slots");
  assert_near(number_at(trace_named(seen, "stalls", "issued"), "x.0"),
              100 * number_at(stats, "kernels.1.warp_instructions") / slots);
  double speedup = number_at(trace_named(seen, "speedups", "8"), "x.0");
  assert_true(speedup > 1.2);
  assert_near(bar_length(seen, 1), 100 / speedup);
}

static void launch_overhead_is_shown_apart(void **state) {
  (void)state;
  scratch_write("s.ini",
                "[programs]\np = jacobi 128 1\n[options]\nengine = model\ngpu.launch_cycles = "
                "5000\ngpu.sms = 1 4\n");
  Outcome sweep = shell("heddle sweep s.ini --repeats 1 -o slow && heddle report slow -o r.html");
  assert_status(sweep, 0);
  json_t *seen = open_in_browser();
  double one = number_at(stats_load(shell("printf %%s slow/p-*-1-*.json").out), "total.cycles");
  double four = number_at(stats_load(shell("printf %%s slow/p-*-4-*.json").out), "total.cycles");
  double without = (one - 5000) / (four - 5000);
  assert_near(1 + number_at(seen, "figures.means.traces.0.x.0"), one / four);
  assert_near(1 + number_at(seen, "figures.kernel-means.traces.0.x.0"), without);
  assert_near(number_at(trace_named(seen, "stalls", "launch"), "x.0"), 100 * 5000 / one);
  assert_contains(strstr(sweep.out, "without launch overhead"), xasprintf("%.3f", without));
}

/* Over the states of a figure's row, without the mark of their sum. */
static double net_change(json_t *seen, const char *figure) {
  double sum = 0;
  for (size_t i = 0;
       i + 1 < json_array_size(stats_at(seen, xasprintf("figures.%s.traces", figure))); i++)
    sum += number_at(seen, xasprintf("figures.%s.traces.%zu.x.0", figure, i));
  return sum;
}

static void a_difference_is_explained_and_a_copy_ties(void **state) {
  (void)state;
  scratch_write("s.ini",
                "[study]\nrepeats = 3\nbounds = fetch\n[programs]\np = walsh 4\n[options]\n"
                "engine = model\ngpu = gtx480\ngpu.sms = 1\n[variants]\n"
                "one = warp-sched=swl swl.warps=1\ncopy = warp-sched=swl swl.warps=1\ngto =\n");
  Outcome sweep = shell("heddle sweep s.ini -o why && heddle report why -o r.html");
  assert_status(sweep, 0);
  json_t *seen = open_in_browser();
  const char *one = shell("printf %%s why/p-*-one-????????????.json").out;
  const char *gto = shell("printf %%s why/p-*-gto-*.json").out;
  double change =
      number_at(stats_load(gto), "total.cycles") - number_at(stats_load(one), "total.cycles");
  assert_near(net_change(seen, "kernel-changes"), change);
  assert_true(number_at(trace_named(seen, "kernel-changes", "throttled"), "x.0") < change / 2);
  assert_contains(stats_text(seen, "figures.line-changes.rows.0"), "walsh.cu:");
  assert_contains(stats_text(seen, "text"), "winner\ngto");
  assert_contains(stats_text(seen, "text"), "1.000 ±0.002, a tie");
  assert_string_equal(stats_text(seen, "figures.bounds.rows.0"), "one/perfect front end");
  assert_int_equal(json_array_size(stats_at(seen, "figures.means.rows")), 3);

  /* The page works out the interval of any two variants, and must agree with the sweep. */
  const char *mean = strstr(strstr(sweep.out, "geometric mean"), "=  ") + strlen("=  ");
  assert_contains(stats_text(seen, "text"), xasprintf("speed-up is %.*s, which is no tie",
                                                      (int)strcspn(mean, "\n") - 1, mean));

  assert_status(shell("heddle report %s %s -o r.html", one, gto), 0);
  seen = open_at_width(390);
  assert_near(net_change(seen, "kernel-changes"), change);
  assert_contains(download(seen, "settings.csv"), "\"warp_sched\",\"swl\",\"gto\"");
}

#define LONG "a-very-long-name-of-a-variant-that-goes-on-and-on-and-on-and-on-and-on-"

static void failures_are_explained_and_long_names_differ_on_a_phone(void **state) {
  (void)state;
  shell(
      "mkdir -p odd/logs && echo 'SM 3 disagrees <img>' >odd/logs/x.log && echo secret "
      ">outside.log");
  scratch_write("odd/results.csv",
                "program,variant,status,cycles,stats,failure,log,output_differs,stat_hot\n"
                "n=1," LONG "one" LONG
                ",0,100,,,,,41\n"
                "n=1," LONG "two" LONG
                ",0,80,,,,line 1 is 7,42\n"
                "n=1,wrong,123,1,x.json,,,,\n"
                "n=1,refused,125,1,,1 launch was refused,../outside.log,,\n");
  assert_status(shell("heddle report odd -o r.html && ! grep -q 'secret.n' r.html"), 0);
  json_t *seen = open_at_width(390);
  static const char *const parts[] = {
      "n=1, wrong: the Verilog disagreed", "SM 3 disagrees <img>",
      "refused: 1 launch was refused",     "its output: line 1 is 7",
      "no winner\nwithout repeats",        "stat_hot"};
  for (size_t i = 0; i < COUNT_OF(parts); i++) assert_contains(stats_text(seen, "text"), parts[i]);
  assert_int_equal(json_array_size(stats_at(seen, "figures.means.rows")), 2);
  assert_contains(stats_text(seen, "figures.means.rows.0"), "two");
  assert_contains(stats_text(seen, "figures.means.rows.1"), "one");
  assert_true(number_at(seen, "figures.means.width") > 280);
}

static void a_page_replaces_only_a_page(void **state) {
  (void)state;
  scratch_write("x.cu", "int main() {}");
  Outcome outcome = shell("heddle report \"$ROOT/tests/stored/v1/stats.json\" -o x.cu");
  assert_status(outcome, 125);
  assert_contains(outcome.err, "will not replace x.cu, which is not a report");
  assert_string_equal(scratch_read("x.cu"), "int main() {}");
}

static void labels_of_close_points_do_not_overlap(void **state) {
  (void)state;
  shell("mkdir -p close");
  scratch_write("close/results.csv",
                "program,warp-sched,status,cycles,warp_area_um2,warp_flip_flops\n"
                "p,gto,0,1000,200000,9\np,oaws-static,0,600,800000,9\n"
                "p,oaws-dynamic,0,601,810000,9\np,weave,0,602,820000,9\n");
  assert_status(shell("heddle report close -o r.html"), 0);
  json_t *seen = open_in_browser();
  assert_int_equal(stats_number(seen, "figures.area.labels"), 4);
  assert_int_equal(stats_number(seen, "figures.area.overlaps"), 0);
}

static void a_thousand_runs_take_under_ten_megabytes(void **state) {
  (void)state;
  scratch_write("s.ini", "[programs]\np = walsh 1\n[options]\nengine = model\nl1.mshrs = 1\n");
  Outcome outcome = shell(
      "heddle sweep s.ini --repeats 1 -o many >/dev/null && rest=$(tail -1 many/results.csv | cut "
      "-d, -f4-) && "
      "for p in $(seq 50); do for m in $(seq 20); do echo p$p,model,$m,$rest; done; done "
      ">>many/results.csv && heddle report many -o r.html && wc -c <r.html");
  assert_status(outcome, 0);
  assert_in_range(strtol(outcome.out, NULL, 10), 1000000, 10000000);
  assert_contains(json_string_value(stats_at(open_in_browser(), "text")), "over l1.mshrs = 1");
}

static void other_files_are_refused_by_name(void **state) {
  (void)state;
  static const char *const cases[][3] = {
      {"bad.json", "{\"format\": \"heddle-stats\", \"version\": 2}", "version 2"},
      {"bad.json", "{\"format\": \"heddle-synth\", \"version\": 1}", "not a stats file"},
      {"bad.json", "{\"format\": \"heddle-stats\",\n\"version\": 1, ", "bad.json:2"},
      {"results.csv", "program,status,cycles,version\na,0,1,2\n", "version 2"},
      {"results.csv", "program,status,cycles\na,0,\"1,234\"\n", "row 2 has '1,234' for cycles"},
      {"results.csv", "program;status;cycles\na;0;1\n", "between commas"}};
  const char *old = "<!DOCTYPE html>\n<title>Heddle report</title>";
  scratch_write("r.html", old);
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    scratch_write(cases[i][0], cases[i][1]);
    Outcome outcome = shell("heddle report %s -o r.html", *cases[i][0] == 'r' ? "." : cases[i][0]);
    assert_status(outcome, 125);
    assert_contains(outcome.err, cases[i][2]);
  }
  assert_string_equal(scratch_read("r.html"), old);
}

/* 1.0024 ±0.00198 is a tie only as it is printed. The total of a sampled run is not its kernels'.
 */
static void a_sampled_tie_is_told_as_the_sweep_tells_it(void **state) {
  (void)state;
  assert_status(shell("mkdir tie && heddle run --engine model --sample --set gpu.sms=1 --stats "
                      "tie/a.json jacobi 32 40 && "
                      "sed -E '/\"total\"/s/\"cycles\": /&1/' tie/a.json >tie/b.json"),
                0);
  scratch_write("tie/results.csv",
                "program,warp-sched,status,cycles,repeat_cycles,stats\n"
                "p,gto,0,100240,100240 100240,a.json\np,lrr,0,100000,100000 100000,b.json\n");
  assert_status(shell("heddle report tie -o r.html"), 0);
  const char *text = stats_text(open_in_browser(), "text");
  assert_contains(text, "speed-up is 1.002 ±0.002: a tie");
  assert_contains(text, "Sampling corrects only the total");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_sampled_tie_is_told_as_the_sweep_tells_it),
      cmocka_unit_test(a_run_is_drawn_as_its_stats_say),
      cmocka_unit_test(a_sweep_is_drawn_as_its_runs_stats_say),
      cmocka_unit_test(a_part_of_a_run_is_not_passed_off_as_the_whole),
      cmocka_unit_test(stalls_are_of_timed_launches_and_a_faster_bar_is_shorter),
      cmocka_unit_test(failures_are_explained_and_long_names_differ_on_a_phone),
      cmocka_unit_test(launch_overhead_is_shown_apart),
      cmocka_unit_test(a_difference_is_explained_and_a_copy_ties),
      cmocka_unit_test(a_page_replaces_only_a_page),
      cmocka_unit_test(labels_of_close_points_do_not_overlap),
      cmocka_unit_test(a_thousand_runs_take_under_ten_megabytes),
      cmocka_unit_test(other_files_are_refused_by_name),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
