#include "base/output.h"

#include <fcntl.h>
#include <locale.h>
#include <regex.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/links.h"
#include "base/paths.h"
#include "base/temporary.h"

enum { START_BYTES = 4096 };

static const struct {
  const char *title, *start;
} kinds[] = {
#define FILE_KIND(id, title, start) [FILE_##id] = {title, start},
#include "base/file_kinds.def"
};

bool output_is_stream(const char *path) {
  struct stat status;
  return strncmp(path, "/dev/std", 8) == 0 || strncmp(path, "/dev/fd/", 8) == 0 ||
         (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static bool bytes_match(const char *text, const char *pattern) {
  locale_t bytes = newlocale(LC_ALL_MASK, "C", NULL), before = uselocale(bytes);
  regex_t compiled;
  if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0) abort();
  bool matches = regexec(&compiled, text, 0, NULL, 0) == 0;
  regfree(&compiled);
  uselocale(before);
  freelocale(bytes);
  return matches;
}

bool output_may_replace(const char *path, FileKind kind) {
  if (kind == FILE_UNGUARDED || output_is_stream(path) || !file_exists(path)) return true;
  FILE *stream = fopen(path, "rbe");
  if (!stream) return false;
  char start[START_BYTES + 1];
  size_t size = fread(start, 1, START_BYTES, stream);
  bool is_read = !ferror(stream);
  fclose(stream);
  for (size_t i = 0; i < size; i++)
    if (!start[i]) start[i] = '.';
  start[size] = '\0';
  return is_read && (size == 0 || bytes_match(skip_bom(start), kinds[kind].start));
}

static bool check_kind(const char *path, FileKind kind, Error *error) {
  return output_may_replace(path, kind) ||
         fail(error, "will not replace %s, which is not %s; choose another name, or remove it",
              path, kinds[kind].title);
}

/* The absolute path at the end of any links, so that a link stays a link. The caller frees it. */
static char *resolve(const char *path) {
  char *absolute = absolute_path(path);
  if (*absolute != '/') return absolute; /* the working folder has gone */
  char *real = path_without_links(absolute);
  free(absolute);
  return real;
}

/* A file keeps its permissions when it is replaced, and one that is read-only is not replaced. */
static FILE *open_successor(const char *temporary, const char *path) {
  struct stat old;
  bool exists = stat(path, &old) == 0;
  if (exists && access(path, W_OK) != 0) return NULL;
  FILE *stream = fopen(temporary, "we");
  if (stream && exists) fchmod(fileno(stream), old.st_mode & ACCESSPERMS);
  return stream;
}

bool output_open(Output *output, const char *path, FileKind kind, Error *error) {
  *output = (Output){.kind = kind};
  if (is_folder(path)) return fail(error, "cannot write %s: it is a folder", path);
  if (!check_kind(path, kind, error)) return false;
  if (output_is_stream(path)) {
    output->path = xstrdup(path);
    output->stream = fopen(path, "ae");
  } else {
    output->path = resolve(path);
    output->temporary = xasprintf("%s.%d.tmp", output->path, (int)gettid());
    temporary_note(output->temporary);
    output->stream = kind == FILE_UNGUARDED ? fopen(output->temporary, "we")
                                            : open_successor(output->temporary, output->path);
  }
  if (output->stream) return true;
  fail_on(error, "write", path);
  output_discard(output);
  return false;
}

static bool put_in_place(const Output *output, Error *error) {
  if (output_may_replace(output->path, output->kind))
    return rename(output->temporary, output->path) == 0 || fail_on(error, "write", output->path);
  char *aside = xasprintf("%s.%d", output->path, (int)gettid());
  check_kind(output->path, output->kind, error);
  if (renameat2(AT_FDCWD, output->temporary, AT_FDCWD, aside, RENAME_NOREPLACE) == 0)
    error_append(error, "\n  It appeared during the run. The output is in %s.", aside);
  free(aside);
  return false;
}

bool output_commit(Output *output, Error *error) {
  bool written = !ferror(output->stream);
  written &= fclose(output->stream) == 0;
  output->stream = NULL;
  if (!written)
    fail_on(error, "write", output->path);
  else if (output->temporary)
    written = put_in_place(output, error);
  output_discard(output);
  return written;
}

void output_discard(Output *output) {
  if (output->stream) fclose(output->stream);
  if (output->temporary) unlink(output->temporary);
  temporary_forget(output->temporary);
  free(output->temporary);
  free(output->path);
  *output = (Output){0};
}

bool output_write(const char *path, FileKind kind, const void *bytes, size_t size, Error *error) {
  Output output;
  if (!output_open(&output, path, kind, error)) return false;
  fwrite(bytes, 1, size, output.stream);
  return output_commit(&output, error);
}

bool output_check(const char *path, FileKind kind, Error *error) {
  if (output_is_stream(path)) return access(path, W_OK) == 0 || fail_on(error, "write", path);
  Output output;
  if (!output_open(&output, path, kind, error)) return false;
  output_discard(&output);
  return true;
}

bool same_file(const char *a, const char *b) {
  struct stat first, second;
  if (stat(a, &first) == 0 && stat(b, &second) == 0)
    return first.st_dev == second.st_dev && first.st_ino == second.st_ino;
  char *one = resolve(a), *other = resolve(b);
  bool same = strcmp(one, other) == 0;
  free(one);
  free(other);
  return same;
}

bool outputs_check(const OutputRequest *requests, size_t count, Error *error) {
  for (const OutputRequest *request = requests; request < requests + count; request++) {
    if (!request->path) continue;
    for (const OutputRequest *earlier = requests; earlier < request; earlier++)
      if (earlier->path && !output_is_stream(earlier->path) &&
          same_file(earlier->path, request->path))
        return fail(error, "%s and %s both name %s", earlier->option, request->option,
                    request->path);
    if (!output_check(request->path, request->kind, error))
      return fail(error, "%s: %s", request->option, error->message);
  }
  return true;
}
