/* Ctrl-C, a kill or a full disk leaves no part of a result, and no scratch folder. */
#include "tests/support/test.h"

/* Runs `command` in an empty folder that also serves as $TMPDIR, and returns what is left there.
 * The command's first call of `tool` sends the signal to its caller. */
static const char *left_after(const char *signal, int status, const char *tool,
                              const char *command) {
  assert_status(
      shell("rm -rf bin work && mkdir bin work && "
            "printf '#!/bin/sh\\nkill -%s $PPID\\nexit 1\\n' >bin/%s && chmod +x bin/* && "
            "PATH=\"$PWD/bin:$PATH\" && cd work && TMPDIR=$PWD env --default-signal %s",
            signal, tool, command),
      status);
  return shell("cd work && find . -mindepth 1 ! -name '*.lock' | sort").out;
}

static void a_compilation_leaves_nothing(void **state) {
  (void)state;
  scratch_write("main.c", "int main(void) { return 0; }\n");
  assert_string_equal(left_after("INT", 130, "g++", "heddle cc ../main.c -o program"), "");
  assert_string_equal(left_after("HUP", 129, "g++", "heddle cc ../main.c -o program"), "");
}

static void a_build_for_the_cache_leaves_no_part(void **state) {
  (void)state;
  assert_string_equal(left_after("TERM", 143, "g++", "XDG_CACHE_HOME=\"$PWD\" heddle verify"),
                      "./heddle\n./heddle/rtl\n./heddle/verilator\n");
}

static void a_run_keeps_its_stats_and_its_waveform(void **state) {
  (void)state;
  scratch_write("stop.cu",
                "#include <signal.h>\n"
                "__global__ void nothing() {}\n"
                "int main() { nothing<<<1, 1>>>(); cudaDeviceSynchronize(); raise(SIGINT); }\n");
  assert_string_equal(
      left_after("INT", 130, "unused", "heddle run --wave w.fst --stats s.json ../stop.cu"),
      "./s.json\n./w.fst\n");
}

static void a_closed_pipe_loses_no_stats(void **state) {
  (void)state;
  assert_status(
      shell("heddle run --engine model walsh 1 && mkfifo pipe && "
            "exec 3<>pipe 4>pipe 3<&- && { env --default-signal "
            "heddle run --engine model --stats piped.json walsh 1 2>&4; test -s piped.json; }"),
      0);
}

/* Runs `command` with a small file system on the folder `disk`, then lists the files there. */
static Outcome on_disk_of(unsigned kilobytes, const char *command) {
  if (shell("mkdir -p disk && unshare -rm mount -t tmpfs none disk").status != 0) skip();
  return shell(
      "unshare -rm sh -c 'mount -t tmpfs -o size=%uk none disk && %s; status=$?; "
      "find disk -type f ! -name \"*.lock\" >left; exit $status'",
      kilobytes, command);
}

static void a_full_disk_is_named_and_keeps_no_part(void **state) {
  (void)state;
  static const struct {
    unsigned kilobytes;
    const char *command, *message;
  } cases[] = {{4, "heddle new disk/mine", "No space left"},
               {4, "heddle run --wave disk/w.fst walsh 1", "disk full"},
               {4, "heddle new mine && TMPDIR=$PWD/disk heddle verify --rtl mine.v", "is full"},
               {128, "XDG_CACHE_HOME=$PWD/disk heddle synth --warp-sched lrr --set sm.warps=8",
                "No space left"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Outcome outcome = on_disk_of(cases[i].kilobytes, cases[i].command);
    assert_status(outcome, 125);
    assert_contains(outcome.err, cases[i].message);
    assert_string_equal(scratch_read("left"), "");
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_compilation_leaves_nothing),
      cmocka_unit_test(a_build_for_the_cache_leaves_no_part),
      cmocka_unit_test(a_run_keeps_its_stats_and_its_waveform),
      cmocka_unit_test(a_closed_pipe_loses_no_stats),
      cmocka_unit_test(a_full_disk_is_named_and_keeps_no_part),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
