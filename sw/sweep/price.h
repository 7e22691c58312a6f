/* What a variant's speed-up costs, from the columns that --synth adds. Where both schedulers were
 * synthesized, it is of one of each. Results that have no layout give the cells alone. */
#pragma once

#include "sw/sweep/results.h"

/* Each is NAN if the results do not tell. */
typedef struct {
  double speedup;         /* the geometric mean, at the GPU's clock */
  double speedup_in_time; /* if its slower scheduler sets the clock, and the baseline's likewise */
  double area_mm2, luts, power_mw, fo4, fmax_mhz;
  double sm_share, scaled_power_mw;
  double cycle_fo4, meets_clock; /* 1 or 0 */
} Price;

/* An stb_ds array by variant, or NULL if nothing was synthesized. */
Price *prices_of(const Results *results);

/* A table to follow that of results_print, if there are any. */
void prices_print(const Results *results, FILE *stream);
