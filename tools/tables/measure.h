/* Running heddle and reading what it reports. No table can be made without every figure, so here a
 * failure prints its cause, with the command's output, and ends the program. */
#pragma once
#include <jansson.h>

#include "base/process.h"
#include "base/table.h"

/* As GPGPU-Sim models it: that chip, running PTX as it is. */
#define REFERENCE_GPU "--gpu gtx480 --opt none"

/* Adds arguments to a command, split at blanks as in a study. */
void add_words(Process *command, const char *format, ...) PRINTF_LIKE(2);

/* The path of a file in a folder that is removed at exit. It lasts until the next call. */
const char *scratch_file(const char *name);

/* These run a command and free it. */
char *output_of(Process *command); /* stdout and stderr; the caller frees it */

typedef struct {
  double wall, cpu;
} Seconds;
Seconds time_of(Process *command);

/* The JSON that a command writes to scratch_file(REPORT); the caller lets it go. */
#define REPORT "report.json"
json_t *report_of(Process *command);

/* The number at a path such as "total.cycles". */
double number_at(const json_t *object, const char *path);

/* What `heddle list KIND` prints. Free with strings_free. */
char **heddle_list(const char *kind);

typedef struct {
  double cycles; /* 0 if it was not timed */
  double warp_instructions, seconds, peak_bytes, parallel_seconds;
} Run;

/* Keeps the faster run, with the greater memory. `best` starts from {0}. */
void keep_best(Run *best, Run run);

/* heddle run, with these words: its options, the program and the arguments. */
Run heddle_run(const char *format, ...) PRINTF_LIKE(1);

/* A CSV file, which must have a row below its header; and a cell by its column's name. */
Table read_table(const char *path);
const char *cell(const Table *table, size_t row, const char *column);

/* Starts a row with these cells. */
#define add_row(table, ...) add_cells(table, (const char *const[]){__VA_ARGS__, NULL})
void add_cells(Table *table, const char *const *cells);

/* Prints it as Markdown, and frees it. */
void finish_table(Table *table);

/* Adds a line to a verdict, which is the error that a command ends with. */
#define add_miss(error, format, ...)                                   \
  fail(error, "%s%s" format, (error)->message ? (error)->message : "", \
       (error)->message ? "\n" : "", __VA_ARGS__)
