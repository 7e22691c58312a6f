/* Files. Reads are bounded; base/output.h writes. Messages name the path and cause. */
#pragma once
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"

/* Fails with "cannot ACTION PATH" and the cause in errno. */
bool fail_on(Error *error, const char *action, const char *path);

/* The file's bytes and then a NUL; the caller frees them. A file above `limit` bytes is refused
 * without being read. `size` may be NULL. */
char *file_read(const char *path, size_t limit, size_t *size, Error *error);

/* Fails if the disk that holds `path` is full. For after writers that do not report it. */
bool file_check_room(const char *path, Error *error);

bool file_exists(const char *path);
bool is_folder(const char *path);
bool make_folders(const char *path, Error *error); /* like mkdir -p */
void remove_tree(const char *path);                /* like rm -rf */

/* A new folder under $TMPDIR, which Ctrl-C does not leave behind. */
char *make_scratch_folder(Error *error);
void remove_scratch_folder(char *path); /* and frees the path, which may be NULL */

/* The names in `folder` that end in `suffix`, sorted, without it. Free with strings_free. */
char **list_folder(const char *folder, const char *suffix);

bool has_prefix(const char *text, const char *prefix);
bool has_suffix(const char *text, const char *suffix);

/* Text after the byte order mark that some editors put first. */
static inline const char *skip_bom(const char *text) {
  return strncmp(text, "\xef\xbb\xbf", 3) ? text : text + 3;
}
