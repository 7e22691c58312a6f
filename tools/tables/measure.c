#include "tools/tables/measure.h"

#include <sys/resource.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "base/words.h"

static Error error;
static char *scratch;

static void require(bool ok) {
  if (!ok) exit(error_report(&error));
}

void add_words(Process *command, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = xvasprintf(format, arguments), **words = NULL;
  va_end(arguments);
  require(words_split(text, WORDS_PLAIN, &words, &error));
  for (size_t i = 0; i < arrlenu(words); i++) process_add(command, words[i]);
  strings_free(words);
  free(text);
}

static void remove_scratch(void) { remove_scratch_folder(scratch); }

const char *scratch_file(const char *name) {
  static char *path;
  if (!scratch) {
    scratch = make_scratch_folder(&error);
    require(scratch);
    atexit(remove_scratch);
  }
  free(path);
  return path = xasprintf("%s/%s", scratch, name);
}

char *output_of(Process *command) {
  char *output = NULL;
  int status = process_run(command, &output, &error);
  if (status > 0) {
    fail(&error, "status %d from", status);
    for (size_t i = 0; i < arrlenu(command->argv) && command->argv[i]; i++)
      error_append(&error, " %s", command->argv[i]);
    error_append(&error, "\n%s", output);
  }
  require(status == 0);
  process_free(command);
  return output;
}

static Seconds clocks(void) {
  struct rusage used;
  getrusage(RUSAGE_CHILDREN, &used);
  return (Seconds){wall_seconds(),
                   (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
                       (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6};
}

Seconds time_of(Process *command) {
  Seconds start = clocks();
  free(output_of(command));
  Seconds end = clocks();
  return (Seconds){end.wall - start.wall, end.cpu - start.cpu};
}

json_t *report_of(Process *command) {
  remove(scratch_file(REPORT));
  free(output_of(command));
  json_error_t why;
  json_t *report = json_load_file(scratch_file(REPORT), 0, &why);
  require(report || fail(&error, "heddle left no report: %s", why.text));
  return report;
}

double number_at(const json_t *object, const char *path) {
  require(json_is_number(json_at(object, path)) || fail(&error, "heddle's report has no %s", path));
  return json_number_at(object, path);
}

char **heddle_list(const char *kind) {
  Process command = {0};
  process_add(&command, "heddle", "list", kind);
  char *text = output_of(&command), **names = NULL;
  for (char *rest = text, *name; (name = strsep(&rest, "\n"));)
    if (*name) arrput(names, xstrdup(name));
  free(text);
  return names;
}

Run heddle_run(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = xvasprintf(format, arguments);
  va_end(arguments);
  Process command = {0};
  process_add(&command, "heddle", "run", "--stats", scratch_file(REPORT));
  add_words(&command, "%s", text);
  free(text);

  json_t *stats = report_of(&command);
  Run run = {json_number_value(json_at(stats, "total.cycles")),
             number_at(stats, "total.warp_instructions"), number_at(stats, "host.seconds"),
             number_at(stats, "host.peak_rss_bytes"), number_at(stats, "host.parallel_seconds")};
  json_decref(stats);
  return run;
}

void keep_best(Run *best, Run run) {
  double peak_bytes = MAX(run.peak_bytes, best->peak_bytes);
  if (!best->seconds || run.seconds < best->seconds) *best = run;
  best->peak_bytes = peak_bytes;
}

Table read_table(const char *path) {
  Table table = {0};
  require(table_read(&table, path, &error));
  require(arrlenu(table.rows) > 1 || fail(&error, "%s has only a header", path));
  return table;
}

const char *cell(const Table *table, size_t row, const char *column) {
  int index = table_column(table, column);
  require(index >= 0 || fail(&error, "the table has no column '%s'", column));
  return table_cell(table, row, index);
}

void add_cells(Table *table, const char *const *cells) {
  table_start_row(table);
  while (*cells) table_add(table, "%s", *cells++);
}

void finish_table(Table *table) {
  table_print(table, true, stdout);
  table_free(table);
}
