#include "sw/sweep/compare.h"

#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "base/json.h"
#include "sw/sweep/results.h"

enum { SHOWN_BYTES = 72, SHOWN_BEFORE = 48 }; /* of a line; and of those, before the difference */

/* Part of a line, in quotes, with '?' for what is not plain ASCII. */
static char *quote(FILE *stream, long offset, bool is_cut) {
  char text[SHOWN_BYTES + 1];
  size_t length = 0;
  int c = fseek(stream, offset, SEEK_SET) == 0 ? getc(stream) : EOF;
  if (c == EOF) return xstrdup("missing");
  for (; c != EOF && c != '\n' && length < SHOWN_BYTES; c = getc(stream))
    text[length++] = (char)(c == '\t' ? ' ' : c >= ' ' && c <= '~' ? c : '?');
  return xasprintf("\"%s%.*s%s\"", is_cut ? "..." : "", (int)length, text,
                   c == EOF || c == '\n' ? "" : "...");
}

static char *first_difference(FILE *ours, FILE *theirs, const char *other) {
  long line = 1, line_start = 0, offset = 0;
  for (int c; (c = getc_unlocked(ours)) == getc_unlocked(theirs); offset++) {
    if (c == EOF) return NULL;
    if (c == '\n') line++, line_start = offset + 1;
  }
  long start = MAX(line_start, offset - SHOWN_BEFORE);
  char *our = quote(ours, start, start > line_start);
  char *their = quote(theirs, start, start > line_start);
  char *words = xasprintf("line %ld is %s, but %s with %s", line, our, their, other);
  free(our);
  free(their);
  return words;
}

char *compare_output(const char *path, const char *other_path, const char *other) {
  FILE *ours = fopen(path, "re"), *theirs = fopen(other_path, "re");
  char *words = ours && theirs ? first_difference(ours, theirs, other) : NULL;
  if (ours) fclose(ours);
  if (theirs) fclose(theirs);
  return words;
}

static bool is_known_output(const Input *file) {
  return file->kind == INPUT_WRITTEN && file->contents != file->stamp;
}

char *compare_files(const Inputs *used, const Inputs *other_used, const char *other) {
  struct {
    char *key;
    uint64_t value;
  } *theirs = NULL;
  for (const Input *each = other_used->list; each < other_used->list + arrlen(other_used->list);
       each++)
    if (is_known_output(each)) shput(theirs, each->path, each->contents);
  char *words = NULL;
  for (const Input *each = used->list; !words && each < used->list + arrlen(used->list); each++)
    if (is_known_output(each) && shgeti(theirs, each->path) >= 0 &&
        shget(theirs, each->path) != each->contents)
      words = xasprintf("its file %s is not as with %s", basename(each->path), other);
  shfree(theirs);
  return words;
}

static json_int_t integer_in(const json_t *stats, const char *key) {
  return json_integer_value(json_object_get(stats, key));
}

static const char *timed_launches(const json_t *stats) {
  const char *range = json_text_at(stats, "config.kernels");
  return range ? range : "all";
}

char *compare_launches(const json_t *stats, const json_t *other_stats, const char *other) {
  if (strcmp(timed_launches(stats), timed_launches(other_stats)) != 0)
    return xasprintf(TIMED_OTHERS "%s, but %s with %s", timed_launches(stats),
                     timed_launches(other_stats), other);
  json_int_t ours = integer_in(stats, "launches"), theirs = integer_in(other_stats, "launches");
  if (ours != theirs)
    return xasprintf("%lld launch%s, but %lld with %s", ours, ours == 1 ? "" : "es", theirs, other);
  if (!json_equal(json_object_get(stats, "launch_digest"),
                  json_object_get(other_stats, "launch_digest")))
    return xasprintf("other kernels or sizes than with %s", other);
  ours = integer_in(stats, "failed_calls"), theirs = integer_in(other_stats, "failed_calls");
  if (ours != theirs)
    return xasprintf("%lld of its CUDA calls failed, but %lld with %s", ours, theirs, other);
  return NULL;
}
