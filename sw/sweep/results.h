/* results.csv seen as a grid: programs by variants, where a variant is one combination of the
 * options that were swept. Variants are rivals within a setting, whose first is their baseline. */
#pragma once

#include "base/alloc.h"
#include "base/table.h"
#include "sw/sweep/figure.h"

enum { RESULTS_VERSION = 1, RESULTS_MAX_CELLS = 1000000 };

/* This file is in a sweep's folder from before the first run until results.csv has been written. */
#define UNFINISHED_MARK "logs/.heddle-unfinished"

/* In front of a counter's name: the column of its values in the perturbed repeats. */
#define REPEATS_PREFIX "repeat_"

/* How launches_differ begins where two runs had other values of --kernels. */
#define TIMED_OTHERS "it timed "

enum {
#define COLUMN(ID, name, kind) COLUMN_##ID,
#include "sw/sweep/columns.def"
  RESULTS_COLUMNS
};

typedef struct {
  const char *name;
  enum { CELL_NUMBER, CELL_TEXT, CELL_STREAMS } kind;
} ResultsColumn;

extern const ResultsColumn results_columns[RESULTS_COLUMNS];

typedef struct {
  char *name;          /* its values, between slashes */
  char *short_name;    /* without those of its setting; of a bound, only what is ideal */
  const char *setting; /* such as "l1.mshrs=8"; "" if the study has only one */
  size_t baseline;
  bool is_bound; /* it has ideal hardware that its baseline lacks, and so is nobody's rival */
} ResultsVariant;

typedef struct {
  Table table;
  int status_column;        /* the options lie between it and column 0 */
  char **programs;          /* stb_ds arrays */
  ResultsVariant *variants; /* a baseline comes before its variants */
  size_t *rows;             /* by program, then variant; 0 where there is no such run */
} Results;

/* Reads FOLDER/results.csv. Free the results even after an error. */
bool results_read(Results *results, const char *folder, Error *error);
void results_free(Results *results);

static inline size_t results_row(const Results *results, size_t program, size_t variant) {
  return results->rows[program * arrlenu(results->variants) + variant];
}

/* A run's cell, or "". */
const char *results_text(const Results *results, size_t program, size_t variant,
                         const char *column);

/* A run's number in a column, or NAN if it has none or the run failed. */
double results_value(const Results *results, size_t program, size_t variant, const char *column);

/* That number and its repeats, each less `offset`. */
Figure results_figure(const Results *results, size_t program, size_t variant, const char *column,
                      double offset);
