/* A measured figure and its interval. Every run is made under the same few seeds of noise.seed, so
 * a ratio or a mean is worked out once for each seed, and what the seeds do to two runs alike
 * cancels. The interval is where the figure falls under a fresh seed 19 times in 20: Student's
 * prediction interval, on the logarithms. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MAX_REPEATS = 100 };

/* No interval is narrower than this share of its figure, which is what a table can show. */
#define FINEST_INTERVAL 0.001

/* Cycles move in steps, and a few seeds may all miss a rare one. This much doubt allows
 * for that. */
#define UNSEEN_STEP 0.0014

typedef struct {
  size_t count; /* of seeds; 0 if there is no such figure */
  double logs[MAX_REPEATS];
  double doubt; /* a half-width that the seeds do not show, such as sampling's; as a logarithm */
  bool is_estimate; /* some run behind it was sampled */
} Figure;

/* From its value under each seed, the unperturbed one first. None unless all are above 0. */
Figure figure_of(const double *values, size_t count);

/* Over the seeds that both have. */
Figure figure_ratio(const Figure *a, const Figure *b);

/* Exactly 1, with no interval, unless the figure is missing. */
Figure figure_over_itself(const Figure *figure);

/* A geometric mean. Start from {0}. */
typedef struct {
  Figure product;
  size_t terms;
} Mean;

void mean_add(Mean *mean, const Figure *term);
Figure mean_figure(const Mean *mean);

/* That of plain numbers, each `stride` after the one before; NAN unless all are above 0. */
double geometric_mean(const double *values, size_t count, size_t stride);

/* So that means can be compared, all are over the same programs: those that have a figure in every
 * column that has any. Takes has[program * columns + column]. Marks and counts those programs. */
size_t common_programs(const bool *has, size_t programs, size_t columns, bool *is_common);

typedef struct {
  double value;     /* the geometric mean over the seeds, or NAN */
  double low, high; /* NAN with neither repeats nor doubt */
} Interval;

Interval figure_interval(const Figure *figure);

/* How many standard deviations of so many seeds make half an interval. */
double interval_reach(size_t seeds);

/* Whether a ratio's interval holds 1; without an interval, whether it is 1. */
bool figure_is_tie(const Figure *ratio);

/* Such as "1.052 ±0.004". A tie has "=" after it if `marks_tie`, and an estimate "~" in front. The
 * caller frees it. */
char *figure_text(const Figure *figure, bool marks_tie);
