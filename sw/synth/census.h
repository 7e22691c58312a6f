/* What a design is made of, from a report of Yosys's `stat -json`. Only each module's own counts
 * are read, since versions differ in what the report's totals hold. */
#pragma once

#include <jansson.h>

#include "base/error.h"

typedef struct {
  json_t *modules; /* the report's, by name */
  json_t *copies;  /* module -> how many there are in the top, which is one of them */
  json_t *cells;   /* type -> how many there are in the top, apart from modules */
  json_int_t memory_bits;
} Census;

/* It is to be freed even if this fails. */
bool census_take(Census *census, const json_t *report, const char *top, Error *error);
void census_free(Census *census);

/* Type -> count, of what a module holds itself. The caller must json_decref it. */
json_t *census_own_cells(const Census *census, const char *module);

/* Adds to a number in an object, which starts at 0. */
void tally(json_t *object, const char *key, double amount);
