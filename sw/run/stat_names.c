#include "sw/run/stat_names.h"

#include <string.h>

#include "base/alloc.h"

void stat_names_add(StatNames *names, const Record *record) {
  if (record->kind == RECORD_STAT && record->stat < STAT_PLACES && !names->at[record->stat])
    names->at[record->stat] = xstrdup(record->text);
}

void stat_names_free(StatNames *names) {
  for (size_t place = 0; place < STAT_PLACES; place++) free(names->at[place]);
}

bool stat_names_sum(const StatNames *names, size_t place, const Counters *counters, uint64_t *sum) {
  const char *name = names->at[place];
  *sum = 0;
  for (size_t other = 0; name && other < STAT_PLACES; other++) {
    if (!names->at[other] || strcmp(names->at[other], name) != 0) continue;
    if (other < place) return false;
    *sum += counters->stats[other];
  }
  return name;
}
