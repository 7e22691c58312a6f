#include "sw/sweep/results.h"

#include <math.h>
#include <string.h>

#include "base/suggest.h"

typedef struct {
  char *key;
  size_t value;
} NameIndex;

static size_t index_of(NameIndex **known, char ***names, const char *name) {
  if (shgeti(*known, name) < 0) {
    arrput(*names, xstrdup(name));
    shput(*known, arrlast(*names), arrlenu(*names) - 1);
  }
  return shget(*known, name);
}

/* Whether a column differs between rows that agree in the column `within`; with -1, between any. */
static bool varies(const Table *table, int column, int within) {
  NameIndex *first_rows = NULL;
  bool differs = false;
  for (size_t row = 1; row < arrlenu(table->rows) && !differs; row++) {
    char *group = (char *)table_cell(table, row, within);
    if (shgeti(first_rows, group) < 0) shput(first_rows, group, row);
    differs = strcmp(table_cell(table, row, column),
                     table_cell(table, shget(first_rows, group), column)) != 0;
  }
  shfree(first_rows);
  return differs;
}

/* An option that changes only with the variant was overridden by it, and is not swept. */
static int *swept_columns(const Results *results) {
  const Table *table = &results->table;
  int *swept = NULL, variant = table_column(table, "variant");
  for (int column = 1; column < results->status_column; column++)
    if (varies(table, column, column == variant ? -1 : variant)) arrput(swept, column);
  return swept;
}

static char *variant_name(const Table *table, size_t row, const int *swept) {
  char *name = xstrdup(swept ? table_cell(table, row, swept[0]) : "baseline");
  for (size_t i = 1; i < arrlenu(swept); i++) {
    char *longer = xasprintf("%s/%s", name, table_cell(table, row, swept[i]));
    free(name);
    name = longer;
  }
  return name;
}

static bool arrange(Results *results, const char *path, Error *error) {
  const Table *table = &results->table;
  size_t count = arrlenu(table->rows), (*places)[2] = xcalloc(count, sizeof *places);
  NameIndex *programs = NULL, *variants = NULL;
  int *swept = swept_columns(results);
  for (size_t row = 1; row < count; row++) {
    char *name = variant_name(table, row, swept);
    places[row][0] = index_of(&programs, &results->programs, table_cell(table, row, 0));
    places[row][1] = index_of(&variants, &results->variants, name);
    free(name);
  }
  size_t cells = arrlenu(results->programs) * arrlenu(results->variants);
  bool ok =
      cells <= RESULTS_MAX_CELLS || fail(error, "%s has too many programs and variants", path);
  if (ok) results->rows = xcalloc(cells, sizeof *results->rows);
  for (size_t row = 1; ok && row < count; row++) {
    size_t *cell = &results->rows[places[row][0] * arrlenu(results->variants) + places[row][1]];
    if (*cell) ok = fail(error, "%s: rows %zu and %zu are the same run", path, *cell + 1, row + 1);
    *cell = row;
  }
  shfree(programs);
  shfree(variants);
  arrfree(swept);
  free(places);
  return ok;
}

static double number_in(const char *cell) {
  char *end;
  double value = strtod(cell, &end);
  return end == cell || *end || !isfinite(value) ? NAN : value;
}

