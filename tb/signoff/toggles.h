/* Toggle coverage: which bits of a design's nets have both risen and fallen.
 *
 * A bit is a point once, however many names its ports give it, and under a name in the user's own
 * files if it has one. A bit that is constant at this size is no point. An array of over 1,024 bits
 * has a point for each bit of a word, which any of its words may cover. */
#pragma once

#include "tb/cosim/verilator/shim.h"
#include "tb/signoff/source_map.h"

typedef struct Toggles Toggles;

typedef struct {
  const char *net; /* with [*] for each index of an array or of a generate loop */
  const char *file;
  unsigned line; /* of its declaration */
  unsigned bit;  /* from 0 */
  bool covered;
} TogglePoint;

/* For a variant that keeps every net. `map` must outlive the result. */
Toggles *toggles_create(const Design *design, const SourceMap *map, const Shim *variant,
                        Error *error);
void toggles_free(Toggles *toggles);

/* After each step, with Shim.state(). An instance starts with every bit at 0. */
void toggles_sample(Toggles *toggles, const void *state, bool is_new_instance);

/* An stb_ds array, whose strings are borrowed. */
TogglePoint *toggles_list(const Toggles *toggles);
