/* The caches of programs and references follow what a build really reads, and keep to a limit. */
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/cache.h"
#include "base/observe.h"
#include "tests/support/test.h"

#define RUN "heddle run --engine functional "

static void assert_answer(const char *command, const char *answer, bool compiles) {
  Outcome outcome = shell("%s", command);
  assert_status(outcome, 0);
  assert_string_equal(outcome.out, answer);
  assert_int_equal(strstr(outcome.err, "compiling") != NULL, compiles);
}

static void a_program_follows_where_headers_are_looked_for(void **state) {
  (void)state;
  shell("mkdir one two && echo '#define N 1' >one/n.h && echo '#define N 2' >two/n.h");
  scratch_write(
      "n.cu",
      "#warning compiling\n#include \"n.h\"\nextern \"C\" int printf(const char *, ...);\n"
      "int main() {\n#if __has_include(\"extra.h\")\nprintf(\"1\");\n#endif\n"
      "printf(\"%d\", N); }\n");
  assert_answer("NVCC_APPEND_FLAGS=-Ione " RUN "n.cu", "1", true);
  assert_answer("touch one/n.h; NVCC_APPEND_FLAGS=-Ione " RUN "n.cu", "1", false);
  assert_answer("CPATH=two " RUN "n.cu", "2", true);
  assert_answer("echo '#define N 3' >n.h; CPATH=two " RUN "n.cu", "3", true);
  assert_answer(": >two/extra.h; CPATH=two " RUN "n.cu", "13", true);
  assert_answer("rm n.h two/extra.h; CPATH=two " RUN "n.cu", "2", false);
}

static void a_program_from_nvcc_is_kept_too(void **state) {
  (void)state;
  if (shell("command -v nvcc").status != 0) skip();
  scratch_write("v.cu",
                "#warning compiling\n#include <stdio.h>\n__global__ void k() {}\nint main() { "
                "printf(\"7\"); }\n");
  assert_answer("mkdir tmp && TMPDIR=$PWD/tmp " RUN "--compiler nvcc v.cu", "7", true);
  assert_answer(": >tmp/other && TMPDIR=$PWD/tmp " RUN "--compiler nvcc v.cu", "7", false);
}

static void a_reference_follows_them_too(void **state) {
  (void)state;
  shell("heddle new mine && mkdir good bad && : >good/r.h && echo '#error bad' >bad/r.h");
  shell("echo '#include \"r.h\"' >>mine.c");
  const char *run = "heddle run --rtl mine.v jacobi 32 1";
  assert_status(shell("CPATH=good %s", run), 0);
  assert_contains(shell("CPATH=bad %s", run).err, "#error bad");
  assert_contains(shell("cp bad/r.h .; CPATH=good %s", run).err, "#error bad");
}

static bool copy_source(void *context, const char *folder, Error *error) {
  (void)context, (void)error;
  return shell("echo >>builds; cp source '%s'", folder).status == 0;
}

static int get_copy(void *context, Error *error) {
  return !cache_get_observed(&(CacheRecipe){"copy", copy_source, .context = context}, &(Digest){0},
                             error);
}

static bool ignore_none(void *context, const char *path) {
  return (void)context, (void)path, false;
}

static void a_build_that_cannot_be_observed_is_not_reused(void **state) {
  (void)state;
  setenv("XDG_CACHE_HOME", scratch_path("unobserved"), 1);
  scratch_write("source", "1");
  Error error = {0};
  for (int i = 0; i < 2; i++) {
    Observation outer = {.work = get_copy, .rules.ignores = ignore_none};
    assert_ok(observe_start(&outer, &error), &error);
    assert_int_equal(observe_finish(&outer, &(Inputs){0}, &error), 0);
  }
  assert_string_equal(scratch_read("builds"), "\n\n");
  for (int i = 0; i < 2; i++) assert_int_equal(get_copy(NULL, &error), 0);
  assert_string_equal(scratch_read("builds"), "\n\n\n");
}

static bool build_large(void *name, const char *folder, Error *error) {
  (void)error;
  return shell("head -c 260000 /dev/urandom >'%s/%s'", folder, (char *)name).status == 0;
}

static bool use(const char *name) {
  return cache_get("large", (Digest){(uint64_t)*name, 0}, build_large, (void *)name, &(Error){0});
}

/* A process for each, so that none is still in use. */
static void use_and_end(const char *names) {
  for (; *names; names++) {
    usleep(10000); /* a tick of the clock that gives files their times */
    if (fork() == 0) _exit(!use((char[]){*names, '\0'}));
    int status;
    wait(&status);
    assert_int_equal(status, 0);
  }
}

static void the_entries_used_longest_ago_are_removed(void **state) {
  (void)state;
  setenv("XDG_CACHE_HOME", scratch_path("small"), 1);
  setenv("HEDDLE_CACHE_MB", "1", 1); /* room for three */
  const char *list = "find small -type f -name '?' -printf '%f\\n' | sort | xargs";
  use_and_end("abcad");
  assert_string_equal(shell("%s", list).out, "a c d\n");
  assert_true(use("c"));
  use_and_end("efg");
  assert_string_equal(shell("%s", list).out, "c f g\n");
  assert_contains(shell("HEDDLE_CACHE_MB=2G " RUN "jacobi").err, "HEDDLE_CACHE_MB");
}

static bool copy_and_wait(void *context, const char *folder, Error *error) {
  (void)context, (void)error;
  return shell("cp source '%s'; echo >>builds; until [ -e changed ]; do sleep 0.01; done", folder)
             .status == 0;
}

static void a_build_is_done_again_if_an_input_changes_under_it(void **state) {
  (void)state;
  shell(
      "rm -f builds; echo old >source; "
      "(until [ -e builds ]; do sleep 0.01; done; echo new >source; : >changed) >/dev/null 2>&1 &");
  Error error = {0};
  Digest key = {0};
  digest_text(&key, scratch_folder());
  char *entry = cache_get_observed(&(CacheRecipe){"copy", .build = copy_and_wait}, &key, &error);
  assert_ok(entry, &error);
  assert_string_equal(shell("cat '%s/source'; wc -l <builds; rm builds", entry).out, "new\n2\n");
  free(entry);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_program_follows_where_headers_are_looked_for),
      cmocka_unit_test(a_program_from_nvcc_is_kept_too),
      cmocka_unit_test(a_reference_follows_them_too),
      cmocka_unit_test(a_build_that_cannot_be_observed_is_not_reused),
      cmocka_unit_test(a_build_is_done_again_if_an_input_changes_under_it),
      cmocka_unit_test(the_entries_used_longest_ago_are_removed),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
