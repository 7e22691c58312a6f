/* The columns that synthesis adds to a sweep: the cost of each scheduler that the study varies, or
 * if it varies neither, of the warp scheduler. */
#pragma once

#include <jansson.h>

#include "base/table.h"
#include "sw/sweep/study.h"

/* Start from {0}. It stays empty unless the study names a target. */
typedef struct {
  json_t *results[PORT_KINDS];  /* for each port, an array by combination, or NULL */
  unsigned columns[PORT_KINDS]; /* a bit for each figure that any of those has */
} Costs;

bool costs_measure(Costs *costs, const Study *study, Error *error);
void costs_add_header(const Costs *costs, Table *table);
void costs_add_cells(const Costs *costs, size_t combination, Table *table);
void costs_free(Costs *costs);
