/* The base library: files, the cache, processes, INI text, numbers and names. */
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/cache.h"
#include "base/file.h"
#include "base/ini.h"
#include "base/number.h"
#include "base/output.h"
#include "base/process.h"
#include "base/suggest.h"
#include "tests/support/test.h"

static void a_failed_write_keeps_the_old_file(void **state) {
  (void)state;
  const char *path = scratch_write("kept.txt", "old");
  static const char large[1 << 16];
  struct rlimit usual, full;
  getrlimit(RLIMIT_FSIZE, &usual);
  full = (struct rlimit){4096, usual.rlim_max};
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &full);
  Error error = {0};
  bool written = file_write(path, large, sizeof large, &error);
  setrlimit(RLIMIT_FSIZE, &usual);

  assert_false(written);
  assert_contains(error.message, "kept.txt");
  assert_string_equal(scratch_read("kept.txt"), "old");
  assert_string_equal(shell("ls kept*").out, "kept.txt\n");
  error_clear(&error);
}

static void a_write_goes_through_a_link(void **state) {
  (void)state;
  assert_status(shell("echo old >target && ln -s target link"), 0);
  scratch_write("link", "new");
  assert_string_equal(shell("test -L link && cat target").out, "new");
}

static void a_large_or_endless_file_is_refused(void **state) {
  (void)state;
  Error error = {0};
  assert_null(file_read(scratch_write("five", "12345"), 4, NULL, &error));
  assert_contains(error.message, "the limit is 4 bytes");
  assert_null(file_read("/dev/zero", 100000, NULL, &error));
  assert_contains(error.message, "too large");
  error_clear(&error);
}

typedef enum { SUCCEED, REFUSE, DIE } Ending;

static bool build_entry(void *context, const char *folder, Error *error) {
  Ending ending = *(Ending *)context;
  assert_status(shell("echo built >>builds && touch '%s/part%d'", folder, ending), 0);
  if (ending == DIE) scratch_write("dead", folder), raise(SIGKILL);
  shell("touch \"$(cat dead || echo .)/late\""); /* as a compiler that outlived its parent would */
  return ending == SUCCEED || fail(error, "refused");
}

static void a_failed_or_killed_build_leaves_no_entry(void **state) {
  (void)state;
  setenv("XDG_CACHE_HOME", scratch_path("cache"), 1);
  Error error = {0};
  Digest key = {1, 2};
  assert_null(cache_get("test", key, build_entry, &(Ending){REFUSE}, &error));
  pid_t child = fork();
  if (child == 0) cache_get("test", key, build_entry, &(Ending){DIE}, &error);
  waitpid(child, NULL, 0);

  for (int use = 0; use < 2; use++) {
    char *entry = cache_get("test", key, build_entry, &(Ending){SUCCEED}, &error);
    assert_string_equal(shell("ls '%s'", entry).out, "part0\n");
    free(entry);
  }
  assert_string_equal(scratch_read("builds"), "built\nbuilt\nbuilt\n");
  error_clear(&error);
}

static bool digest_source(void *context, Digest *key, Error *error) {
  (void)context;
  return digest_file(key, scratch_path("source"), error);
}

static bool build_while_editing(void *edit, const char *folder, Error *error) {
  (void)error;
  return shell("%s; cp source '%s'", (const char *)edit, folder).status == 0;
}

static void a_source_saved_during_a_build_leaves_no_entry(void **state) {
  (void)state;
  setenv("XDG_CACHE_HOME", scratch_path("cache"), 1);
  Error error = {0};
  scratch_write("source", "old");
  assert_null(
      cache_get_checked("test", digest_source, build_while_editing, "echo new >source", &error));
  assert_contains(error.message, "changed during the build");
  scratch_write("source", "old");
  char *entry = cache_get_checked("test", digest_source, build_while_editing, ":", &error);
  assert_string_equal(shell("cat '%s/source'", entry).out, "old");
  free(entry);
  error_clear(&error);
}

static void a_digest_tells_where_texts_part(void **state) {
  (void)state;
  Digest first = {0}, second = {0};
  digest_text(&first, "ab"), digest_text(&first, "c");
  digest_text(&second, "a"), digest_text(&second, "bc");
  assert_memory_not_equal(&first, &second, sizeof first);
}

