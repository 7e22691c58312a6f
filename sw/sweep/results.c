#include "sw/sweep/results.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/file.h"
#include "base/suggest.h"
#include "base/words.h"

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

static const char *cell_named(const Table *table, size_t row, const char *column) {
  return table_cell(table, row, table_column(table, column));
}

static bool is_in_setting(const Table *table, size_t row, int column) {
  char *setting = xasprintf(" %s", cell_named(table, row, "setting"));
  char *key = xasprintf(" %s=", table_cell(table, 0, column));
  bool is_in = strstr(setting, key);
  free(setting);
  free(key);
  return is_in;
}

/* The cells of `bound` and `tuned` are empty in most rows, and the latter's too long for a name. */
static char *variant_name(const Table *table, size_t row, const int *swept, bool is_short) {
  if (is_short && *cell_named(table, row, "bound")) return xstrdup(cell_named(table, row, "bound"));
  char *name = xstrdup("");
  for (size_t i = 0; i < arrlenu(swept); i++) {
    const char *cell = table_cell(table, row, swept[i]);
    if (!*cell || (is_short && is_in_setting(table, row, swept[i]))) continue;
    words_append(&name, "/", strcmp(table_cell(table, 0, swept[i]), "tuned") ? cell : "tuned");
  }
  if (!*name) words_append(&name, "", "baseline");
  return name;
}

/* Takes the row in which each variant first appears. */
static void describe_variants(Results *results, char **names, const size_t *rows,
                              const int *swept) {
  const Table *table = &results->table;
  NameIndex *baselines = NULL;
  for (size_t i = 0; i < arrlenu(names); i++) {
    char *setting = (char *)cell_named(table, rows[i], "setting");
    if (shgeti(baselines, setting) < 0) shput(baselines, setting, i);
    size_t baseline = shget(baselines, setting);
    const char *ideal = cell_named(table, rows[i], "ideal");
    bool is_bound = *cell_named(table, rows[i], "bound") ||
                    (*ideal && strcmp(ideal, cell_named(table, rows[baseline], "ideal")) != 0);
    arrput(results->variants, ((ResultsVariant){names[i], variant_name(table, rows[i], swept, true),
                                                setting, baseline, is_bound}));
  }
  shfree(baselines);
}

static bool arrange(Results *results, const char *path, Error *error) {
  const Table *table = &results->table;
  size_t count = arrlenu(table->rows), (*places)[2] = xcalloc(count, sizeof *places);
  size_t *first_rows = xcalloc(count, sizeof *first_rows);
  NameIndex *programs = NULL, *variants = NULL;
  char **names = NULL;
  int *swept = swept_columns(results);
  for (size_t row = 1; row < count; row++) {
    char *name = variant_name(table, row, swept, false);
    places[row][0] = index_of(&programs, &results->programs, table_cell(table, row, 0));
    places[row][1] = index_of(&variants, &names, name);
    if (!first_rows[places[row][1]]) first_rows[places[row][1]] = row;
    free(name);
  }
  describe_variants(results, names, first_rows, swept);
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
  arrfree(names);
  arrfree(swept);
  free(first_rows);
  free(places);
  return ok;
}

static double number_in(const char *cell) {
  char *end;
  double value = strtod(cell, &end);
  return end == cell || *end || !isfinite(value) ? NAN : value;
}

/* Reads numbers between blanks. Returns how many, or SIZE_MAX if there is anything else. */
static size_t numbers_in(const char *cell, double numbers[MAX_REPEATS - 1]) {
  size_t count = 0;
  for (char *end; *(cell += strspn(cell, " ")); cell = end) {
    if (count == MAX_REPEATS - 1) return SIZE_MAX;
    numbers[count++] = strtod(cell, &end);
    if (end == cell) return SIZE_MAX;
  }
  return count;
}

const ResultsColumn results_columns[RESULTS_COLUMNS] = {
#define COLUMN(ID, name, kind) {name, CELL_##kind},
#include "sw/sweep/columns.def"
};

static bool suits_column(const char *cell, const char *column) {
  if (!*cell || !isnan(number_in(cell))) return true;
  for (size_t i = 0; i < RESULTS_COLUMNS; i++)
    if (results_columns[i].kind == CELL_TEXT && names_match(column, results_columns[i].name))
      return true;
  double numbers[MAX_REPEATS];
  return has_prefix(column, REPEATS_PREFIX) && numbers_in(cell, numbers) != SIZE_MAX;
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
      if (!suits_column(cell, table_cell(table, 0, column)))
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
  for (size_t i = 0; i < arrlenu(results->variants); i++) {
    free(results->variants[i].name);
    free(results->variants[i].short_name);
  }
  arrfree(results->variants);
  free(results->rows);
}

const char *results_text(const Results *results, size_t program, size_t variant,
                         const char *column) {
  size_t row = results_row(results, program, variant);
  return row ? cell_named(&results->table, row, column) : "";
}

double results_value(const Results *results, size_t program, size_t variant, const char *column) {
  size_t row = results_row(results, program, variant);
  if (!row || number_in(table_cell(&results->table, row, results->status_column)) != 0) return NAN;
  return number_in(cell_named(&results->table, row, column));
}

/* How far the cycles may be off, beyond what their repeats show. Where the repeats are not given,
 * that is the whole of any interval. */
static double doubt_in_cycles(const Results *results, size_t program, size_t variant,
                              bool has_repeats) {
  double cycles = results_value(results, program, variant, "cycles");
  double doubt = has_repeats
                     ? cycles * results_value(results, program, variant, "sampling_error")
                     : fmax(results_value(results, program, variant, "cycles_high") - cycles,
                            cycles - results_value(results, program, variant, "cycles_low"));
  return fmax(doubt, 0);
}

Figure results_figure(const Results *results, size_t program, size_t variant, const char *column,
                      double offset) {
  double values[MAX_REPEATS] = {results_value(results, program, variant, column)};
  char *repeats = xasprintf(REPEATS_PREFIX "%s", column);
  size_t count = 1 + numbers_in(results_text(results, program, variant, repeats), values + 1);
  free(repeats);
  for (size_t i = 0; i < count; i++) values[i] -= offset;
  Figure figure = figure_of(values, count);
  figure.is_estimate = results_value(results, program, variant, "estimate") > 0;
  if (figure.count && !strcmp(column, "cycles"))
    figure.doubt = hypot(figure.doubt,
                         log1p(doubt_in_cycles(results, program, variant, count > 1) / values[0]));
  return figure;
}
