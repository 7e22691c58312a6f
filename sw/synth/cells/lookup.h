/* A Liberty table of delay, slew or energy. */
#pragma once

#include "sw/synth/cells/liberty.h"

/* Its arrays are stb_ds's. Without values it is 0 everywhere. */
typedef struct {
  double *axes[2], *values;
  bool is_transposed; /* the slew is its second axis */
} Lookup;

/* `table` may be NULL. False if its values do not fill its axes. */
bool lookup_read(Lookup *lookup, const Liberty *table, const Liberty *library);
void lookup_free(Lookup *lookup);

/* Interpolated, or extrapolated. `slew` is that of the pin that changes, in ns. `other` is the load
 * in pF, or for a set-up time the clock's slew. */
double lookup_at(const Lookup *lookup, double slew, double other);
