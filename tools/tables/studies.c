/* The manual's tables of the studies' results, which are in RESULTS/NAME/results.csv. What comes
 * from a study that has not been run is left as it is. docs/contributing.md explains the marks. */
#include <math.h>
#include <string.h>

#include "base/file.h"
#include "tools/tables/page.h"
#include "tools/tables/query.h"
#include "tools/tables/tables.h"

/* ---- <!-- table -->: a row for each program ---- */

static void add_cells(Table *table, const Query *query, const size_t *programs, size_t count,
                      char **columns) {
  for (size_t i = 0; i < arrlenu(columns); i++)
    table_take(table, query_text(query, programs, count, columns[i]));
}

/* A program's row is the mean of its sizes. */
static void add_programs(Table *table, const Query *query, char **columns) {
  const size_t *programs = query->programs;
  for (size_t first = 0, end = 0; first < arrlenu(programs); first = end) {
    const char *label = query->results.programs[programs[first]];
    while (end < arrlenu(programs) && query_is_one_program(query, programs[first], programs[end]))
      end++;
    table_start_row(table);
    table_add(table, "%.*s", (int)strcspn(label, SIZE_SEPARATOR), label);
    add_cells(table, query, programs + first, end - first, columns);
  }
}

static void add_mean(Table *table, const Query *query, char **columns) {
  size_t count = arrlenu(query->programs), width = arrlenu(columns), *common = NULL;
  bool *has = xcalloc(count * width, sizeof *has), *is_common = xcalloc(count, sizeof *is_common);
  for (size_t i = 0; i < count * width; i++)
    has[i] = query_figure(query, query->programs[i / width], columns[i % width]).count;
  common_programs(has, count, width, is_common);
  for (size_t i = 0; i < count; i++)
    if (is_common[i]) arrput(common, query->programs[i]);
  table_start_row(table);
  if (arrlenu(common) < count)
    table_add(table, "Geometric mean of the %zu with every figure", arrlenu(common));
  else
    table_add(table, "Geometric mean");
  add_cells(table, query, common, arrlenu(common), columns);
  arrfree(common);
  free(is_common);
  free(has);
}

static bool print_table(const Query *query, FILE *out, Error *error) {
  Table table = {0};
  char **columns = query->columns;
  table_start_row(&table);
  table_take(&table, query_method(query));
  for (size_t i = 0; i < arrlenu(columns); i++) {
    table_add(&table, "%.*s", (int)strcspn(columns[i], "="), columns[i]);
    if (!query->given[QUERY_METRIC]) query_check(query, columns[i], error);
  }
  if (query->rows != ROWS_MEAN) add_programs(&table, query, columns);
  if (query->rows != ROWS_PROGRAMS) add_mean(&table, query, columns);
  table_print(&table, true, out);
  table_free(&table);
  return !error->message;
}

static bool refresh_table(const char *root, const char *mark, const char *old, FILE *out,
                          Error *error) {
  Query query;
  if (query_open(&query, root, mark + strlen("table "), error))
    print_table(&query, out, error);
  else
    fputs(old, out);
  query_free(&query);
  return !error->message;
}

/* ---- <!-- means -->: a table that is written by hand, but for some cells ---- */

/* The keys of the comment in a cell, or NULL. */
static char *keys_in(const char *cell) {
  const char *start = strstr(cell, "<!--"), *end = start ? strstr(start, "-->") : NULL;
  return end ? xstrndup(start + strlen("<!--"), (size_t)(end - start) - strlen("<!--")) : NULL;
}

static char **cells_of(char *line) {
  char **cells = NULL;
  while (line) arrput(cells, strsep(&line, "|"));
  return cells;
}

static void put_cell(const char *root, const char *mark, const char *heading, const char *row_name,
                     const char *old, FILE *out, Error *error) {
  char *column = keys_in(heading), *row = keys_in(row_name);
  char *keys = column && row ? xasprintf("%s %s %s", mark, column, row) : NULL, *text = NULL;
  Query query = {0};
  if (keys && query_open(&query, root, keys, error))
    text = query_text(&query, query.programs, arrlenu(query.programs), query.columns[0]);
  fprintf(out, text ? " %s " : "%s", text ? text : old);
  query_free(&query);
  free(text);
  free(keys);
  free(row);
  free(column);
}

static bool refresh_means(const char *root, const char *mark, const char *old, FILE *out,
                          Error *error) {
  char *copy = xstrdup(old), *rest = copy, **headings = NULL;
  while (*rest && !error->message) {
    char **cells = cells_of(strsep(&rest, "\n"));
    for (size_t i = 0; i < arrlenu(cells); i++) {
      if (i) fputc('|', out);
      put_cell(root, mark + strlen("means"), i < arrlenu(headings) ? headings[i] : "",
               i > 1 ? cells[1] : "", cells[i], out, error);
    }
    fputc('\n', out);
    if (headings)
      arrfree(cells);
    else
      headings = cells;
  }
  arrfree(headings);
  free(copy);
  return !error->message;
}

bool studies_command(char **operands, Error *error) {
  for (char **page = operands + 1; *page; page++)
    if (page_rewrite(*page, "table *", refresh_table, operands[0], error) < 0 ||
        page_rewrite(*page, "means*", refresh_means, operands[0], error) < 0)
      return false;
  return true;
}
