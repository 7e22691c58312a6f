/* results.csv seen as a grid: programs by variants, where a variant is one combination of the
 * options that were swept. Variant 0 is the baseline. */
#pragma once

#include "base/alloc.h"
#include "sw/sweep/table.h"

enum { RESULTS_VERSION = 1, RESULTS_MAX_CELLS = 1000000 };

/* This file is in a sweep's folder from before the first run until results.csv has been written. */
#define UNFINISHED_MARK "logs/.heddle-unfinished"

typedef struct {
  Table table;
  int status_column;           /* the options lie between it and column 0 */
  char **programs, **variants; /* stb_ds arrays; a variant's name is its values, between slashes */
  size_t *rows;                /* by program, then variant; 0 where there is no such run */
} Results;

/* Reads FOLDER/results.csv. Free the results even after an error. */
bool results_read(Results *results, const char *folder, Error *error);
void results_free(Results *results);

static inline size_t results_row(const Results *results, size_t program, size_t variant) {
  return results->rows[program * arrlenu(results->variants) + variant];
}

/* A run's number in a column, or NAN if it has none or the run failed. */
double results_value(const Results *results, size_t program, size_t variant, int column);

/* The baseline's time over the variant's, or NAN. Without a column of clocks, they are alike. */
double results_speedup(const Results *results, size_t program, size_t variant);

/* The geometric mean of each column of figures[program * columns + column]. So that the means can
 * be compared, all are over the same programs: those with a number above 0 in every column that has
 * any. A column without one gets NAN. Returns how many programs that is, and marks them in
 * `is_counted` unless that is NULL. */
size_t means_over_common(const double *figures, size_t programs, size_t columns, double *means,
                         bool *is_counted);

/* Launches cost cycles that no scheduler can win back, and so dilute a speed-up. */
typedef enum { WITH_LAUNCHES, WITHOUT_LAUNCHES } Overhead;
bool results_have_overhead(const Results *results);

/* means_over_common of the variants' speed-ups. */
size_t results_means(const Results *results, Overhead overhead, double *means, bool *is_counted);

/* The table of speed-ups that ends a sweep, and what casts doubt on it. */
void results_print(const Results *results, FILE *stream);
