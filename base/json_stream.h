/* Reading a JSON file with one list that may be too long for memory, such as a run's launches. */
#pragma once

#include "base/json.h"

typedef struct {
  const char *key; /* of the list, in the root */
  /* Gets each element in turn, and increfs what it keeps. With NULL they are passed over. */
  void (*visit)(void *context, json_t *element);
  void *context;
} JsonList;

/* As json_read_file, but the list is left empty, and only the rest of the file counts toward the
 * format's max_bytes. Elements may be visited before the file is found to be bad. */
json_t *json_stream_file(const char *path, const JsonFormat *format, const JsonList *list,
                         Error *error);
