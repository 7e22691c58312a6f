/* The figures of standard cells, as keys of a result; docs/cost.md lists them. */
#pragma once

#include <jansson.h>

#include "csim/config/config.h"
#include "sw/synth/power/power.h"

/* Of the cells alone, with every stored bit a flip-flop. `parts` has each module mapped alone, and
 * `top` is the name of its unit. */
void put_cell_figures(json_t *result, const Timing *timing, const Netlist *parts, const char *top);

/* "layout". */
void put_layout_figures(json_t *result, const Layout *layout);

/* "power_mw" and "power", at the GPU's clock. */
void put_power_figures(json_t *result, const Power *power, const GpuConfig *gpu, const char *top);

/* "scaled", "cycle_fo4" and "meets_clock", from those, as far as the GPU's process is known. */
void put_process_figures(json_t *result, const CellLibrary *library, const GpuConfig *gpu);
