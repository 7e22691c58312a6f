/* The part of the stats from which heddle report draws a run: the start of SM 0's warp timeline,
 * the first blocks' places, and the hottest source lines. */
#pragma once

#include <stdio.h>

#include "sw/run/journal.h"

enum { DETAIL_HOT_LINES = 40 };

/* Start from the two limits. */
typedef struct {
  uint64_t limit;        /* of spans, of blocks, and of stolen blocks after those; above 0 */
  uint64_t launch_limit; /* later launches have no entry for a block to refer to */

  /* Private. */
  uint64_t launches;
  size_t first_open; /* no earlier block waits for its kernel's entry */
  SpanRecord *spans; /* stb_ds arrays */
  struct KeptBlock *blocks;
  struct Line *lines; /* stb_ds map */
} Detail;

void detail_add(Detail *detail, const Record *record);

/* Drops the spans and blocks, for a run that had no one clock. */
void detail_forget_times(Detail *detail);

/* Writes the value of the key "detail". Afterwards it can only be freed. */
void detail_write(Detail *detail, FILE *stream);
void detail_free(Detail *detail);
