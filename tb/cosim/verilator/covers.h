/* A design's own covers: each `cover` statement in each instance, and each bin of a covergroup. */
#pragma once

#include <stdio.h>

#include "tb/cosim/verilator/shim.h"

typedef struct Design Design;

typedef struct {
  char *file; /* a real path */
  unsigned line;
  char *name; /* its label, after its instance's path; "cover" if it has none */
  uint64_t hits;
} Cover;

/* An stb_ds array, by file and line. The hits are those outside reset, over all instances that this
 * process has made of the variant, so take a difference to count one job. */
Cover *covers_read(const Shim *variant, const Design *design);
void covers_free(Cover *covers);

/* The same cover among `covers`, or NULL. It is looked for from index `likely` on. */
Cover *covers_find(Cover *covers, const Cover *wanted, size_t likely);

/* Adds its hits to the same cover's, or else a copy of it. */
void covers_add(Cover **covers, const Cover *cover);

/* A count of those that were hit, and a line for each; nothing if there are none. */
void covers_print(const Cover *covers, FILE *stream);
