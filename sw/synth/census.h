/* What a design is made of, from a report of Yosys's `stat -json`. */
#pragma once

#include <jansson.h>

#include "base/error.h"

typedef struct {
  json_t *modules; /* the report's, by name */
  json_t *cells;   /* type -> how many there are in the top, apart from modules */
  json_int_t memory_bits;
} Census;

/* It is to be freed even if this fails. */
bool census_take(Census *census, const json_t *report, const char *top, Error *error);
void census_free(Census *census);

/* Adds to a number in an object, which starts at 0. */
void tally(json_t *object, const char *key, double amount);
