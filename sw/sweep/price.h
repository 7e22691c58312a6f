/* What a variant's speed-up costs, from the columns that --synth adds. Where both schedulers were
 * synthesized, it is of one of each. Results that have no layout give the cells alone. */
#pragma once

#include "sw/sweep/standings.h"

/* Each is NAN if the results do not tell. */
typedef struct {
  double speedup;         /* the geometric mean, at the GPU's clock */
  double speedup_in_time; /* if its slower scheduler sets the clock, and the baseline's likewise */
  double area_mm2, luts, power_mw, fo4, fmax_mhz;
  double sm_share, scaled_power_mw;
  double cycle_fo4, meets_clock; /* 1 or 0 */
  /* 1 if no rival is as cheap and faster, or cheaper and no slower than their interval; or 0 */
  double leads_in_area, leads_in_power, leads_in_delay;
} Price;

/* An stb_ds array by variant, or NULL if nothing was synthesized. A bound has no price. */
Price *prices_of(const Standings *standings);

/* A table to follow that of standings_print, if there are any. */
void prices_print(const Standings *standings, FILE *stream);
