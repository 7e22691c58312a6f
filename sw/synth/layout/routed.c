#include "sw/synth/layout/routed.h"

#include <math.h>

#include "base/alloc.h"

const RoutedDesign routed_designs[] = {
#define WIRE_MODEL(...)
#define ROUTED(...) {__VA_ARGS__},
#include "sw/synth/layout/routed.def"
    {0}};

WireEvidence wire_evidence(void) {
  WireEvidence evidence = {.fewest_cells = routed_designs->cells};
  for (const RoutedDesign *design = routed_designs; design->name; design++) {
    evidence.fewest_cells = MIN(evidence.fewest_cells, design->cells);
    evidence.most_cells = MAX(evidence.most_cells, design->cells);
    if (!design->is_held_out) continue;
    evidence.held_out++;
    evidence.area_error =
        fmax(evidence.area_error, fabs(design->estimated_um2 / design->area_um2 - 1));
    evidence.delay_error =
        fmax(evidence.delay_error, fabs(design->estimated_ns / design->delay_ns - 1));
  }
  return evidence;
}
