/* Tables: the files that a design loads with $readmemh or $readmemb.
 *
 * A relative name is looked for beside the file that holds the call, then beside the design's own
 * file or list, then in the working folder. Every tool is given the file that this rule finds. */
#pragma once

#include "base/error.h"

typedef struct {
  char *name;   /* as the Verilog gives it; NULL if it is only computed when the design runs */
  char *source; /* the file with the call */
  unsigned line;
  char *path; /* of the file that was found; NULL before tables_find, or with no name */
} Table;

/* `tables` is an stb_ds array. Fails if a file is missing, or if one name means two files. */
bool tables_find(Table *tables, const char *design_file, Error *error);

void tables_free(Table *tables);
