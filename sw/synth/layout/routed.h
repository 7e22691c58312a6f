/* The designs that `make routes` placed and routed, and how near the wire model came. */
#pragma once

#include <stdbool.h>

/* Its cells and areas include the ports' registers. */
typedef struct {
  const char *name;
  bool is_held_out; /* of the fit */
  unsigned cells;
  double area_um2, estimated_um2, delay_ns, estimated_ns, wireless_ns;
} RoutedDesign;

extern const RoutedDesign routed_designs[]; /* ends with a NULL name */

/* What the model is known to be good for. */
typedef struct {
  unsigned held_out;                 /* routed designs that were left out of the fit */
  double area_error, delay_error;    /* the largest on those, as fractions */
  unsigned fewest_cells, most_cells; /* of all the routed designs */
} WireEvidence;

WireEvidence wire_evidence(void);
