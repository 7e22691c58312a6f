#include "base/output.h"

#include "tests/support/test.h"

static const char stats[] = "{\"format\": \"heddle-stats\", \"version\": 1}";

static void only_its_own_kind_is_replaced(void **state) {
  (void)state;
  static const struct {
    FileKind kind;
    const char *text;
  } files[] = {{FILE_STATS, "\xef\xbb\xbf{\r\n  \"format\" : \"heddle-stats\""},
               {FILE_TIMELINE, "{\"otherData\":{\"format\":\"heddle-timeline\"}}"},
               {FILE_PROFILE, "{\n \"format\": \"heddle-profile\"}"},
               {FILE_SYNTH, "{\"format\": \"heddle-synth\"}"},
               {FILE_RESULTS, "program,status,cycles,stats,version\n"},
               {FILE_REPORT, "<!DOCTYPE html>\n<html>\n<title>Heddle report</title>"},
               {FILE_REPLAY, "; a note\r\n[replay]\r\n"},
               {FILE_LAYOUT, "[size] 1500 1000\n"},
               {FILE_PICTURE, "\x89PNG\r\n\x1a\n"},
               {FILE_PTX, "//\n// a note\n\n.version 7.8\n"},
               {FILE_UNGUARDED,
                "const char *ptx = R\"(\n.version 7.8\n)\"; // \"format\": \"heddle-stats\""},
               {FILE_UNGUARDED, "<!DOCTYPE html>\n<title>Mine</title>"},
               {FILE_UNGUARDED, "program,seconds\n"}};
  for (size_t i = 0; i < COUNT_OF(files); i++)
    for (FileKind kind = FILE_STATS; kind <= FILE_PTX; kind++)
      if (output_may_replace(scratch_write("file", files[i].text), kind) != (kind == files[i].kind))
        fail_msg("kind %d, over: %s", kind, files[i].text);
  assert_true(output_may_replace(scratch_write("file", ""), FILE_WAVE));
}

static void a_file_that_appears_meanwhile_is_kept_and_so_is_the_output(void **state) {
  (void)state;
  Error error = {0};
  Output output;
  assert_ok(output_open(&output, scratch_path("late"), FILE_STATS, &error), &error);
  fputs(stats, output.stream);
  assert_status(shell("echo mine >late"), 0);
  assert_false(output_commit(&output, &error));
  assert_contains(error.message, "The output is in");
  assert_string_equal(scratch_read("late"), "mine\n");
  assert_string_equal(shell("cat late.*").out, stats);
  error_clear(&error);
}

static void two_outputs_are_never_one_file(void **state) {
  (void)state;
  assert_status(shell("mkdir sub && ln -s ../new sub/link"), 0);
  const char *const aliases[] = {"new", "./new", "sub/../new", "sub/link"};
  Error error = {0};
  OutputRequest requests[] = {{"--stats", scratch_path("new"), FILE_STATS},
                              {"--timeline", NULL, FILE_TIMELINE}};
  for (size_t i = 0; i < COUNT_OF(aliases); i++) {
    requests[1].path = scratch_path(aliases[i]);
    assert_false(outputs_check(requests, 2, &error));
    assert_contains(error.message, "--stats and --timeline both name");
  }
  requests[0].path = requests[1].path = "/dev/null";
  assert_ok(outputs_check(requests, 2, &error), &error);
  error_clear(&error);
}

static void a_private_file_stays_private(void **state) {
  (void)state;
  Error error = {0};
  const char *path = scratch_write("private.json", stats);
  shell("chmod 600 private.json");
  assert_ok(output_write(path, FILE_STATS, "{}", 2, &error), &error);
  assert_string_equal(shell("stat -c '%%a %%s' private.json").out, "600 2\n");
}

static void opt_keeps_its_input(void **state) {
  (void)state;
  scratch_write("own.ptx", "// by hand\n.version 7.8\n.target sm_75\n.address_size 64\n");
  assert_contains(shell("heddle opt --pass list own.ptx -o ./own.ptx").err, "overwrite the input");
  assert_contains(scratch_read("own.ptx"), "by hand");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(only_its_own_kind_is_replaced),
      cmocka_unit_test(a_file_that_appears_meanwhile_is_kept_and_so_is_the_output),
      cmocka_unit_test(a_private_file_stays_private), cmocka_unit_test(opt_keeps_its_input),
      cmocka_unit_test(two_outputs_are_never_one_file)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
