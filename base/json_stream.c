#include "base/json_stream.h"

#include <yajl/yajl_parse.h>

#include "base/alloc.h"
#include "base/file.h"

enum { CHUNK_BYTES = 1 << 16, MAX_DEPTH = 64, LIST_DEPTH = 2 };

typedef struct {
  const JsonList *list;
  json_t *root;
  json_t *open[MAX_DEPTH]; /* the containers being filled; NULL for those passed over */
  size_t depth;
  char *key; /* an stb_ds array: the latest, with its NUL */
  bool is_in_list;
  size_t held_bytes; /* of text whose values are in memory, to within a chunk */
  size_t kept_bytes; /* the part of that which came before the list */
} Reader;

static bool is_passing_over(const Reader *reader) {
  return reader->is_in_list && !reader->list->visit;
}

static bool is_at_element(const Reader *reader) {
  return reader->is_in_list && reader->depth == LIST_DEPTH;
}

static void end_element(Reader *reader, json_t *element) {
  if (!is_passing_over(reader)) reader->list->visit(reader->list->context, element);
  json_decref(element);
  reader->held_bytes = reader->kept_bytes;
}

/* Takes over the value. */
static int add(Reader *reader, json_t *value) {
  json_t *parent = reader->depth ? reader->open[reader->depth - 1] : NULL;
  if (!reader->depth)
    reader->root = value;
  else if (is_at_element(reader))
    end_element(reader, value);
  else if (json_is_object(parent))
    json_object_set_new_nocheck(parent, reader->key, value);
  else
    json_array_append_new(parent, value);
  return true;
}

static int take_null(void *reader) { return add(reader, json_null()); }
static int take_boolean(void *reader, int value) { return add(reader, json_boolean(value)); }
static int take_real(void *reader, double value) { return add(reader, json_real(value)); }

static int take_integer(void *reader, long long value) {
  return add(reader, is_passing_over(reader) ? NULL : json_integer(value));
}

static int take_string(void *reader, const unsigned char *text, size_t length) {
  return add(reader, json_stringn((const char *)text, length));
}

static int take_key(void *context, const unsigned char *text, size_t length) {
  Reader *reader = context;
  arrsetlen(reader->key, length + 1);
  memcpy(reader->key, text, length);
  reader->key[length] = '\0';
  return true;
}

static int begin(Reader *reader, json_t *(*create)(void)) {
  if (reader->depth == MAX_DEPTH) return false;
  json_t *container = is_passing_over(reader) ? NULL : create();
  if (!is_at_element(reader)) add(reader, container);
  if (reader->depth == 1 && json_is_object(reader->root) && json_is_array(container) &&
      strcmp(reader->key, reader->list->key) == 0) {
    reader->is_in_list = true;
    reader->kept_bytes = reader->held_bytes;
  }
  reader->open[reader->depth++] = container;
  return true;
}

static int begin_object(void *reader) { return begin(reader, json_object); }
static int begin_array(void *reader) { return begin(reader, json_array); }

static int end(void *context) {
  Reader *reader = context;
  json_t *container = reader->open[--reader->depth];
  if (is_at_element(reader)) end_element(reader, container);
  if (reader->depth < LIST_DEPTH) reader->is_in_list = false;
  return true;
}

static const yajl_callbacks callbacks = {take_null, take_boolean, take_integer, take_real,
                                         NULL,      take_string,  begin_object, take_key,
                                         end,       begin_array,  end};

typedef struct {
  size_t line, column;
} Place;

static void advance(Place *place, const char *text, size_t size) {
  for (const char *newline; (newline = memchr(text, '\n', size)); text = newline + 1) {
    size -= (size_t)(newline + 1 - text);
    *place = (Place){place->line + 1, 0};
  }
  place->column += size;
}

static bool explain(yajl_handle parser, yajl_status status, const char *path, Place place,
                    Error *error) {
  if (status == yajl_status_client_canceled)
    return fail(error, "%s:%zu:%zu: nested deeper than the limit of %d", path, place.line,
                place.column, MAX_DEPTH);
  char *cause = (char *)yajl_get_error(parser, false, NULL, 0);
  fail(error, "%s:%zu:%zu: not JSON in UTF-8: %.*s", path, place.line, place.column,
       (int)strcspn(cause, "\n"), cause);
  yajl_free_error(parser, (unsigned char *)cause);
  return false;
}

static bool parse(yajl_handle parser, Reader *reader, FILE *stream, const char *path, size_t limit,
                  Error *error) {
  char chunk[CHUNK_BYTES] = "";
  for (Place place = {1, 0}; true;) {
    size_t size = fread(chunk, 1, sizeof chunk, stream);
    if (ferror(stream)) return fail_on(error, "read", path);
    const char *text = size >= 3 && place.line + place.column == 1 ? skip_bom(chunk) : chunk;
    size_t length = size - (size_t)(text - chunk);
    yajl_status status = size ? yajl_parse(parser, (const unsigned char *)text, length)
                              : yajl_complete_parse(parser);
    advance(&place, text, MIN(length, yajl_get_bytes_consumed(parser)));
    if (status != yajl_status_ok) return explain(parser, status, path, place, error);
    if (!size) return true;
    if ((reader->held_bytes += size) > limit)
      return fail(error, "%s is too large: the limit is %zu bytes, besides its %s", path, limit,
                  reader->list->key);
  }
}

json_t *json_stream_file(const char *path, const JsonFormat *format, const JsonList *list,
                         Error *error) {
  FILE *stream = fopen(path, "rbe");
  if (!stream) return fail_on(error, "read", path), NULL;
  Reader reader = {.list = list};
  yajl_handle parser = yajl_alloc(&callbacks, NULL, &reader);
  bool ok = parse(parser, &reader, stream, path, format->max_bytes, error) &&
            json_check_format(path, reader.root, format, error);
  if (reader.is_in_list && reader.depth > LIST_DEPTH) json_decref(reader.open[LIST_DEPTH]);
  yajl_free(parser);
  arrfree(reader.key);
  fclose(stream);
  if (ok) return reader.root;
  json_decref(reader.root);
  return NULL;
}
