#include "sw/run/launch_list.h"

#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "base/json.h"
#include "sw/run/digits.h"

/* Entries in a row from one process, by their place in the spool. */
typedef struct Stretch {
  Birth process;
  uint64_t start, end;
} Stretch;

typedef struct Sum {
  /* A letter for whether they were timed, estimated and finished, and the kernel's name. */
  char *key;
  uint64_t launches;
  Counters counters;
  KernelRecord largest;
} Sum;

static void put_member(FILE *stream, const char *before, const char *key, uint64_t value) {
  put_bytes(stream, before);
  fputs_unlocked(key, stream);
  put_bytes(stream, "\": ");
  put_digits(stream, value);
}

void passage_write(FILE *stream, const Passage *passage) {
  fprintf(stream, "\"stream\": %u, \"priority\": %d", passage->stream, passage->priority);
  put_member(stream, ", \"", "queued", passage->queued);
  put_member(stream, ", \"", "ready", passage->ready);
  put_member(stream, ", \"", "wait", passage->start - passage->ready);
  put_member(stream, ", \"", "start", passage->start);
  put_member(stream, ", \"", "end", passage->end);
}

void counters_write(FILE *stream, const Counters *counters, const StatNames *own) {
  for (size_t i = 0; i < COUNTER_COUNT; i++)
    put_member(stream, i ? ", \"" : "\"", counter_names[i], counter_value(counters, i));
  uint64_t sum;
  for (size_t i = 0; i < STAT_PLACES; i++) {
    if (!stat_names_sum(own, i, counters, &sum)) continue;
    fputs(", ", stream);
    json_put_string(stream, own->at[i]);
    fprintf(stream, ": %" PRIu64, sum);
  }
}

static void begin_entry(FILE *stream, const char *name, const KernelRecord *kernel) {
  fputs("\n  {\"name\": ", stream);
  json_put_string(stream, name);
  fprintf(stream,
          ", \"grid\": [%u, %u, %u], \"block\": [%u, %u, %u], \"registers\": %u, "
          "\"shared_bytes\": %u, \"blocks_per_sm\": %u, \"timed\": %s, \"finished\": %s, ",
          kernel->grid.x, kernel->grid.y, kernel->grid.z, kernel->block.x, kernel->block.y,
          kernel->block.z, kernel->registers, kernel->shared_bytes, kernel->blocks_per_sm,
          kernel->is_timed ? "true" : "false", kernel->is_finished ? "true" : "false");
  if (kernel->is_estimated) fputs_unlocked("\"estimated\": true, ", stream);
}

bool launch_list_open(LaunchList *list, const char *path, uint64_t limit, Error *error) {
  *list = (LaunchList){.limit = limit};
  return spool_open(&list->entries, path, error);
}

/* A tie goes by the digest, which does not depend on the order in which programs ran. */
static bool is_larger(const KernelRecord *a, const KernelRecord *b) {
  uint64_t x = a->counters.warp_instructions, y = b->counters.warp_instructions;
  return x != y ? x > y : a->digest > b->digest;
}

static void add_to_sum(Sum **sums, const char *name, const KernelRecord *kernel) {
  char *key = xasprintf(
      "%c%s", 'a' + 4 * !kernel->is_finished + 2 * !kernel->is_timed + kernel->is_estimated, name);
  if (!*sums) sh_new_strdup(*sums);
  if (shgeti(*sums, key) < 0) shputs(*sums, ((Sum){key, .largest = *kernel}));
  Sum *sum = shgetp(*sums, key);
  sum->launches++;
  counters_add(&sum->counters, &kernel->counters);
  if (is_larger(kernel, &sum->largest)) sum->largest = *kernel;
  free(key);
}

void launch_list_add(LaunchList *list, const char *name, const KernelRecord *record) {
  KernelRecord own = *record, *kernel = &own;
  own.counters.cycles = record->cycles;
  own.counters.launch_cycles = record->launch_cycles;
  if (list->limit != UINT64_MAX) add_to_sum(&list->all, name, kernel);
  if (list->count++ >= list->limit) {
    add_to_sum(&list->later, name, kernel);
    return;
  }
  FILE *stream = list->entries.stream;
  if (!list->stretches || birth_compare(arrlast(list->stretches).process, kernel->process) != 0)
    arrput(list->stretches, ((Stretch){kernel->process, .start = spool_size(&list->entries)}));
  else
    fputc(',', stream);
  begin_entry(stream, name, kernel);
  passage_write(stream, &kernel->passage);
  put_member(stream, ", \"", "launch", kernel->index);
  if (kernel->alone_cycles) put_member(stream, ", \"", "alone_cycles", kernel->alone_cycles);
  if (kernel->alone_cycles == kernel->cycles && kernel->cycles)
    fputs_unlocked(", \"slowdown\": 1.0", stream);
  else if (kernel->alone_cycles)
    fprintf(stream, ", \"slowdown\": %.4f", (double)kernel->cycles / (double)kernel->alone_cycles);
  if (kernel->parent) put_member(stream, ", \"", "parent", kernel->parent);
  fputs_unlocked(", ", stream);
  counters_write(stream, &kernel->counters, &list->stat_names);
  fputc('}', stream);
}

static int older_first(const void *a, const void *b) {
  const Stretch *x = a, *y = b;
  int order = birth_compare(x->process, y->process);
  return order ? order : (x->start > y->start) - (x->start < y->start);
}

static void write_entries(LaunchList *list, bool is_concurrent, FILE *stream) {
  Stretch *stretches = list->stretches;
  size_t count = arrlenu(stretches);
  for (size_t i = 0; i < count; i++)
    stretches[i].end = i + 1 < count ? stretches[i + 1].start : spool_size(&list->entries);
  if (count && is_concurrent) qsort(stretches, count, sizeof *stretches, older_first);
  for (size_t i = 0; i < count; i++) {
    if (i) fputc(',', stream);
    spool_move(&list->entries, stretches[i].start, stretches[i].end, stream);
  }
}

static int by_key(const void *a, const void *b) {
  return strcmp(((const Sum *)a)->key, ((const Sum *)b)->key);
}

static void write_sums(const LaunchList *list, Sum *sums, bool are_first, FILE *stream) {
  if (sums) qsort(sums, shlenu(sums), sizeof *sums, by_key);
  for (size_t i = 0; i < shlenu(sums); i++) {
    const Sum *sum = &sums[i];
    if (i || !are_first) fputc(',', stream);
    begin_entry(stream, sum->key + 1, &sum->largest);
    fprintf(stream, "\"launches\": %" PRIu64 ", \"largest_warp_instructions\": %" PRIu64 ", ",
            sum->launches, sum->largest.counters.warp_instructions);
    counters_write(stream, &sum->counters, &list->stat_names);
    fputc('}', stream);
  }
}

void launch_list_write(LaunchList *list, bool is_concurrent, FILE *stream) {
  if (is_concurrent && list->all) {
    write_sums(list, list->all, true, stream);
    return;
  }
  write_entries(list, is_concurrent, stream);
  write_sums(list, list->later, !list->stretches, stream);
}

void launch_list_free(LaunchList *list) {
  stat_names_free(&list->stat_names);
  spool_close(&list->entries);
  arrfree(list->stretches);
  shfree(list->later);
  shfree(list->all);
}
