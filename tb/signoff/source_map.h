/* Where things are in a design's source, from Verilator's elaborated tree. */
#pragma once

#include <jansson.h>

#include "tb/cosim/verilator/design.h"

typedef struct {
  char *key; /* its path from the top module, with no indices */
  char *file;
  unsigned line;
  long right; /* of an array's range */
  bool is_library;
} Declaration;

/* Start from {0}. */
typedef struct {
  Declaration *declarations;                    /* an stb_ds map */
  json_t *built_lines, *routines, *final_lines; /* sets of FILE:LINE */
  char *const *defines;                         /* the design's */
} SourceMap;

bool source_map_read(SourceMap *map, const Design *design, Error *error);
void source_map_free(SourceMap *map);

/* Or NULL. */
const Declaration *source_map_find(const SourceMap *map, const char *path);

/* Whether no clock could run the line: it is in a `final` block, or in a function that only
 * parameters call, if anything does. */
bool source_map_is_idle(const SourceMap *map, const char *file, unsigned line);

/* Whether anything on the line is left at this size: not so in a generate branch that is not taken.
 */
bool source_map_is_built(const SourceMap *map, const char *file, unsigned line);
