#include "tb/cosim/verilator/covers.h"

#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "tb/cosim/verilator/links.h"

enum { SHOWN_COVERS = 20 }; /* past these, only those that were never hit are listed */

typedef struct {
  const Design *design;
  Cover *covers;
} Reader;

/* Verilator spells a path within a generate block as a C++ name. */
static char *plain_name(const char *path) {
  static const char *const spellings[][2] = {{"__DOT__", "."}, {"__BRA__", "["}, {"__KET__", "]"}};
  static const char unit[] = "harness.unit";
  const char *top = strstr(path, unit);
  if (top) path = top + strlen(unit) + (top[strlen(unit)] == '.');
  char *name = xstrdup(*path ? path : "cover");
  for (size_t i = 0; i < COUNT_OF(spellings); i++)
    for (char *at; (at = strstr(name, spellings[i][0]));) {
      const char *rest = at + strlen(spellings[i][0]);
      *at = *spellings[i][1];
      memmove(at + 1, rest, strlen(rest) + 1);
    }
  return name;
}

static void add(void *context, const RtlCover *found) {
  Reader *reader = context;
  if (found->is_code) return;
  Cover cover = {verilator_real_paths(reader->design, found->file), found->line,
                 plain_name(found->path), found->hits};
  for (Cover *old = reader->covers + arrlenu(reader->covers); old-- > reader->covers;) {
    if (old->line != cover.line || strcmp(old->file, cover.file) != 0) break;
    if (strcmp(old->name, cover.name) != 0) continue;
    old->hits += cover.hits; /* the same, in an instance of another name */
    free(cover.file);
    free(cover.name);
    return;
  }
  arrput(reader->covers, cover);
}

Cover *covers_read(const Shim *variant, const Design *design) {
  Reader reader = {design, NULL};
  variant->visit_covers(add, &reader);
  return reader.covers;
}

Cover *covers_find(Cover *covers, const Cover *wanted, size_t likely) {
  for (size_t i = 0; i < arrlenu(covers); i++) {
    Cover *cover = &covers[(likely + i) % arrlenu(covers)];
    if (cover->line == wanted->line && !strcmp(cover->name, wanted->name) &&
        !strcmp(cover->file, wanted->file))
      return cover;
  }
  return NULL;
}

void covers_add(Cover **covers, const Cover *cover) {
  Cover *same = covers_find(*covers, cover, 0);
  if (same)
    same->hits += cover->hits;
  else
    arrput(*covers,
           ((Cover){xstrdup(cover->file), cover->line, xstrdup(cover->name), cover->hits}));
}

void covers_free(Cover *covers) {
  for (size_t i = 0; i < arrlenu(covers); i++) {
    free(covers[i].file);
    free(covers[i].name);
  }
  arrfree(covers);
}

void covers_print(const Cover *covers, FILE *stream) {
  size_t count = arrlenu(covers), hit = 0;
  for (size_t i = 0; i < count; i++) hit += covers[i].hits > 0;
  if (count) fprintf(stream, "  %-13s %zu of %zu were hit\n", "covers", hit, count);
  for (const Cover *cover = covers; cover < covers + count; cover++)
    if (count <= SHOWN_COVERS || !cover->hits)
      fprintf(stream, "  %13" PRIu64 " %s (%s:%u)\n", cover->hits, cover->name,
              basename(cover->file), cover->line);
}
