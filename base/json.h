/* JSON, on top of jansson: reading one of Heddle's formats, and writing whole or in pieces. */
#pragma once

#include <jansson.h>
#include <stdio.h>
#include <string.h>

#include "base/output.h"

/* A kind of file, which states its "format" and "version". */
typedef struct {
  const char *name;
  int version; /* the newest */
  size_t max_bytes;
  const char *title, *writer; /* for messages: "a profile", "heddle run --profile" */
} JsonFormat;

/* The file's root, for the caller to json_decref; or NULL. Refuses another format, and a newer
 * version. */
json_t *json_read_file(const char *path, const JsonFormat *format, Error *error);

/* The same check, for a root that was read some other way. */
bool json_check_format(const char *path, const json_t *root, const JsonFormat *format,
                       Error *error);

/* Writes it whole or not at all. `flags` are those of json_dumpf. */
bool json_write_file(const char *path, FileKind kind, const json_t *root, size_t flags,
                     Error *error);

/* The member at a path of keys, such as "total.cycles". What is missing gives NULL, or NAN. */
json_t *json_at(const json_t *object, const char *path);
double json_number_at(const json_t *object, const char *path);
const char *json_text_at(const json_t *object, const char *path);

/* A new string, from any text: if that is not UTF-8, its bytes above 127 become '?'. */
json_t *json_text(const char *text);

/* Writes such a string, for a file that is too large to build in memory. */
void json_put_string(FILE *stream, const char *text);
