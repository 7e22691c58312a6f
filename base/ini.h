/* INI files, read by inih. A BOM, CRLF, blank lines, indentation and no-break spaces change
 * nothing. A comment starts with ';' or '#', at the start of a line or after a space, outside
 * quotes. A key may hold '=' and ':' if the '=' after it has a space on each side. */
#pragma once
#include <stddef.h>

#include "base/error.h"

enum { INI_FILE_LIMIT = 1 << 20, INI_LINE_LIMIT = 1 << 14 }; /* bytes */

typedef struct {
  const char *section, *key, *value; /* as written, trimmed; section is "" before the first */
  int line;
} IniEntry;

/* Called for each entry in order. If it fails, "FILE:LINE: " is put in front of its message. */
typedef bool IniVisitor(void *context, const IniEntry *entry, Error *error);

bool ini_read_file(const char *path, IniVisitor *visit, void *context, Error *error);

/* The same for `size` bytes in memory; `name` stands for the file in messages. */
bool ini_read_text(const char *name, const char *text, size_t size, IniVisitor *visit,
                   void *context, Error *error);

/* Whether the character of `text` at `at` opens a quotation, which an apostrophe as in Bob's does
 * not. If so, `closing` is the quote that ends it, or NULL. */
bool ini_opens_quote(const char *text, const char *at, const char **closing);
