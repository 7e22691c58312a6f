#include "sw/cc/dialect.h"

#include <string.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"
#include "sw/cc/device_launches.h"

#define BLANKS " \t\r\n"
#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"

/* The length of three `chevron`s at `text` with any blanks between them, or 0. */
static size_t triple_length(const char *text, char chevron) {
  const char *at = text;
  for (int i = 0; i < 3; i++, at++) {
    if (i > 0) at += strspn(at, BLANKS);
    if (*at != chevron) return 0;
  }
  return (size_t)(at - text);
}

/* Moves the chevrons of a triple in front of its blanks. */
static void close_up(char *triple, size_t length) {
  char chevron = *triple, *to = triple + length;
  for (size_t i = length; i-- > 0;)
    if (triple[i] != chevron) *--to = triple[i];
  memset(triple, chevron, 3);
}

/* The triple that ends a launch's configuration, which the arguments follow. It is looked for up to
 * the end of the statement or string, which rules out `operator<< <T>`. */
static char *find_closing(char *text) {
  enum { CONFIGURATION_LIMIT = 1000 }; /* bytes */
  for (int i = 0; i < CONFIGURATION_LIMIT && !strchr(";\"{", *text); i++, text++) {
    size_t length = triple_length(text, '>');
    if (length && text[length + strspn(text + length, BLANKS)] == '(') return text;
  }
  return NULL;
}

/* Returns whether anything changed. */
static bool mend_chevrons(char *text) {
  bool changed = false;
  for (char *open = text; (open = strchr(open, '<')); open++) {
    size_t open_length = triple_length(open, '<');
    char *close = open_length ? find_closing(open) : NULL;
    if (!close) continue;
    size_t close_length = triple_length(close, '>');
    changed |= open_length > 3 || close_length > 3;
    close_up(open, open_length);
    close_up(close, close_length);
    open = close;
  }
  return changed;
}

/* clang takes alignas only before other specifiers, and C's _Alignas anywhere. host_defines.h has
 * a name for that of the same length. Returns whether anything changed. */
static bool mend_alignments(char *text) {
  static const char *const spaces[] = {"__shared__", "__device__", "__constant__", "__managed__"};
  bool changed = false;
  for (size_t i = 0; i < COUNT_OF(spaces); i++)
    for (char *at = text; (at = strstr(at, spaces[i]));) {
      at += strlen(spaces[i]);
      at += strspn(at, BLANKS);
      if (!has_prefix(at, "alignas") || !strchr("(" BLANKS, at[strlen("alignas")])) continue;
      for (const char *name = "_Align_"; *name;) *at++ = *name++;
      changed = true;
    }
  return changed;
}

/* The colon that ends the strings of the asm statement whose keyword is at `at`, or NULL. */
static const char *find_operands(const char *at) {
  at += strspn(at, LOWER_CASE "_" BLANKS);
  if (*at++ != '(') return NULL;
  while (*(at += strspn(at, BLANKS "\\")) == '"') {
    for (at++; *at && *at != '"'; at++) at += *at == '\\' && at[1];
    if (!*at++) return NULL;
  }
  return *at == ':' ? at : NULL;
}

/* nvcc takes %laneid in an asm with operands, where clang needs %%laneid. */
static const char *mend_percents(Build *build, const char *text) {
  char *mended = xmalloc(2 * strlen(text) + 1), *to = mended;
  arrput(build->strings, mended);
  for (const char *at = text, *end = NULL; (*to++ = *at); at++) {
    if (!end || at > end) end = *at == 'a' && has_prefix(at, "asm") ? find_operands(at) : NULL;
    if (!end || *at != '%') continue;
    if (at[1] == '%')
      *to++ = *++at;
    else if (strspn(at + 1, LOWER_CASE) > 1)
      *to++ = '%';
  }
  return mended;
}

/* Adds to `files` those that `text` includes from beside `path`, unless they are there. */
static void add_included(Build *build, const char *path, const char *text, char ***files) {
  int folder = (int)(strrchr(path, '/') - path);
  for (const char *at = text; (at = strstr(at, "include")); at++) {
    const char *name = at + strlen("include");
    name += strspn(name, " \t");
    if (*name++ != '"') continue;
    char *file = realpath(
        build_format(build, "%.*s/%.*s", folder, path, (int)strcspn(name, "\"\n"), name), NULL);
    struct stat status;
    bool wanted = file && stat(file, &status) == 0 && S_ISREG(status.st_mode);
    for (size_t i = 0; wanted && i < arrlenu(*files); i++) wanted = strcmp((*files)[i], file) != 0;
    if (wanted) arrput(*files, xstrdup(file));
    free(file);
  }
}

static bool mend_file(Build *build, Process *clang, const char *path, char ***files) {
  char *text = build_read(build, path, NULL);
  if (!text) return false;
  add_included(build, path, text, files);
  bool has_changed = mend_chevrons(text);
  has_changed |= mend_alignments(text);
  const char *mended = mend_percents(build, text);
  char *rewritten = device_launches_rewrite(mended, build->request->relocatable);
  if (rewritten) arrput(build->strings, rewritten);
  if (rewritten) mended = rewritten;
  if (!has_changed && !strcmp(mended, text)) return true;
  const char *copy = build_temporary(build, ".cu");
  process_add(clang, "-Xclang", "-remap-file", "-Xclang", build_format(build, "%s;%s", path, copy));
  return file_write(copy, mended, strlen(mended), build->error);
}

bool dialect_mend(Build *build, Process *clang, const char *source) {
  char **files = NULL, *first = realpath(source, NULL);
  if (first) arrput(files, first);
  bool ok = true;
  for (size_t i = 0; ok && i < arrlenu(files); i++) ok = mend_file(build, clang, files[i], &files);
  strings_free(files);
  return ok;
}
