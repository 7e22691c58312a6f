#include "base/table.h"

#include <csv.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/json.h"
#include "base/output.h"
#include "base/suggest.h"

#define FORMULA_STARTS "=+-@\t\r'"

void table_start_row(Table *table) { arrput(table->rows, NULL); }

void table_add(Table *table, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  arrput(arrlast(table->rows), xvasprintf(format, arguments));
  va_end(arguments);
}

void table_take(Table *table, char *text) {
  arrput(arrlast(table->rows), text ? text : xstrdup(""));
}

void table_add_number(Table *table, const json_t *value) {
  if (json_is_integer(value))
    table_add(table, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
  else if (json_is_real(value))
    table_add(table, "%.10g", json_real_value(value));
  else
    table_add(table, "%s", "");
}

int table_column(const Table *table, const char *name) {
  for (int i = 0; i < arrlen(table->rows[0]); i++)
    if (names_match(table->rows[0][i], name)) return i;
  return -1;
}

const char *table_cell(const Table *table, size_t row, int column) {
  return column >= 0 && column < arrlen(table->rows[row]) ? table->rows[row][column] : "";
}

static bool looks_like_formula(const char *text) { return *text && strchr(FORMULA_STARTS, *text); }

static void write_cell(FILE *stream, const char *text) {
  char *safe = xasprintf("%s%s", looks_like_formula(text) ? "'" : "", text);
  if (strpbrk(safe, ",;\"\r\n\t "))
    csv_fwrite(stream, safe, strlen(safe));
  else
    fputs(safe, stream);
  free(safe);
}

bool table_write(const Table *table, const char *path, FileKind kind, Error *error) {
  Output output;
  if (!output_open(&output, path, kind, error)) return false;
  for (size_t row = 0; row < arrlenu(table->rows); row++) {
    for (int column = 0; column < arrlen(table->rows[0]); column++) {
      if (column) fputc(',', output.stream);
      write_cell(output.stream, table_cell(table, row, column));
    }
    fputc('\n', output.stream);
  }
  return output_commit(&output, error);
}

static void take_cell(void *bytes, size_t size, void *context) {
  const char *text = size ? bytes : "";
  table_add(context, "%s", text + (*text == '\'' && looks_like_formula(text + 1)));
}

static void end_row(int terminator, void *context) {
  (void)terminator;
  Table *table = context;
  char **row = arrlast(table->rows);
  bool is_blank = true;
  for (size_t i = 0; i < arrlenu(row); i++) is_blank &= !*row[i];
  if (is_blank) strings_free(arrpop(table->rows));
  table_start_row(table);
}

bool table_read(Table *table, const char *path, Error *error) {
  size_t size;
  char *text = file_read(path, TABLE_MAX_BYTES, &size, error);
  if (!text) return false;
  size_t skip = (size_t)(skip_bom(text) - text);
  struct csv_parser parser;
  csv_init(&parser, CSV_APPEND_NULL);
  table_start_row(table);
  csv_parse(&parser, text + skip, size - skip, take_cell, end_row, table);
  csv_fini(&parser, take_cell, end_row, table);
  csv_free(&parser);
  free(text);
  strings_free(arrpop(table->rows));
  if (!arrlenu(table->rows)) return fail(error, "%s is empty", path);
  for (size_t row = 1; row < arrlenu(table->rows); row++)
    if (arrlenu(table->rows[row]) != arrlenu(table->rows[0]))
      return fail(error, "%s: row %zu has %zu cells between commas, and the header has %zu", path,
                  row + 1, arrlenu(table->rows[row]), arrlenu(table->rows[0]));
  return true;
}

static void print_markdown(const Table *table, FILE *stream) {
  for (size_t row = 0; row < arrlenu(table->rows); row++) {
    for (int column = 0; column < arrlen(table->rows[0]); column++) {
      fputs("| ", stream);
      for (const char *at = table_cell(table, row, column); *at; at++)
        fprintf(stream, strchr("|<*\\", *at) ? "\\%c" : "%c", *at);
      fputc(' ', stream);
    }
    fputs("|\n", stream);
    for (int column = 0; !row && column < arrlen(table->rows[0]); column++)
      fputs(column ? "--:|" : "|---|", stream);
    if (!row) fputc('\n', stream);
  }
}

/* In characters of UTF-8. */
static int width_of(const char *text) {
  int width = 0;
  for (; *text; text++) width += (*text & 0xc0) != 0x80;
  return width;
}

static void print_aligned(const Table *table, FILE *stream) {
  int columns = (int)arrlen(table->rows[0]), *widths = xcalloc((size_t)columns, sizeof *widths);
  for (size_t row = 0; row < arrlenu(table->rows); row++)
    for (int column = 0; column < columns; column++)
      widths[column] = MAX(widths[column], width_of(table_cell(table, row, column)));
  for (size_t row = 0; row < arrlenu(table->rows); row++) {
    for (int column = 0; column < columns; column++) {
      const char *cell = table_cell(table, row, column);
      int width = widths[column] + (int)strlen(cell) - width_of(cell);
      fprintf(stream, column ? "  %*s" : "%-*s", width, cell);
    }
    fputc('\n', stream);
  }
  free(widths);
}

void table_print(const Table *table, bool is_markdown, FILE *stream) {
  (is_markdown ? print_markdown : print_aligned)(table, stream);
}

void table_free(Table *table) {
  for (size_t row = 0; row < arrlenu(table->rows); row++) strings_free(table->rows[row]);
  arrfree(table->rows);
}
