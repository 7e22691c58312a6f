/* A table of text, as a CSV file holds it. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "base/output.h"

enum { TABLE_MAX_BYTES = 256 << 20 };

/* Start from {0}. Row 0 is the header. */
typedef struct {
  char ***rows; /* stb_ds arrays of owned strings */
} Table;

void table_start_row(Table *table);
void table_add(Table *table, const char *format, ...) PRINTF_LIKE(2);
void table_take(Table *table, char *text);                /* and owns it; NULL is an empty cell */
void table_add_number(Table *table, const json_t *value); /* an empty cell if it is no number */

/* The index of a column, or -1. */
int table_column(const Table *table, const char *name);

/* "" where there is none. */
const char *table_cell(const Table *table, size_t row, int column);

/* A cell that a spreadsheet would take for a formula is written after an apostrophe, which reading
 * takes off again. Reading skips a BOM and blank rows, and refuses rows of unequal length. */
bool table_write(const Table *table, const char *path, FileKind kind, Error *error);
bool table_read(Table *table, const char *path, Error *error);

/* Lines up the columns; as Markdown, with text escaped. */
void table_print(const Table *table, bool is_markdown, FILE *stream);

void table_free(Table *table);
