#include "sw/sweep/price.h"

#include <math.h>
#include <stddef.h>

/* A variant has its costs in every row, even that of a failed run. */
static double cell_of(const Results *results, size_t variant, int column) {
  if (results->variants[variant].is_bound) return NAN;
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

static double area_of(const Price *price) {
  return isnan(price->area_mm2) ? price->luts : price->area_mm2;
}
static double power_of(const Price *price) { return price->power_mw; }
static double delay_of(const Price *price) { return 1 / price->fmax_mhz; }

/* 1, 0 or NAN. A gain inside its interval is not worth any cost. */
static double is_on_frontier(const Standings *standings, const Price *prices, size_t own,
                             double (*cost_of)(const Price *)) {
  const ResultsVariant *variants = standings->results->variants;
  double cost = cost_of(&prices[own]);
  if (isnan(cost + prices[own].speedup)) return NAN;
  for (size_t other = 0; other < arrlenu(prices); other++) {
    double other_cost = cost_of(&prices[other]);
    if (variants[other].baseline != variants[own].baseline || !(other_cost <= cost)) continue;
    Figure lead = standings_compare(standings, other, own);
    if (figure_is_tie(&lead) ? other_cost < cost : figure_interval(&lead).value > 1) return 0;
  }
  return 1;
}

Price *prices_of(const Standings *standings) {
  const Results *results = standings->results;
  if (column_of(results, "warp", "flip_flops") < 0 && column_of(results, "block", "flip_flops") < 0)
    return NULL;
  int clock = table_column(&results->table, "clock_mhz");
  Price *prices = NULL;
  for (size_t i = 0; i < arrlenu(results->variants); i++) {
    size_t baseline = results->variants[i].baseline;
    arrput(prices, price_of(results, i));
    double clocks = clock < 0 ? 1 : cell_of(results, i, clock) / cell_of(results, baseline, clock);
    prices[i].speedup = figure_interval(&standings->variants[i].means[WITH_LAUNCHES]).value;
    prices[i].speedup_in_time =
        prices[i].speedup / clocks * prices[i].fmax_mhz / prices[baseline].fmax_mhz;
  }
  for (size_t i = 0; i < arrlenu(prices); i++) {
    prices[i].leads_in_area = is_on_frontier(standings, prices, i, area_of);
    prices[i].leads_in_power = is_on_frontier(standings, prices, i, power_of);
    prices[i].leads_in_delay = is_on_frontier(standings, prices, i, delay_of);
  }
  return prices;
}

typedef enum { SHOW_NUMBER, SHOW_YES_OR_NO, SHOW_SPEEDUP } Show;

static const struct {
  const char *title;
  size_t offset;
  Show show;
  int decimals;
  double scale;
} lines[] = {
    {"LUTs", offsetof(Price, luts), SHOW_NUMBER, 0, 1},
    {"area, mm2", offsetof(Price, area_mm2), SHOW_NUMBER, 3, 1},
    {"  scaled, % of an SM", offsetof(Price, sm_share), SHOW_NUMBER, 3, 100},
    {"  on the frontier with speed-up", offsetof(Price, leads_in_area), SHOW_YES_OR_NO, 0, 1},
    {"power, mW", offsetof(Price, power_mw), SHOW_NUMBER, 1, 1},
    {"  scaled, mW", offsetof(Price, scaled_power_mw), SHOW_NUMBER, 2, 1},
    {"  on the frontier with speed-up", offsetof(Price, leads_in_power), SHOW_YES_OR_NO, 0, 1},
    {"Fmax, MHz", offsetof(Price, fmax_mhz), SHOW_NUMBER, 0, 1},
    {"delay, FO4", offsetof(Price, fo4), SHOW_NUMBER, 1, 1},
    {"  that the GPU's clock allows", offsetof(Price, cycle_fo4), SHOW_NUMBER, 1, 1},
    {"  meets that clock", offsetof(Price, meets_clock), SHOW_YES_OR_NO, 0, 1},
    {"speed-up if it sets the clock", offsetof(Price, speedup_in_time), SHOW_SPEEDUP, 3, 1},
};

static double figure_at(const Price *price, size_t offset) {
  return *(const double *)((const char *)price + offset);
}

/* The variant's mean with its interval, scaled to another value. */
static char *speedup_text(const Standing *standing, const Price *price, double value) {
  Figure figure = standing->means[WITH_LAUNCHES];
  for (size_t i = 0; i < figure.count; i++) figure.logs[i] += log(value / price->speedup);
  return figure_text(&figure, true);
}

static void add_line(Table *table, const Standings *standings, const Price *prices, size_t line) {
  size_t offset = lines[line].offset;
  bool has_any = false;
  for (size_t i = 0; i < arrlenu(prices); i++) has_any |= !isnan(figure_at(&prices[i], offset));
  if (!has_any) return;
  table_start_row(table);
  table_add(table, "%s", lines[line].title);
  for (size_t i = 0; i < arrlenu(prices); i++) {
    double value = figure_at(&prices[i], offset);
    if (standings->results->variants[i].is_bound) continue;
    if (isnan(value))
      table_add(table, "-");
    else if (lines[line].show == SHOW_NUMBER)
      table_add(table, "%.*f", lines[line].decimals, lines[line].scale * value);
    else if (lines[line].show == SHOW_SPEEDUP)
      table_take(table, speedup_text(&standings->variants[i], &prices[i], value));
    else
      table_add(table, "%s", value ? "yes" : "no");
  }
}

void prices_print(const Standings *standings, FILE *stream) {
  const ResultsVariant *variants = standings->results->variants;
  Price *prices = prices_of(standings);
  if (!prices) return;
  Table table = {0};
  table_start_row(&table);
  table_add(&table, "its price");
  for (size_t i = 0; i < arrlenu(prices); i++)
    if (!variants[i].is_bound) table_add(&table, "%s", variants[i].name);
  for (size_t line = 0; line < COUNT_OF(lines); line++) add_line(&table, standings, prices, line);
  fputc('\n', stream);
  table_print(&table, false, stream);
  table_free(&table);
  arrfree(prices);
}
