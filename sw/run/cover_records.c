#include "sw/run/cover_records.h"

#include <string.h>

#include "base/alloc.h"

void cover_records_send(Cover **sent, Cover *now,
                        void (*visit)(void *context, const Record *record), void *context) {
  for (size_t i = 0; i < arrlenu(now); i++) {
    const Cover *before = covers_find(*sent, &now[i], i);
    if (before && before->hits == now[i].hits) continue;
    char *text = xasprintf("%s\n%s", now[i].name, now[i].file);
    visit(context, &(Record){RECORD_COVER, text,
                             .cover = {now[i].line, now[i].hits - (before ? before->hits : 0)}});
    free(text);
  }
  covers_free(*sent);
  *sent = now;
}

void cover_records_add(Cover **covers, const Record *record) {
  if (record->kind != RECORD_COVER) return;
  char *text = xstrdup(record->text), *file = text, *name = strsep(&file, "\n");
  if (file) covers_add(covers, &(Cover){file, record->cover.line, name, record->cover.hits});
  free(text);
}
