#include "tools/tables/page.h"

#include <fnmatch.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"
#include "tools/tables/tables.h"

#define OPENING "<!-- "
#define CLOSING " -->\n"
#define END "\n<!-- end -->"

enum { MAX_PAGE_BYTES = 1 << 22 };

/* The mark of a line, if it has one that matches. The caller frees it. */
static char *mark_of(const char *line, size_t length, const char *pattern) {
  size_t frame = strlen(OPENING CLOSING);
  if (length <= frame || !has_prefix(line, OPENING) ||
      strncmp(line + length - strlen(CLOSING), CLOSING, strlen(CLOSING)) != 0)
    return NULL;
  char *mark = xstrndup(line + strlen(OPENING), length - frame);
  if (fnmatch(pattern, mark, 0) == 0) return mark;
  free(mark);
  return NULL;
}

static int copy_page(const char *at, const char *pattern, PartWriter *writer, const char *context,
                     FILE *out, Error *error) {
  int parts = 0;
  while (*at && !error->message) {
    size_t length = strcspn(at, "\n");
    length += at[length] == '\n';
    char *mark = mark_of(at, length, pattern);
    fwrite(at, 1, length, out);
    at += length;
    if (!mark) continue;

    const char *next = strstr(at - 1, "\n" OPENING);
    if (next && has_prefix(next, END)) {
      char *old = xstrndup(at, (size_t)(next + 1 - at));
      if (!writer(context, mark, old, out, error)) fail(error, "%s: %s", mark, error->message);
      free(old);
      at = next + 1;
      parts++;
    } else {
      fail(error, "<!-- %s --> has no end", mark);
    }
    free(mark);
  }
  return parts;
}

int page_rewrite(const char *path, const char *pattern, PartWriter *writer, const char *context,
                 Error *error) {
  char *page = file_read(path, MAX_PAGE_BYTES, NULL, error), *text = NULL;
  if (!page) return -1;
  size_t size = 0;
  FILE *out = open_memstream(&text, &size);
  int parts = copy_page(page, pattern, writer, context, out, error);
  fclose(out);
  if (error->message)
    fail(error, "%s: %s", path, error->message);
  else if (strcmp(page, text) != 0)
    file_write(path, text, size, error);
  free(page);
  free(text);
  return error->message ? -1 : parts;
}

/* A command that fails before a pipe leaves no text, and the old text is then kept. */
static bool write_text(const char *text, const char *mark, const char *old, FILE *out,
                       Error *error) {
  (void)mark, (void)old;
  size_t length = strlen(text);
  while (length && text[length - 1] == '\n') length--;
  if (!length) return fail(error, "there is no text for it");
  fprintf(out, "%.*s\n", (int)length, text);
  return true;
}

bool fill_command(char **operands, Error *error) {
  const char *path = operands[0], *name = operands[1];
  char *text = NULL;
  size_t room = 0;
  bool has_text = getdelim(&text, &room, '\0', stdin) > 0;
  int parts = page_rewrite(path, name, write_text, has_text ? text : "", error);
  free(text);
  return parts ? parts > 0 : fail(error, "%s has no <!-- %s -->", path, name);
}
