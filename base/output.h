/* Files that a command writes. Each appears whole or not at all, and none replaces a file of
 * another kind: so a slip on the command line cannot destroy a source, an input or another result.
 * Messages name the path and the cause. */
#pragma once
#include <stdio.h>

#include "base/error.h"

typedef enum {
  FILE_UNGUARDED, /* in a folder of Heddle's own, or checked by the caller: it replaces any file */
#define FILE_KIND(id, title, start) FILE_##id,
#include "base/file_kinds.def"
} FileKind;

/* Whether an output of this kind may take the path: nothing is there, or an empty file, or one of
 * the same kind. */
bool output_may_replace(const char *path, FileKind kind);

/* Whether the path is no regular file, such as /dev/stdout or a pipe. */
bool output_is_stream(const char *path);

/* A file being written under a temporary name beside `path`, which Ctrl-C removes. A stream is
 * written directly. */
typedef struct {
  FILE *stream;
  char *path, *temporary;
  FileKind kind;
} Output;

bool output_open(Output *output, const char *path, FileKind kind, Error *error);

/* Each ends the Output. Commit checks every write, then renames; on failure it discards. If a file
 * of another kind has taken the path meanwhile, both are kept, and the error says where. */
bool output_commit(Output *output, Error *error);
void output_discard(Output *output);

bool output_write(const char *path, FileKind kind, const void *bytes, size_t size, Error *error);

/* For a file in a folder of Heddle's own. */
static inline bool file_write(const char *path, const void *bytes, size_t size, Error *error) {
  return output_write(path, FILE_UNGUARDED, bytes, size, error);
}

/* Fails now if the output could not be written later. Leaves nothing behind. */
bool output_check(const char *path, FileKind kind, Error *error);

typedef struct {
  const char *option; /* as in "--stats" */
  const char *path;   /* NULL if it was not asked for */
  FileKind kind;
} OutputRequest;

/* Checks each of a command's outputs, and that no two are one file. Call it before the work. */
bool outputs_check(const OutputRequest *requests, size_t count, Error *error);

/* Whether two paths name one file, through links too. The file need not exist yet. */
bool same_file(const char *a, const char *b);
