#include "base/json_stream.h"

#include "tests/support/test.h"

#define START "{\"format\": \"list\", \"version\": 1, "

static const JsonFormat format = {"list", 1, 1 << 18, "a list", "this test"};

static void keep(void *kept, json_t *element) { json_array_append(kept, element); }
static void add_up(void *sum, json_t *element) {
  *(json_int_t *)sum += json_integer_value(json_object_get(element, "n"));
}

static void elements_are_visited_and_the_rest_is_kept(void **state) {
  (void)state;
  const char *text = START
      "\"items\": [{\"a\": [1, {\"items\": [2.5]}]}, \"é\", [null], 7],\r\n"
      "\"after\": {\"items\": [true]}}";
  char *marked = xasprintf("\xef\xbb\xbf%s", text);
  const char *path = scratch_write("list.json", marked);
  json_t *whole = json_loads(text, 0, NULL), *kept = json_array();
  Error error = {0};
  json_t *root = json_stream_file(path, &format, &(JsonList){"items", keep, kept}, &error);
  assert_ok(root, &error);
  assert_true(json_equal(kept, json_object_get(whole, "items")));
  json_array_clear(json_object_get(whole, "items"));
  assert_true(json_equal(root, whole));
  json_decref(root);
  root = json_stream_file(path, &format, &(JsonList){.key = "items"}, &error);
  assert_true(json_equal(root, whole));
  json_decref(root), json_decref(kept), json_decref(whole), free(marked);
}

static void only_the_list_may_pass_the_limit(void **state) {
  (void)state;
  assert_status(
      shell("{ echo '" START "\"items\": ['; seq -f '{\"n\": %%g},' 100000; echo '{}]}'; }"
            " >long.json"),
      0);
  Error error = {0};
  json_int_t sum = 0;
  const char *path = scratch_path("long.json");
  json_t *root = json_stream_file(path, &format, &(JsonList){"items", add_up, &sum}, &error);
  assert_ok(root, &error);
  assert_int_equal(sum, 5000050000);
  json_decref(root);
  assert_null(json_stream_file(path, &format, &(JsonList){.key = "others"}, &error));
  assert_contains(error.message, "too large");
  error_clear(&error);
}

static void a_bad_file_is_explained(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {START "\n\"items\": [{\"a\": 1,\n  ]", "bad.json:3:3: not JSON"},
      {START "\"items\": [{\"a\": 1", "premature EOF"},
      {"", "not JSON"},
      {"[[1]]", "is not a list"},
      {"{\"format\": \"list\", \"version\": 2}", "reads up to 1"},
      {"[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "deeper than"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Error error = {0};
    const char *path = scratch_write("bad.json", cases[i][0]);
    assert_null(json_stream_file(path, &format, &(JsonList){.key = "items"}, &error));
    assert_contains(error.message, cases[i][1]);
    error_clear(&error);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(elements_are_visited_and_the_rest_is_kept),
                                     cmocka_unit_test(only_the_list_may_pass_the_limit),
                                     cmocka_unit_test(a_bad_file_is_explained)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
