/* What heddle verify and heddle wave write never takes the place of a user's file. */
#include "tests/support/test.h"

#define VERIFY "heddle verify --cycles 200 "
#define SIMULATE "iverilog -o bench -f files.f && vvp bench"

static int make_inputs(void **state) {
  (void)state;
  scratch_write("a.replay",
                "[replay]\nversion = 1\nport = warp\npolicy = gto\ncycles = 4\n"
                "[cycles]\n0 = launch launch_last=1\n3 = ready=1 sp_free=1\n");
  return shell("heddle new mine && heddle verify --replay a.replay --wave a.fst").status;
}

static void assert_refused(const char *command, const char *cause) {
  const char *before = shell("find . -type f | sort | xargs -d '\\n' cksum").out;
  Outcome outcome = shell("%s", command);
  assert_status(outcome, 125);
  assert_contains(outcome.err, cause);
  assert_string_equal(outcome.out, "");
  assert_string_equal(shell("find . -type f | sort | xargs -d '\\n' cksum").out, before);
}

static void a_waveform_replaces_only_a_waveform(void **state) {
  (void)state;
  assert_refused("heddle verify --replay a.replay --wave ./a.replay", "not a waveform");
  assert_refused("heddle verify --replay a.replay --rtl mine.v --wave mine.v", "not a waveform");
  assert_refused("heddle verify --replay a.replay --wave x --export ./x", "both name x");
  assert_status(shell("heddle verify --replay a.replay --wave a.fst"), 0);
}

static void a_layout_and_a_picture_replace_only_their_kinds(void **state) {
  (void)state;
  assert_refused("heddle wave a.fst --save a.fst", "--save: will not replace a.fst");
  assert_refused("heddle wave a.fst --save new.gtkw --png mine.v", "--png: will not replace");
  assert_refused("heddle wave a.fst --save x --png ./x", "--save and --png both name");
  assert_status(shell("heddle wave a.fst --save a.gtkw && heddle wave a.fst --save a.gtkw"), 0);
}

static void an_export_spares_the_files_of_its_folder(void **state) {
  (void)state;
  static const char *const names[] = {"harness.v", "files.f", "vectors.vh", "rtl/mine.v"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    shell("rm -rf project; mkdir -p project/rtl; echo '// mine' >project/%s", names[i]);
    assert_refused("cd project && " VERIFY "--rtl ../mine.v --export .", "which no export wrote");
  }
  assert_refused(VERIFY "--rtl mine.v --export ''", "needs a folder");
}

static void an_export_replaces_an_export_and_no_more(void **state) {
  (void)state;
  assert_status(shell(VERIFY "--warp-sched gto --export 'José s' && cp mine.v 'José s/rtl'"), 0);
  assert_refused(VERIFY "--rtl mine.v --export 'José s'", "rtl/mine.v, which no export wrote");
  assert_status(shell("rm 'José s/rtl/mine.v'; for design in '--rtl mine.v' '--warp-sched gto' "
                      "'--rtl mine.v'; do " VERIFY "$design --export 'José s' || exit; done"),
                0);
  assert_contains(shell("cd 'José s' && " SIMULATE).out, "PASS");
  assert_refused(VERIFY "--rtl 'José s/rtl/mine.v' --export 'José s'", "which the design reads");
}

static void an_export_takes_included_files_and_tables_along(void **state) {
  (void)state;
  shell("mkdir -p deep/parts; echo 07 >deep/parts/demand.hex");
  scratch_write("deep/parts/table.inc",
                "reg [7:0] demands[0:0];\ninitial $readmemh(\"parts/demand.hex\", demands);\n");
  assert_status(
      shell("sed 's/assign demand_o = [^;]*;/`include \"parts\\/table.inc\"\\n"
            "assign demand_o = demands[0];/' mine.v >deep/top.v && " VERIFY
            "--set sm.warps=4 --set sm.blocks=2 --rtl deep/top.v --export far && rm -r deep"),
      0);
  assert_contains(shell("cd far && " SIMULATE).out, "PASS");
}

static void no_option_is_ignored(void **state) {
  (void)state;
  assert_refused(VERIFY "--rtl mine.v --block-sched rr --export two", "one scheduler");
  assert_refused("heddle verify --replay a.replay --rtl b.v --rtl mine.v", "at most one --rtl");
  assert_refused("heddle wave a.fst --at 4 --save b.gtkw", "from 0 to 3");
  assert_contains(shell("heddle wave a.fst --at 2 --save /dev/stdout").out, " 2000 -1");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_waveform_replaces_only_a_waveform),
      cmocka_unit_test(a_layout_and_a_picture_replace_only_their_kinds),
      cmocka_unit_test(an_export_spares_the_files_of_its_folder),
      cmocka_unit_test(an_export_replaces_an_export_and_no_more),
      cmocka_unit_test(an_export_takes_included_files_and_tables_along),
      cmocka_unit_test(no_option_is_ignored),
  };
  return cmocka_run_group_tests(tests, make_inputs, NULL);
}
