#include "sw/sweep/price.h"

#include <math.h>
#include <stddef.h>

/* A variant has its costs in every row, even that of a failed run. */
static double cell_of(const Results *results, size_t variant, int column) {
  for (size_t program = 0; program < arrlenu(results->programs); program++) {
    size_t row = results_row(results, program, variant);
    const char *cell = row ? table_cell(&results->table, row, column) : "";
    if (*cell) return strtod(cell, NULL);
  }
  return NAN;
}

static int column_of(const Results *results, const char *port, const char *figure) {
  char *name = xasprintf("%s_%s", port, figure);
  int column = table_column(&results->table, name);
  free(name);
  return column;
}

static double add(double a, double b) { return a + b; }

/* Over the ports that have the figure, or else `fallback`. */
static double combine(const Results *results, size_t variant, double (*join)(double, double),
                      const char *figure, const char *fallback) {
  int warp = column_of(results, "warp", figure), block = column_of(results, "block", figure);
  if (warp < 0 && block < 0)
    return fallback ? combine(results, variant, join, fallback, NULL) : NAN;
  if (warp < 0 || block < 0) return cell_of(results, variant, MAX(warp, block));
  double a = cell_of(results, variant, warp), b = cell_of(results, variant, block);
  return isnan(a + b) ? NAN : join(a, b);
}

static Price price_of(const Results *results, size_t variant) {
  return (Price){.area_mm2 = combine(results, variant, add, "layout_area_um2", "area_um2") / 1e6,
                 .luts = combine(results, variant, add, "luts", NULL),
                 .power_mw = combine(results, variant, add, "power_mw", NULL),
                 .fo4 = combine(results, variant, fmax, "layout_fo4", "fo4"),
                 .fmax_mhz = combine(results, variant, fmin, "layout_fmax_mhz", "fmax_mhz"),
                 .sm_share = combine(results, variant, add, "scaled_sm_share", NULL),
                 .scaled_power_mw = combine(results, variant, add, "scaled_power_mw", NULL),
                 .cycle_fo4 = combine(results, variant, fmin, "cycle_fo4", NULL),
                 .meets_clock = combine(results, variant, fmin, "meets_clock", NULL)};
}

Price *prices_of(const Results *results) {
  if (column_of(results, "warp", "flip_flops") < 0 && column_of(results, "block", "flip_flops") < 0)
    return NULL;
  size_t variants = arrlenu(results->variants);
  double *means = xcalloc(variants, sizeof *means);
  results_means(results, WITH_LAUNCHES, means, NULL);
  int clock = table_column(&results->table, "clock_mhz");
  Price *prices = NULL;
  for (size_t variant = 0; variant < variants; variant++) {
    arrput(prices, price_of(results, variant));
    double clocks = clock < 0 ? 1 : cell_of(results, variant, clock) / cell_of(results, 0, clock);
    prices[variant].speedup = means[variant];
    prices[variant].speedup_in_time =
        means[variant] / clocks * prices[variant].fmax_mhz / prices[0].fmax_mhz;
  }
  free(means);
  return prices;
}

typedef enum { SHOW_NUMBER, SHOW_YES_OR_NO, SHOW_FRONTIER } Show;

static const struct {
  const char *title;
  size_t offset;
  Show show;
  int decimals;
  double scale;
} lines[] = {
    {"area, mm2", offsetof(Price, area_mm2), SHOW_NUMBER, 3, 1},
    {"  scaled, % of an SM", offsetof(Price, sm_share), SHOW_NUMBER, 3, 100},
    {"  on the frontier with speed-up", offsetof(Price, area_mm2), SHOW_FRONTIER, 0, 1},
    {"LUTs", offsetof(Price, luts), SHOW_NUMBER, 0, 1},
    {"power, mW", offsetof(Price, power_mw), SHOW_NUMBER, 1, 1},
    {"  scaled, mW", offsetof(Price, scaled_power_mw), SHOW_NUMBER, 2, 1},
    {"  on the frontier with speed-up", offsetof(Price, power_mw), SHOW_FRONTIER, 0, 1},
    {"Fmax, MHz", offsetof(Price, fmax_mhz), SHOW_NUMBER, 0, 1},
    {"delay, FO4", offsetof(Price, fo4), SHOW_NUMBER, 1, 1},
    {"  that the GPU's clock allows", offsetof(Price, cycle_fo4), SHOW_NUMBER, 1, 1},
    {"  meets that clock", offsetof(Price, meets_clock), SHOW_YES_OR_NO, 0, 1},
    {"speed-up if it sets the clock", offsetof(Price, speedup_in_time), SHOW_NUMBER, 3, 1},
};

static double figure_at(const Price *price, size_t offset) {
  return *(const double *)((const char *)price + offset);
}

/* 1, 0 or NAN. */
static double is_on_frontier(const Price *prices, const Price *own, size_t offset) {
  double cost = figure_at(own, offset);
  for (const Price *other = prices; other < prices + arrlen(prices); other++)
    if (figure_at(other, offset) <= cost && other->speedup >= own->speedup &&
        (figure_at(other, offset) < cost || other->speedup > own->speedup))
      return 0;
  return isnan(cost + own->speedup) ? NAN : 1;
}

static void add_line(Table *table, const Price *prices, size_t line) {
  size_t offset = lines[line].offset;
  bool has_any = false;
  for (size_t i = 0; i < arrlenu(prices); i++) has_any |= !isnan(figure_at(&prices[i], offset));
  if (!has_any) return;
  table_start_row(table);
  table_add(table, "%s", lines[line].title);
  for (const Price *price = prices; price < prices + arrlen(prices); price++) {
    double value = lines[line].show == SHOW_FRONTIER ? is_on_frontier(prices, price, offset)
                                                     : figure_at(price, offset);
    if (isnan(value))
      table_add(table, "-");
    else if (lines[line].show == SHOW_NUMBER)
      table_add(table, "%.*f", lines[line].decimals, lines[line].scale * value);
    else
      table_add(table, "%s", value ? "yes" : "no");
  }
}

void prices_print(const Results *results, FILE *stream) {
  Price *prices = prices_of(results);
  if (!prices) return;
  Table table = {0};
  table_start_row(&table);
  table_add(&table, "its price");
  for (size_t i = 0; i < arrlenu(prices); i++) table_add(&table, "%s", results->variants[i]);
  for (size_t line = 0; line < COUNT_OF(lines); line++) add_line(&table, prices, line);
  fputc('\n', stream);
  table_print(&table, false, stream);
  table_free(&table);
  arrfree(prices);
}
