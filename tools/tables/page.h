/* The marked parts of a page: what lies between a line `<!-- MARK -->` and `<!-- end -->`. */
#pragma once
#include <stdio.h>

#include "base/error.h"

/* Writes a part's lines. `old` has those that stand there now. */
typedef bool PartWriter(const char *context, const char *mark, const char *old, FILE *out,
                        Error *error);

/* Rewrites each part whose mark matches the shell pattern. Returns how many there are, or -1 with
 * the page left as it was. */
int page_rewrite(const char *path, const char *pattern, PartWriter *writer, const char *context,
                 Error *error);
