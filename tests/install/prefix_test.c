/* An installed tree, moved to another folder, stands on its own. */
#include "tests/support/test.h"

#define MAKE "MAKEFLAGS= make -s -C \"$ROOT\" "
#define INSTALLED "PATH=\"$PWD/moved/bin:$PATH\"; "

static int install(void **state) {
  (void)state;
  assert_status(shell(MAKE "install PREFIX=\"$PWD/it's here\" && mv \"it's here\" moved"), 0);
  return 0;
}

static void no_link_leads_out_of_it(void **state) {
  (void)state;
  Outcome strays = shell("find moved -xtype l -o -lname '/*' -o ! -perm -o+r");
  assert_status(strays, 0);
  assert_string_equal(strays.out, "");
}

static void what_it_bundles_has_its_licence(void **state) {
  (void)state;
  assert_status(
      shell("cd moved/lib/heddle && ls tools/licences/yosys-*/COPYING tools/licences/GPL-3 "
            "tools/licences/ABC "
            "tools/licences/verilator-*/LICENSE cuda/include/cccl/licences/cccl-*/LICENSE"),
      0);
}

static void it_builds_and_runs_a_program(void **state) {
  (void)state;
  Outcome run = shell(INSTALLED
                      "\"$(heddle cc --cuda-dir)/bin/nvcc\" moved/share/heddle/workloads/scan.cu "
                      "&& ldd a.out && heddle run --engine model ./a.out");
  assert_status(run, 0);
  assert_contains(run.out, "/moved/lib/heddle/cuda/lib64/libcudart.so.13");
  assert_contains(run.out, "ok\n");
}

/* The smallest scheduler keeps synthesis short. */
static void each_command_finds_its_files(void **state) {
  (void)state;
  scratch_write("my study.ini",
                "[programs]\np = walsh 1\n[options]\nwarp-sched = gto 'my own.v'\n");
  Outcome outcome =
      shell(INSTALLED
            "set -ex; heddle new 'my own'; heddle verify --cycles 1000 --rtl 'my own.v'\n"
            "heddle synth --rtl 'my own.v' --set sm.warps=2 --set sm.blocks=1\n"
            "heddle cc -ptx moved/share/heddle/workloads/scan.cu; heddle opt --pass list scan.ptx "
            "-o o.ptx\n"
            "heddle sweep 'my study.ini' -o 'my results'; heddle report 'my results' -o r.html");
  assert_status(outcome, 0);
  assert_contains(outcome.out, "flip-flops");
  assert_contains(outcome.out, "speed-up over gto");
}

/* As on a machine that had no micromamba. */
static void the_built_in_schedulers_need_no_bundled_tool(void **state) {
  (void)state;
  assert_status(shell("mv moved/lib/heddle/tools aside"), 0);
  Outcome run = shell(INSTALLED "heddle run walsh 1"), synth = shell(INSTALLED "heddle synth");
  assert_status(shell("mv aside moved/lib/heddle/tools"), 0);
  assert_status(run, 0);
  assert_contains(run.err, "all agreed");
  assert_status(synth, STATUS_UNABLE);
  assert_contains(synth.err, "put micromamba on PATH");
}

static void the_example_builds_against_the_library(void **state) {
  (void)state;
  Outcome run = shell(
      "cc -std=c11 -Wall -Werror moved/share/heddle/examples/run_kernel.c -o example "
      "$(pkg-config --cflags --libs moved/lib/pkgconfig/heddle.pc) && ./example");
  assert_status(run, 0);
  assert_contains(run.out, "gto");
  assert_contains(run.out, "cycles, out[1000] = 1000000\n");
}

static void the_library_exports_only_what_its_headers_declare(void **state) {
  (void)state;
  Outcome strays = shell(
      "nm -Dj --defined-only moved/lib/libheddle.so >exported && grep -qx gpu_run exported && "
      "while read -r name; do grep -rqw $name moved/include || echo $name; done <exported");
  assert_status(strays, 0);
  assert_string_equal(strays.out, "");
}

static void the_man_page_formats_and_has_the_options(void **state) {
  (void)state;
  Outcome page = shell("groff -man -ww -Tascii -P-cbou moved/share/man/man1/heddle.1");
  assert_status(page, 0);
  assert_string_equal(page.err, "");
  assert_contains(page.out, "--warp-sched POLICY");
}

/* What bash offers for the last of `words`, a line each. */
static const char *completions(const char *words) {
  scratch_write("complete.sh",
                ". moved/share/bash-completion/completions/heddle\n"
                "COMP_WORDS=(heddle \"$@\") COMP_CWORD=$#\n"
                "_heddle heddle \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"\n"
                "printf '%s\\n' \"${COMPREPLY[@]}\"\n");
  return shell(INSTALLED "bash complete.sh %s", words).out;
}

static void bash_completes_commands_options_and_values(void **state) {
  (void)state;
  scratch_write("matte $(x).cu", "");
  assert_string_equal(completions("ver"), "verify\n");
  assert_string_equal(completions("run --coh"), "--coherence\n");
  assert_string_equal(completions("run --coherence d"), "denovo\n");
  assert_string_equal(completions("run --warp-sched oaws"), "oaws-static\noaws-dynamic\n");
  assert_string_equal(completions("run mat"), "matmul\nmatvec\nmatte $(x).cu\n");
}

static void the_debian_package_holds_the_same_tree(void **state) {
  (void)state;
  Outcome package = shell(MAKE
                          "deb >&2 && dpkg-deb -R \"$ROOT\"/build/heddle_*.deb unpacked && "
                          "gunzip unpacked/usr/share/man/man1/heddle.1.gz && "
                          "diff -r moved unpacked/usr && cat unpacked/DEBIAN/control");
  assert_status(package, 0);
  assert_contains(package.out, "clang-19, ");
}

static void a_quote_in_its_path_is_a_letter(void **state) {
  (void)state;
  scratch_write("k.cu", "__global__ void k() {}\nint main() { k<<<1, 1>>>(); }\n");
  assert_status(shell("mv moved 'a\"b' && 'a\"b/bin/heddle' cc -rdc=true k.cu -o k; status=$?; "
                      "mv 'a\"b' moved; exit $status"),
                0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(no_link_leads_out_of_it),
      cmocka_unit_test(what_it_bundles_has_its_licence),
      cmocka_unit_test(it_builds_and_runs_a_program),
      cmocka_unit_test(each_command_finds_its_files),
      cmocka_unit_test(the_built_in_schedulers_need_no_bundled_tool),
      cmocka_unit_test(the_example_builds_against_the_library),
      cmocka_unit_test(the_library_exports_only_what_its_headers_declare),
      cmocka_unit_test(the_man_page_formats_and_has_the_options),
      cmocka_unit_test(bash_completes_commands_options_and_values),
      cmocka_unit_test(a_quote_in_its_path_is_a_letter),
      cmocka_unit_test(the_debian_package_holds_the_same_tree),
  };
  return cmocka_run_group_tests_name("prefix", tests, install, NULL);
}
