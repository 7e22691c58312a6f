/* A unit as it would be built: its real memories as RAMs, its clocks gated, with a clock tree and
 * wires. */
#pragma once

#include "sw/synth/layout/timer.h"
#include "sw/synth/layout/wires.h"

typedef struct {
  Netlist netlist;
  Timing timing; /* which points into the netlist, so a Layout is not to be copied */
  double clock_latency_ns;
} Layout;

/* From a BLIF file. It is to be freed even after an error. */
bool layout_read(Layout *layout, const char *path, const CellLibrary *library, Error *error);
void layout_free(Layout *layout);

/* Estimates the wires and times it, as layout_read does with `wire_model`. */
bool layout_estimate(Layout *layout, const WireModel *model, Error *error);

/* The floor that it takes, with its RAMs. */
double layout_area(const Layout *layout);

/* The fewest flip-flops whose multiplexers are larger than a gate. */
unsigned layout_gate_group(const CellLibrary *library);

/* The flip-flops whose gate gets its enable so late that it would slow the clock, a line for each,
 * as Yosys's `select -read` takes them. The caller frees it. */
char *layout_late_flip_flops(const Layout *layout);
