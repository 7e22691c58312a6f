#include "tools/tables/query.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

#include "base/file.h"
#include "base/suggest.h"
#include "base/words.h"
#include "sw/sweep/standings.h"

static const char *given_or(const Query *query, QueryKey key, const char *usual) {
  return query->given[key] ? query->given[key] : usual;
}

/* A pattern, or a set of workloads as set:NAME, matches all sizes of a program. */
static bool is_wanted(const char *label, const char *wanted, Error *error) {
  char *stem = xstrndup(label, strcspn(label, SIZE_SEPARATOR));
  bool matches = fnmatch(wanted, stem, 0) == 0;
  StudyProgram *set = NULL;
  if (has_prefix(wanted, "set:")) study_add_workloads(&set, wanted + strlen("set:"), 0, error);
  for (size_t i = 0; i < arrlenu(set); i++) matches |= !strcmp(set[i].label, stem);
  study_programs_free(set);
  free(stem);
  return matches;
}

static bool find_programs(Query *query, Error *error) {
  char **wanted = NULL;
  words_split(given_or(query, QUERY_PROGRAMS, "*"), WORDS_PLAIN, &wanted, error);
  for (size_t program = 0; program < arrlenu(query->results.programs); program++) {
    bool matches = false;
    for (size_t i = 0; i < arrlenu(wanted); i++)
      matches |= is_wanted(query->results.programs[program], wanted[i], error);
    if (matches) arrput(query->programs, program);
  }
  strings_free(wanted);
  if (!query->programs && !error->message) fail(error, "programs matches none of the study's");
  return !error->message;
}

static const char *find_column(const Query *query, const char *name, Error *error) {
  const char *const *names = (const char *const *)query->results.table.rows[0];
  int index = find_name("metric", name, names, arrlenu(query->results.table.rows[0]), error);
  return index < 0 ? NULL : names[index];
}

static bool find_metric(Query *query, Error *error) {
  static const char *const shows[] = {"speedup", "ratio", "value", "method"};
  char *copy = xstrdup(given_or(query, QUERY_METRIC, "cycles")), *divisor = copy;
  query->metric = find_column(query, strsep(&divisor, "/"), error);
  query->divisor = divisor ? find_column(query, divisor, error) : NULL;
  free(copy);
  const char *show = given_or(query, QUERY_SHOW, query->given[QUERY_METRIC] ? "ratio" : "speedup");
  query->show = (Show)find_name("show", show, shows, COUNT_OF(shows), error);
  return !error->message;
}

static bool find_columns(Query *query, Error *error) {
  if (!words_split(given_or(query, QUERY_COLUMNS, ""), WORDS_PLAIN, &query->columns, error))
    return false;
  for (size_t i = 0; !query->given[QUERY_COLUMNS] && i < arrlenu(query->results.variants); i++)
    arrput(query->columns, xstrdup(query->results.variants[i].name));
  return query->columns || fail(error, "columns names no variant");
}

static bool find_rows(Query *query, Error *error) {
  static const char *const names[] = {"all", "mean", "programs"};
  query->rows =
      (Rows)find_name("rows", given_or(query, QUERY_ROWS, "all"), names, COUNT_OF(names), error);
  return !error->message;
}

/* Says once if it has not, since its name may be misspelt. */
static bool has_been_run(const char *path) {
  static char **told;
  if (file_exists(path)) return true;
  for (size_t i = 0; i < arrlenu(told); i++)
    if (!strcmp(told[i], path)) return false;
  arrput(told, xstrdup(path));
  fprintf(stderr, "tables: there is no %s, so its figures are left as they were\n", path);
  return false;
}

bool query_open(Query *query, const char *root, const char *keys, Error *error) {
  static const char *const names[QUERY_KEYS] = {"study",   "metric",   "show", "baseline",
                                                "columns", "programs", "rows"};
  *query = (Query){0};
  words_split(keys, WORDS_PLAIN, &query->words, error);
  for (size_t i = 0; i < arrlenu(query->words); i++) {
    char *value = query->words[i];
    int key = find_name("key", strsep(&value, "="), names, QUERY_KEYS, error);
    if (key >= 0) query->given[key] = value;
  }
  if (error->message) return false;
  if (!query->given[QUERY_STUDY]) return fail(error, "a table needs study=NAME");
  char *folder = xasprintf("%s/%s", root, query->given[QUERY_STUDY]);
  char *path = xasprintf("%s/results.csv", folder);
  bool ok = find_rows(query, error) && has_been_run(path) &&
            results_read(&query->results, folder, error) && find_metric(query, error) &&
            find_programs(query, error) && find_columns(query, error);
  free(path);
  free(folder);
  return ok;
}

