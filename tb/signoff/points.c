#include "tb/signoff/points.h"

#include <stdint.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"

enum { FILE_LIMIT = 256 << 20 };

/* A point is a line C '\1KEY\2VALUE\1KEY\2VALUE...' COUNT. */
typedef struct {
  const char *file, *line, *page, *comment, *scope;
  uint64_t count;
} Record;

static Record parse_record(char *text) {
  Record record = {"", "", "", "", "", 0};
  char *end = strrchr(text, '\'');
  record.count = strtoull(end + 1, NULL, 10);
  *end = 0;
  for (char *value; (value = strsep(&text, "\1"));) {
    const char *key = strsep(&value, "\2");
    if (!strcmp(key, "f")) record.file = basename(value);
    if (!strcmp(key, "l")) record.line = value;
    if (!strcmp(key, "page")) record.page = value;
    if (!strcmp(key, "o")) record.comment = value;
    if (!strcmp(key, "h")) record.scope = value;
  }
  return record;
}

static void merge(Point **points, char *name, bool covered) {
  if (!*points) sh_new_strdup(*points);
  covered |= shget(*points, name);
  shput(*points, name, covered);
  free(name);
}

static void merge_record(Points *points, const Record *record) {
  static const char top[] = "unit.harness.unit";
  if (!has_prefix(record->scope, top)) return;
  const char *scope = record->scope + strlen(top);
  /* Newer Verilators also count the arms of ?:, and a bit's rises and falls apart. Every bit starts
   * at zero, so one that fell has done both. */
  if (has_prefix(record->comment, "cond_") || has_suffix(record->comment, ":0->1")) return;
  bool is_fall = has_suffix(record->comment, ":1->0");
  int length = (int)(strlen(record->comment) - (is_fall ? strlen(":1->0") : 0));
  if (!has_prefix(record->page, "v_toggle"))
    merge(&points->lines, xasprintf("%s:%s %s", record->file, record->line, record->comment),
          record->count > 0);
  else
    merge(&points->toggles,
          xasprintf("%s%s%.*s", scope + !!*scope, *scope ? "." : "", length, record->comment),
          record->count > (is_fall ? 0 : 1));
}

bool points_merge_file(Points *points, const char *path, Error *error) {
  char *text = file_read(path, FILE_LIMIT, NULL, error);
  if (!text) return false;
  for (char *rest, *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
    if (!has_prefix(line, "C '")) continue;
    Record record = parse_record(line);
    merge_record(points, &record);
  }
  free(text);
  return true;
}

void points_free(Points *points) {
  shfree(points->lines);
  shfree(points->toggles);
}