static void arguments_stay_text(void **state) {
  (void)state;
  Process process = {0};
  Error error = {0};
  char *output;
  process_add(&process, "printf", "%s|", "$(id); 'x'", "a b");
  assert_int_equal(process_run(&process, &output, &error), 0);
  assert_string_equal(output, "$(id); 'x'|a b|");
  free(output);
  process_free(&process);

  process_add(&process, "sh", "-c", "echo cause >&2; exit 3");
  assert_false(process_check(&process, &error));
  assert_string_equal(error.message, "sh failed with status 3:\ncause");
  error_clear(&error);
}

static bool collect(void *context, const IniEntry *entry, Error *error) {
  (void)error;
  error_append(context, "%d:%s.%s=%s|", entry->line, entry->section, entry->key, entry->value);
  return true;
}

static void ini_text_is_read_as_editors_save_it(void **state) {
  (void)state;
  const char text[] =
      "\xef\xbb\xbf# title\r\n\r\n [ a ] # note\r\n  k = v#1 ; note\r\nn\u00a0=\u00a02\t# note";
  Error seen = {0}, error = {0};
  assert_ok(ini_read_text("x.ini", text, strlen(text), collect, &seen, &error), &error);
  assert_string_equal(seen.message, "4:a.k=v#1|5:a.n=2|");

  const char wide[] = "[toggle rr chunk reset flip steal dyncta most-room and more]\nk = v";
  assert_ok(ini_read_text("x.ini", wide, strlen(wide), collect, &seen, &error), &error);
  assert_contains(seen.message, "most-room and more.k=v|");

  assert_false(ini_read_text("x.ini", "[a]\nwords\n", 10, collect, &seen, &error));
  assert_contains(error.message, "x.ini:2: expected");
  assert_false(ini_read_text("x.ini", "\xff\xfe[\0a\0", 6, collect, &seen, &error));
  assert_contains(error.message, "UTF-16");
  error_clear(&seen);
  error_clear(&error);
}

static void only_plain_numbers_in_range_are_taken(void **state) {
  (void)state;
  const char *const refused[] = {"", "-1", "1.5", "1,000", "12k", "101", "99999999999999999999"};
  Error error = {0};
  uint64_t whole = 0;
  for (size_t i = 0; i < COUNT_OF(refused); i++)
    assert_false(parse_whole("n", refused[i], 0, 100, &whole, &error));
  assert_true(parse_whole("n", "010", 0, 100, &whole, &error));
  assert_int_equal(whole, 10);
  error_clear(&error);
}

static void a_mistyped_name_gets_the_nearest(void **state) {
  (void)state;
  Outcome outcome = shell("heddle lsit gpus");
  assert_status(outcome, 125);
  assert_contains(outcome.err, "unknown command 'lsit'; did you mean 'list'?");
  assert_contains(shell("heddle list --hepl").err, "did you mean '--help'?");
  assert_true(names_match("Two_Level", "two-level"));
  assert_false(names_match("two", "two-level"));
}

static void every_command_has_help_with_an_example(void **state) {
  (void)state;
  Outcome outcome = shell(
      "for c in $(heddle --help | sed -n '/^commands/,/^$/s/^  \\([a-z]*\\) .*/\\1/p'); do\n"
      "  heddle $c --help | grep -A1 '^example:' | grep -q \"heddle $c\" || exit 1; echo $c\n"
      "done");
  assert_status(outcome, 0);
  assert_contains(outcome.out, "list\n");
}

static void an_entry_is_held_by_one_mapping(void **state) {
  (void)state;
  setenv("XDG_CACHE_HOME", scratch_path("held"), 1);
  Error error = {0};
  for (uint64_t use = 0; use < 10; use++)
    free(cache_get("test", (Digest){.low = use % 2}, build_entry, &(Ending){SUCCEED}, &error));
  assert_string_equal(shell("rm builds; grep -c '/held/.*/.used' /proc/%d/maps", getpid()).out,
                      "2\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_entry_is_held_by_one_mapping),
      cmocka_unit_test(a_failed_write_keeps_the_old_file),
      cmocka_unit_test(a_write_goes_through_a_link),
      cmocka_unit_test(a_large_or_endless_file_is_refused),
      cmocka_unit_test(a_failed_or_killed_build_leaves_no_entry),
      cmocka_unit_test(a_source_saved_during_a_build_leaves_no_entry),
      cmocka_unit_test(a_digest_tells_where_texts_part),
      cmocka_unit_test(arguments_stay_text),
      cmocka_unit_test(ini_text_is_read_as_editors_save_it),
      cmocka_unit_test(only_plain_numbers_in_range_are_taken),
      cmocka_unit_test(a_mistyped_name_gets_the_nearest),
      cmocka_unit_test(every_command_has_help_with_an_example),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
