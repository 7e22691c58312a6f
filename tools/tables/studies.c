/* The manual's tables of the studies' results, which are in RESULTS/NAME/results.csv. A table whose
 * study has not been run is left as it is. docs/contributing.md explains the marks. */
#include <fnmatch.h>
#include <math.h>
#include <string.h>

#include "base/file.h"
#include "base/suggest.h"
#include "sw/sweep/results.h"
#include "sw/sweep/study.h"
#include "tools/tables/page.h"
#include "tools/tables/tables.h"

#define TABLE_MARK "table "

typedef enum { STUDY, METRIC, SHOW, BASELINE, COLUMNS, PROGRAMS, ROWS, KEY_COUNT } Key;
typedef enum { SPEEDUP, RATIO, VALUE } Show;

typedef struct {
  const char *given[KEY_COUNT];
  Results results;
  Show show;
  int metric, divisor; /* columns; the second may be -1 */
} Mark;

static const char *given_or(const Mark *mark, Key key, const char *usual) {
  return mark->given[key] ? mark->given[key] : usual;
}

/* Of the variants that match a pattern, the one with the fewest cycles stands for them all. */
static double value_of(const Mark *mark, size_t program, const char *pattern) {
  const Results *results = &mark->results;
  double best = INFINITY, value = NAN;
  for (size_t i = 0; i < arrlenu(results->variants); i++) {
    double cycles = results_value(results, program, i, table_column(&results->table, "cycles"));
    if (fnmatch(pattern, results->variants[i], 0) != 0 || !(cycles < best)) continue;
    best = cycles;
    value = results_value(results, program, i, mark->metric);
    if (mark->divisor >= 0) value /= results_value(results, program, i, mark->divisor);
  }
  return value;
}

/* A column is PATTERN, or PATTERN@BASELINE, after an optional HEADING=. */
static double figure_of(const Mark *mark, size_t program, const char *column) {
  char *copy = xstrdup(strchr(column, '=') ? strchr(column, '=') + 1 : column), *own = copy;
  double value = value_of(mark, program, strsep(&own, "@"));
  double baseline =
      value_of(mark, program, own ? own : given_or(mark, BASELINE, mark->results.variants[0]));
  free(copy);
  return mark->show == SPEEDUP ? baseline / value : mark->show == RATIO ? value / baseline : value;
}

static void add_figure(Table *table, const Mark *mark, double value) {
  bool is_whole = mark->show == VALUE && (value >= 100 || value == floor(value));
  if (isfinite(value))
    table_add(table, "%.*f", is_whole ? 0 : 3, value);
  else
    table_add(table, "-");
}

/* `wanted` has patterns, and sets of workloads as set:NAME. */
static bool is_wanted(const char *label, char **wanted, Error *error) {
  bool matches = false;
  for (size_t i = 0; i < arrlenu(wanted); i++) {
    StudyProgram *set = NULL;
    if (!strncmp(wanted[i], "set:", 4)) study_add_workloads(&set, wanted[i] + 4, error);
    for (size_t j = 0; j < arrlenu(set); j++) matches |= !strcmp(set[j].label, label);
    study_programs_free(set);
    matches |= fnmatch(wanted[i], label, 0) == 0;
  }
  return matches;
}

static bool fill(Table *table, const Mark *mark, char **columns, Error *error) {
  char **wanted = NULL;
  words_split(given_or(mark, PROGRAMS, "*"), WORDS_PLAIN, &wanted, error);
  const char *rows = given_or(mark, ROWS, "all");
  double *figures = NULL, *means = xcalloc(arrlenu(columns), sizeof *means);
  size_t programs = 0;
  table_start_row(table);
  table_add(table, "Program");
  for (size_t i = 0; i < arrlenu(columns); i++)
    table_add(table, "%.*s", (int)strcspn(columns[i], "="), columns[i]);
  for (size_t program = 0; program < arrlenu(mark->results.programs); program++) {
    if (!is_wanted(mark->results.programs[program], wanted, error)) continue;
    programs++;
    table_start_row(table);
    table_add(table, "%s", mark->results.programs[program]);
    for (size_t i = 0; i < arrlenu(columns); i++) {
      double figure = figure_of(mark, program, columns[i]);
      if (isnan(figure) && !mark->given[METRIC])
        fail(error, "%s has no result for %s", mark->results.programs[program], columns[i]);
      add_figure(table, mark, figure);
      arrput(figures, figure);
    }
    if (!strcmp(rows, "mean")) strings_free(arrpop(table->rows));
  }
  if (strcmp(rows, "programs") != 0) {
    table_start_row(table);
    size_t counted = means_over_common(figures, programs, arrlenu(columns), means, NULL);
    if (counted < programs)
      table_add(table, "Geometric mean of the %zu with every figure", counted);
    else
      table_add(table, "Geometric mean");
    for (size_t i = 0; i < arrlenu(columns); i++) add_figure(table, mark, means[i]);
  }
  arrfree(figures);
  free(means);
  strings_free(wanted);
  return !error->message;
}

static bool find_metric(Mark *mark, Error *error) {
  static const char *const shows[] = {"speedup", "ratio", "value"};
  char *copy = xstrdup(given_or(mark, METRIC, "cycles")), *divisor = copy;
  const char *const *names = (const char *const *)mark->results.table.rows[0];
  size_t count = arrlenu(mark->results.table.rows[0]);
  mark->metric = find_name("metric", strsep(&divisor, "/"), names, count, error);
  mark->divisor = divisor ? find_name("metric", divisor, names, count, error) : -1;
  free(copy);
  const char *show = given_or(mark, SHOW, mark->given[METRIC] ? "ratio" : "speedup");
  mark->show = (Show)find_name("show", show, shows, COUNT_OF(shows), error);
  return !error->message;
}

static bool print_table(Mark *mark, const char *folder, FILE *out, Error *error) {
  Table table = {0};
  char **columns = NULL;
  bool ok = words_split(given_or(mark, COLUMNS, ""), WORDS_PLAIN, &columns, error) &&
            results_read(&mark->results, folder, error) && find_metric(mark, error) &&
            fill(&table, mark, columns ? columns : mark->results.variants, error);
  if (ok) table_print(&table, true, out);
  strings_free(columns);
  table_free(&table);
  results_free(&mark->results);
  return ok;
}

/* Writes what belongs between a mark's two lines. */
static bool refresh(const char *root, const char *text, const char *old, FILE *out, Error *error) {
  static const char *const keys[KEY_COUNT] = {"study",   "metric",   "show", "baseline",
                                              "columns", "programs", "rows"};
  Mark mark = {0};
  char **words = NULL;
  words_split(text + strlen(TABLE_MARK), WORDS_PLAIN, &words, error);
  for (size_t i = 0; i < arrlenu(words); i++) {
    char *value = words[i];
    int key = find_name("key", strsep(&value, "="), keys, KEY_COUNT, error);
    if (key >= 0) mark.given[key] = value;
  }
  if (!mark.given[STUDY]) fail(error, "a table needs study=NAME");
  if (!error->message) {
    char *folder = xasprintf("%s/%s", root, mark.given[STUDY]);
    char *path = xasprintf("%s/results.csv", folder);
    if (file_exists(path))
      print_table(&mark, folder, out, error);
    else
      fputs(old, out);
    free(path);
    free(folder);
  }
  strings_free(words);
  return !error->message;
}

bool studies_command(char **operands, Error *error) {
  for (char **page = operands + 1; *page; page++)
    if (page_rewrite(*page, TABLE_MARK "*", refresh, operands[0], error) < 0) return false;
  return true;
}