void query_free(Query *query) {
  strings_free(query->words);
  strings_free(query->columns);
  arrfree(query->programs);
  results_free(&query->results);
}

/* Of the variants that match a pattern, the quickest stands for them all. Unless a metric is named,
 * ratios are of time, as in the sweep. */
static Figure metric_of(const Query *query, size_t program, const char *pattern) {
  const Results *results = &query->results;
  bool is_of_time = !query->given[QUERY_METRIC] && query->show != SHOW_VALUE;
  double least = INFINITY;
  Figure figure = {0};
  for (size_t i = 0; i < arrlenu(results->variants); i++) {
    if (fnmatch(pattern, results->variants[i].name, 0) != 0) continue;
    Figure time = run_time(results, program, i, WITH_LAUNCHES);
    if (!(figure_interval(&time).value < least)) continue;
    least = figure_interval(&time).value;
    figure = is_of_time ? time : results_figure(results, program, i, query->metric, 0);
    if (!query->divisor) continue;
    Figure divisor = results_figure(results, program, i, query->divisor, 0);
    figure = figure_ratio(&figure, &divisor);
  }
  return figure;
}

Figure query_figure(const Query *query, size_t program, const char *column) {
  char *copy = xstrdup(strchr(column, '=') ? strchr(column, '=') + 1 : column), *own = copy;
  Figure value = metric_of(query, program, strsep(&own, "@"));
  const char *other = own ? own : given_or(query, QUERY_BASELINE, query->results.variants[0].name);
  Figure baseline = metric_of(query, program, other);
  bool is_baseline = !strcmp(copy, other);
  free(copy);
  if (is_baseline && query->show != SHOW_VALUE) return figure_over_itself(&value);
  return query->show == SHOW_SPEEDUP ? figure_ratio(&baseline, &value)
         : query->show == SHOW_RATIO ? figure_ratio(&value, &baseline)
                                     : value;
}

bool query_check(const Query *query, const char *column, Error *error) {
  for (size_t i = 0; i < arrlenu(query->programs); i++)
    if (!query_figure(query, query->programs[i], column).count)
      return fail(error, "%s has no result for %s", query->results.programs[query->programs[i]],
                  column);
  return true;
}

char *query_text(const Query *query, const size_t *programs, size_t count, const char *column) {
  if (query->show == SHOW_METHOD) return query_method(query);
  Mean mean = {0};
  for (size_t i = 0; i < count; i++) {
    Figure term = query_figure(query, programs[i], column);
    mean_add(&mean, &term);
  }
  Figure figure = mean_figure(&mean);
  double value = figure_interval(&figure).value;
  if (query->show == SHOW_VALUE && value >= 100) return xasprintf("%.0f", value);
  return figure_text(&figure, query->show != SHOW_VALUE);
}

bool query_is_one_program(const Query *query, size_t a, size_t b) {
  char **labels = query->results.programs;
  size_t length = strcspn(labels[a], SIZE_SEPARATOR);
  return length == strcspn(labels[b], SIZE_SEPARATOR) && !strncmp(labels[a], labels[b], length);
}

char *query_method(const Query *query) {
  size_t count = arrlenu(query->programs), programs = 0, seeds = MAX_REPEATS;
  for (size_t i = 0; i < count; i++) {
    programs += !i || !query_is_one_program(query, query->programs[i - 1], query->programs[i]);
    seeds = MIN(seeds, results_figure(&query->results, query->programs[i], 0, "cycles", 0).count);
  }
  size_t sizes = (count + programs / 2) / MAX(programs, 1);
  return xasprintf("%zu program%s, %zu size%s, %zu seed%s", programs, programs == 1 ? "" : "s",
                   sizes, sizes == 1 ? "" : "s", seeds, seeds == 1 ? "" : "s");
}
