/* Makes the one Liberty file that every tool reads, from a user's files.
 *
 * It has only the cells that may be used, in ns, pF, V and nW, and no wire-load model: OpenSTA
 * would apply one unasked. Cells that a library marks as not for ordinary logic are left out,
 * and so are flip-flops with an enable or a scan input. */
#pragma once

#include "base/error.h"

typedef struct {
  char *const *files;    /* stb_ds array; without any, the OSU 0.18 um library */
  char *const *dont_use; /* stb_ds array: shell patterns of cells' names, each to match one */
} CellFiles;

extern const char default_liberty[];

/* The merged file's path, which is in the cache, for the caller to free; or NULL. */
char *cells_merge(const CellFiles *cells, Error *error);
