/* The stats' list "kernels": an entry for each launch up to a limit, and then a sum for each
 * kernel. The entries go to disk as they come. */
#pragma once

#include "sw/run/journal.h"
#include "sw/run/spool.h"
#include "sw/run/stat_names.h"

typedef struct {
  Spool entries;
  StatNames stat_names; /* the caller adds them, before any launch */

  /* Private. */
  uint64_t limit, count;
  struct Stretch *stretches; /* stb_ds array */
  struct Sum *later, *all;   /* stb_ds maps: the launches past the limit, and every launch */
} LaunchList;

/* `path` is that of the stats. `limit` is UINT64_MAX for none. */
bool launch_list_open(LaunchList *list, const char *path, uint64_t limit, Error *error);
void launch_list_add(LaunchList *list, const char *name, const KernelRecord *record);

/* Writes what goes between the brackets; afterwards the list can only be freed. If programs
 * launched at once, the order of arrival is chance. The entries then go program by program, or with
 * a limit, are all summed. */
void launch_list_write(LaunchList *list, bool is_concurrent, FILE *stream);
void launch_list_free(LaunchList *list);

/* Each writes members of a JSON object. */
void passage_write(FILE *stream, const Passage *passage);
void counters_write(FILE *stream, const Counters *counters, const StatNames *own);
