#include "sw/sweep/figure.h"

#include <math.h>

#include "base/alloc.h"
#include "base/student.h"

Figure figure_of(const double *values, size_t count) {
  Figure figure = {.count = MIN(count, MAX_REPEATS), .doubt = count > 1 ? UNSEEN_STEP : 0};
  for (size_t i = 0; i < figure.count; i++)
    if (!isfinite(figure.logs[i] = log(values[i]))) return (Figure){0};
  return figure;
}

static Figure power(Figure figure, double exponent) {
  for (size_t i = 0; i < figure.count; i++) figure.logs[i] *= exponent;
  figure.doubt *= fabs(exponent);
  return figure;
}

static Figure figure_product(const Figure *a, const Figure *b) {
  Figure product = {.count = MIN(a->count, b->count),
                    .doubt = hypot(a->doubt, b->doubt),
                    .is_estimate = a->is_estimate || b->is_estimate};
  for (size_t i = 0; i < product.count; i++) product.logs[i] = a->logs[i] + b->logs[i];
  return product;
}

Figure figure_ratio(const Figure *a, const Figure *b) {
  Figure inverse = power(*b, -1);
  return figure_product(a, &inverse);
}

Figure figure_over_itself(const Figure *figure) {
  return (Figure){.count = figure->count > 0, .is_estimate = figure->is_estimate};
}

void mean_add(Mean *mean, const Figure *term) {
  mean->product = mean->terms++ ? figure_product(&mean->product, term) : *term;
}

Figure mean_figure(const Mean *mean) {
  return power(mean->product, 1 / (double)MAX(mean->terms, 1));
}

double geometric_mean(const double *values, size_t count, size_t stride) {
  double sum = 0;
  for (size_t i = 0; i < count; i++) sum += log(values[i * stride]);
  return isfinite(sum) ? exp(sum / (double)count) : NAN;
}

size_t common_programs(const bool *has, size_t programs, size_t columns, bool *is_common) {
  bool *is_used = xcalloc(columns, sizeof *is_used), has_any = false;
  for (size_t i = 0; i < programs * columns; i++)
    if (has[i]) is_used[i % columns] = has_any = true;
  size_t count = 0;
  for (size_t program = 0; program < programs; program++) {
    is_common[program] = has_any;
    for (size_t column = 0; column < columns; column++)
      is_common[program] &= !is_used[column] || has[program * columns + column];
    count += is_common[program];
  }
  free(is_used);
  return count;
}

double interval_reach(size_t seeds) {
  return student_t((double)seeds - 1) * sqrt(1 + 1 / (double)seeds);
}

Interval figure_interval(const Figure *figure) {
  if (!figure->count) return (Interval){NAN, NAN, NAN};
  double count = (double)figure->count, centre = 0, squares = 0;
  for (size_t i = 0; i < figure->count; i++) centre += figure->logs[i] / count;
  if (figure->count == 1 && !figure->doubt) return (Interval){exp(centre), NAN, NAN};
  for (size_t i = 0; i < figure->count; i++) squares += pow(figure->logs[i] - centre, 2);
  double half = interval_reach(figure->count) * sqrt(squares / fmax(count - 1, 1));
  half = fmax(half, fabs(figure->logs[0] - centre)); /* heddle run's own figure is always inside */
  half = fmax(hypot(half, figure->doubt), log1p(FINEST_INTERVAL));
  return (Interval){exp(centre), exp(centre - half), exp(centre + half)};
}

bool figure_is_tie(const Figure *ratio) {
  Interval interval = figure_interval(ratio);
  /* As it is printed, so that 0.999 ±0.001 is a tie whatever its further digits are. */
  return interval.value == 1 || round(fabs(interval.value - 1) / FINEST_INTERVAL) <=
                                    round((interval.high - interval.value) / FINEST_INTERVAL);
}

char *figure_text(const Figure *figure, bool marks_tie) {
  Interval interval = figure_interval(figure);
  const char *about = figure->is_estimate ? "~" : "";
  if (isnan(interval.value)) return xstrdup("-");
  if (isnan(interval.high)) return xasprintf("%s%.3f", about, interval.value);
  return xasprintf("%s%.3f ±%.3f%s", about, interval.value,
                   fmax(interval.high - interval.value, FINEST_INTERVAL),
                   marks_tie && figure_is_tie(figure) ? "=" : "");
}