static bool holds_text(const char *column) {
  static const char *const names[] = {"stats", "failure", "log", "output_differs",
                                      "launches_differ"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (names_match(column, names[i])) return true;
  return false;
}

static bool check(Results *results, const char *path, Error *error) {
  const Table *table = &results->table;
  results->status_column = table_column(table, "status");
  int version = table_column(table, "version");
  if (table_column(table, "program") != 0 || results->status_column < 0 ||
      table_column(table, "cycles") < 0)
    return fail(error, "%s needs the columns program, status and cycles, between commas", path);
  if (arrlenu(table->rows) < 2) return fail(error, "%s holds no run", path);
  for (size_t row = 1; row < arrlenu(table->rows); row++) {
    if (number_in(table_cell(table, row, version)) > RESULTS_VERSION)
      return fail(error, "%s has version %s, and this Heddle reads up to %d", path,
                  table_cell(table, row, version), RESULTS_VERSION);
    for (int column = results->status_column; column < arrlen(table->rows[0]); column++) {
      const char *cell = table_cell(table, row, column);
      if (*cell && isnan(number_in(cell)) && !holds_text(table_cell(table, 0, column)))
        return fail(error, "%s: row %zu has '%s' for %s, which is not a plain number", path,
                    row + 1, cell, table_cell(table, 0, column));
    }
  }
  return true;
}

bool results_read(Results *results, const char *folder, Error *error) {
  *results = (Results){0};
  char *path = xasprintf("%s/results.csv", folder);
  bool ok = table_read(&results->table, path, error) && check(results, path, error) &&
            arrange(results, path, error);
  free(path);
  return ok;
}

void results_free(Results *results) {
  table_free(&results->table);
  strings_free(results->programs);
  strings_free(results->variants);
  free(results->rows);
}

double results_value(const Results *results, size_t program, size_t variant, int column) {
  size_t row = results_row(results, program, variant);
  if (!row || number_in(table_cell(&results->table, row, results->status_column)) != 0) return NAN;
  return number_in(table_cell(&results->table, row, column));
}

/* Results from before the counter existed have no overhead. */
static double launch_cycles(const Results *results, size_t program, size_t variant) {
  int column = table_column(&results->table, "launch_cycles");
  return column < 0 ? 0 : results_value(results, program, variant, column);
}

/* A slower clock takes fewer cycles, as memory seems nearer. Only ratios of these have a meaning.
 */
static double time_of(const Results *results, size_t program, size_t variant, Overhead overhead) {
  double cycles = results_value(results, program, variant, table_column(&results->table, "cycles"));
  double clock =
      results_value(results, program, variant, table_column(&results->table, "clock_mhz"));
  if (overhead == WITHOUT_LAUNCHES) cycles -= launch_cycles(results, program, variant);
  return clock > 0 ? cycles / clock : cycles;
}

static double speedup_of(const Results *results, size_t program, size_t variant,
                         Overhead overhead) {
  double baseline = time_of(results, program, 0, overhead);
  double time = time_of(results, program, variant, overhead);
  return baseline > 0 && time > 0 ? baseline / time : NAN;
}

double results_speedup(const Results *results, size_t program, size_t variant) {
  return speedup_of(results, program, variant, WITH_LAUNCHES);
}

bool results_have_overhead(const Results *results) {
  size_t variants = arrlenu(results->variants);
  for (size_t i = 0; i < arrlenu(results->programs) * variants; i++)
    if (launch_cycles(results, i / variants, i % variants) > 0) return true;
  return false;
}

static bool has_logarithm(double value) { return value > 0 && !isinf(value); }

size_t means_over_common(const double *figures, size_t programs, size_t columns, double *means,
                         bool *is_counted) {
  bool has_any = false;
  for (size_t column = 0; column < columns; column++) means[column] = NAN;
  for (size_t i = 0; i < programs * columns; i++)
    if (has_logarithm(figures[i])) means[i % columns] = 0, has_any = true;
  size_t count = 0;
  for (size_t program = 0; program < programs; program++) {
    const double *row = &figures[program * columns];
    bool is_whole = has_any;
    for (size_t column = 0; column < columns; column++)
      is_whole &= isnan(means[column]) || has_logarithm(row[column]);
    for (size_t column = 0; is_whole && column < columns; column++)
      means[column] += log(row[column]);
    if (is_counted) is_counted[program] = is_whole;
    count += is_whole;
  }
  for (size_t column = 0; column < columns; column++)
    means[column] = count ? exp(means[column] / (double)count) : NAN;
  return count;
}

size_t results_means(const Results *results, Overhead overhead, double *means, bool *is_counted) {
  size_t programs = arrlenu(results->programs), variants = arrlenu(results->variants);
  double *speedups = xcalloc(programs * variants, sizeof *speedups);
  for (size_t i = 0; i < programs * variants; i++)
    speedups[i] = speedup_of(results, i / variants, i % variants, overhead);
  size_t counted = means_over_common(speedups, programs, variants, means, is_counted);
  free(speedups);
  return counted;
}

static void add_figure(Table *table, double value, const char *mark) {
  if (isnan(value))
    table_add(table, "-");
  else
    table_add(table, "%.3f%s", value, mark);
}

static bool has_failed(const Results *results, size_t program, size_t variant) {
  return isnan(results_value(results, program, variant, results->status_column));
}

/* A line for each program that has any: the first, and how many more. Returns whether one has. */
static bool print_differences(const Results *results, const char *name, const char *words,
                              FILE *stream) {
  int column = table_column(&results->table, name);
  bool any = false;
  for (size_t program = 0; program < arrlenu(results->programs); program++) {
    size_t count = 0;
    for (size_t variant = 0; variant < arrlenu(results->variants); variant++) {
      size_t row = results_row(results, program, variant);
      const char *text = row ? table_cell(&results->table, row, column) : "";
      if (*text && !count++)
        fprintf(stream, "note: %s %s with %s: %s", results->programs[program], words,
                results->variants[variant], text);
    }
    if (count > 1) fprintf(stream, " (and so with %zu more)", count - 1);
    if (count) fputc('\n', stream);
    any |= count > 0;
  }
  return any;
}

/* Returns how many programs the means are over. */
static size_t add_means(Table *table, const Results *results, Overhead overhead,
                        const char *title) {
  double *means = xcalloc(arrlenu(results->variants), sizeof *means);
  size_t counted = results_means(results, overhead, means, NULL);
  table_start_row(table);
  table_add(table, "%s", title);
  for (size_t variant = 0; variant < arrlenu(results->variants); variant++)
    add_figure(table, means[variant], counted < arrlenu(results->programs) ? "*" : "");
  free(means);
  return counted;
}

void results_print(const Results *results, FILE *stream) {
  size_t programs = arrlenu(results->programs), variants = arrlenu(results->variants);
  Table table = {0};
  table_start_row(&table);
  table_add(&table, "speed-up over %s", results->variants[0]);
  for (size_t variant = 0; variant < variants; variant++)
    table_add(&table, "%s", results->variants[variant]);
  for (size_t program = 0; program < programs; program++) {
    table_start_row(&table);
    table_add(&table, "%s", results->programs[program]);
    for (size_t variant = 0; variant < variants; variant++) {
      if (has_failed(results, program, variant))
        table_add(&table, "failed");
      else
        add_figure(&table, results_speedup(results, program, variant), "");
    }
  }
  size_t counted = add_means(&table, results, WITH_LAUNCHES, "geometric mean");
  if (results_have_overhead(results))
    add_means(&table, results, WITHOUT_LAUNCHES, "  without launch overhead");
  table_print(&table, false, stream);
  if (counted && counted < programs)
    fprintf(stream,
            "* over %zu of the %zu programs: a run of each other one failed or counted no cycles\n",
            counted, programs);
  if (print_differences(results, "output_differs", "printed something else", stream))
    fputs(
        "  If a scheduler changes a result, the program may have a race: try heddle run --check.\n",
        stream);
  print_differences(results, "launches_differ", "ran other launches", stream);
  table_free(&table);
}
