#include "base/json.h"

#include <math.h>
#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"

bool json_check_format(const char *path, const json_t *root, const JsonFormat *format,
                       Error *error) {
  const char *name = json_string_value(json_object_get(root, "format"));
  json_int_t version = json_integer_value(json_object_get(root, "version"));
  if (!name || strcmp(name, format->name) != 0)
    return fail(error, "%s is not %s: %s writes one", path, format->title, format->writer);
  if (version < 1) return fail(error, "%s has no version", path);
  return version <= format->version ||
         fail(error, "%s has version %lld of %s, and this Heddle reads up to %d", path, version,
              format->name, format->version);
}

json_t *json_read_file(const char *path, const JsonFormat *format, Error *error) {
  size_t size;
  char *text = file_read(path, format->max_bytes, &size, error);
  if (!text) return NULL;
  const char *start = skip_bom(text);
  json_error_t cause;
  json_t *root = json_loadb(start, size - (size_t)(start - text), 0, &cause);
  free(text);
  if (!root)
    fail(error, "%s:%d:%d: not JSON in UTF-8: %s", path, cause.line, cause.column, cause.text);
  if (root && json_check_format(path, root, format, error)) return root;
  json_decref(root);
  return NULL;
}

bool json_write_file(const char *path, FileKind kind, const json_t *root, size_t flags,
                     Error *error) {
  Output output;
  if (!output_open(&output, path, kind, error)) return false;
  json_dumpf(root, output.stream, flags);
  fputc('\n', output.stream);
  return output_commit(&output, error);
}

json_t *json_at(const json_t *object, const char *path) {
  size_t length = strcspn(path, ".");
  json_t *value = json_object_getn(object, path, length);
  return path[length] ? json_at(value, path + length + 1) : value;
}

double json_number_at(const json_t *object, const char *path) {
  const json_t *value = json_at(object, path);
  return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *json_text_at(const json_t *object, const char *path) {
  return json_string_value(json_at(object, path));
}

json_t *json_text(const char *text) {
  json_t *string = json_string(text);
  if (string) return string;
  char *ascii = xstrdup(text);
  for (char *at = ascii; *at; at++)
    if (*at & 0x80) *at = '?';
  string = json_string(ascii);
  free(ascii);
  return string;
}

void json_put_string(FILE *stream, const char *text) {
  json_t *string = json_text(text);
  json_dumpf(string, stream, JSON_ENCODE_ANY);
  json_decref(string);
}
