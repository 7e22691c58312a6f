/* What a mark in the manual asks of a study's results. docs/contributing.md explains the keys. */
#pragma once

#include "sw/sweep/programs.h"
#include "sw/sweep/results.h"

typedef enum {
  QUERY_STUDY,
  QUERY_METRIC,
  QUERY_SHOW,
  QUERY_BASELINE,
  QUERY_COLUMNS,
  QUERY_PROGRAMS,
  QUERY_ROWS,
  QUERY_KEYS
} QueryKey;

typedef enum { SHOW_SPEEDUP, SHOW_RATIO, SHOW_VALUE, SHOW_METHOD } Show;
typedef enum { ROWS_ALL, ROWS_MEAN, ROWS_PROGRAMS } Rows;

typedef struct {
  char **words;                  /* stb_ds arrays */
  char **columns;                /* each is [HEADING=]PATTERN[@BASELINE] */
  size_t *programs;              /* those of the results that it asks for */
  const char *given[QUERY_KEYS]; /* NULL where the default holds */
  Results results;
  Show show;
  Rows rows;
  const char *metric, *divisor; /* columns of the results; the second may be NULL */
} Query;

/* Takes KEY=VALUE..., of which the last counts. Returns false with no error if the study has not
 * been run. Free the query in any case. */
bool query_open(Query *query, const char *root, const char *keys, Error *error);
void query_free(Query *query);

Figure query_figure(const Query *query, size_t program, const char *column);

/* Fails unless each of its programs has a figure in the column. */
bool query_check(const Query *query, const char *column, Error *error);

/* The geometric mean over some programs, as the manual shows it. The caller frees it. */
char *query_text(const Query *query, const size_t *programs, size_t count, const char *column);

/* What its figures were made with, such as "8 programs, 3 sizes, 5 seeds". The caller frees it. */
char *query_method(const Query *query);

/* Whether two programs of the results are sizes of one. */
bool query_is_one_program(const Query *query, size_t a, size_t b);
