#include "sw/signoff/items.h"

#include "base/alloc.h"

#define STEP_KEY(ID, key, title) #key,
const char *const step_keys[] = {SIGNOFF_STEPS(STEP_KEY)};

const char *const result_names[] = {"passed", "short", "skipped", "unfinished", "error", "failed"};

void set_result(json_t *item, Result result) {
  set_text(item, "status", "%s", result_names[result]);
}

bool has_result(const json_t *item, Result result) {
  return !strcmp(text_at(item, "status"), result_names[result]);
}

void set_count(json_t *item, const char *key, uint64_t count) {
  json_object_set_new(item, key, json_integer((json_int_t)count));
}

void set_text(json_t *item, const char *key, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = xvasprintf(format, arguments);
  va_end(arguments);
  json_object_set_new(item, key, json_text(text));
  free(text);
}

uint64_t count_at(const json_t *item, const char *key) {
  return (uint64_t)json_integer_value(json_object_get(item, key));
}

const char *text_at(const json_t *item, const char *key) {
  const char *text = json_string_value(json_object_get(item, key));
  return text ? text : "";
}

json_t *list_at(json_t *item, const char *key) {
  if (!json_object_get(item, key)) json_object_set_new(item, key, json_array());
  return json_object_get(item, key);
}

json_t *add_item(json_t *item, const char *list_key) {
  json_t *added = json_object();
  json_array_append_new(list_at(item, list_key), added);
  return added;
}

bool is_librarys(const json_t *finding) { return !strcmp(text_at(finding, "owner"), "library"); }

bool is_waived(const json_t *finding) { return json_object_get(finding, "waived"); }

double percent_of(uint64_t part, uint64_t whole) {
  uint64_t tenths = whole ? 1000 * part / whole : 1000;
  return (double)tenths / 10;
}
