/* The standings as a sweep prints them: a table for each setting, another for its bounds, and
 * notes. */
#include <math.h>
#include <string.h>

#include "sw/sweep/standings.h"

typedef struct {
  const Standings *standings;
  FILE *stream;
  bool has_intervals, has_estimates; /* among the figures so far */
} Printer;

/* A blank stands in for the mark of a tie, to keep the digits in line. */
static void add_figure(Printer *printer, Table *table, Figure figure, const char *mark) {
  char *text = figure_text(&figure, true);
  bool has_interval = !isnan(figure_interval(&figure).low);
  table_add(table, "%s%s%s", text, has_interval && !figure_is_tie(&figure) ? " " : "",
            figure.count ? mark : "");
  printer->has_intervals |= has_interval;
  printer->has_estimates |= figure.is_estimate;
  free(text);
}

static void add_means(Printer *printer, Table *table, const size_t *shown, Overhead overhead) {
  const Standings *standings = printer->standings;
  bool is_partial = standings->counted < arrlenu(standings->results->programs);
  table_start_row(table);
  table_add(table, overhead == WITH_LAUNCHES ? "geometric mean" : "  without launch overhead");
  for (size_t i = 0; i < arrlenu(shown); i++)
    add_figure(printer, table, standings->variants[shown[i]].means[overhead],
               is_partial ? "*" : "");
}

static void print_table(Printer *printer, size_t baseline, bool of_bounds) {
  const Results *results = printer->standings->results;
  const ResultsVariant *variants = results->variants;
  size_t *shown = NULL;
  for (size_t i = baseline; i < arrlenu(variants); i++)
    if (variants[i].baseline == baseline && variants[i].is_bound == of_bounds) arrput(shown, i);
  if (!shown) return;
  Table table = {0};
  table_start_row(&table);
  table_add(&table, "%s over %s", of_bounds ? "ideal bounds" : "speed-up",
            variants[baseline].short_name);
  for (size_t i = 0; i < arrlenu(shown); i++)
    table_add(&table, "%s", variants[shown[i]].short_name);
  for (size_t program = 0; program < arrlenu(results->programs); program++) {
    table_start_row(&table);
    table_add(&table, "%s", results->programs[program]);
    for (size_t i = 0; i < arrlenu(shown); i++) {
      if (isnan(results_value(results, program, shown[i], "status")))
        table_add(&table, "failed");
      else
        add_figure(printer, &table, speedup_of(results, program, shown[i], WITH_LAUNCHES), "");
    }
  }
  add_means(printer, &table, shown, WITH_LAUNCHES);
  if (printer->standings->has_overhead) add_means(printer, &table, shown, WITHOUT_LAUNCHES);
  if (of_bounds) fputc('\n', printer->stream);
  table_print(&table, false, printer->stream);
  table_free(&table);
  arrfree(shown);
}

static void print_setting(Printer *printer, size_t baseline) {
  const ResultsVariant *variants = printer->standings->results->variants;
  if (baseline) {
    Figure effect = standings_compare(printer->standings, baseline, 0);
    char *text = figure_text(&effect, true);
    fprintf(printer->stream, "\nwith %s, where %s's speed-up over %s is %s:\n",
            variants[baseline].setting, variants[baseline].short_name, variants[0].setting, text);
    free(text);
  } else if (*variants[0].setting) {
    fprintf(printer->stream, "with %s:\n", variants[0].setting);
  }
  print_table(printer, baseline, false);
  char *verdict = standings_verdict(printer->standings, baseline);
  if (verdict) fprintf(printer->stream, "%s\n", verdict);
  free(verdict);
  print_table(printer, baseline, true);
}

/* A line for each program that has any: the first, and how many more. Returns whether one has. */
static bool print_notes(const Results *results, const char *column, const char *words,
                        FILE *stream) {
  bool any = false;
  for (size_t program = 0; program < arrlenu(results->programs); program++) {
    size_t count = 0;
    for (size_t variant = 0; variant < arrlenu(results->variants); variant++) {
      const char *text = results_text(results, program, variant, column);
      if (*text && !count++)
        fprintf(stream, "note: %s %s with %s: %s", results->programs[program], words,
                results->variants[variant].name, text);
    }
    if (count > 1) fprintf(stream, " (and so with %zu more)", count - 1);
    if (count) fputc('\n', stream);
    any |= count > 0;
  }
  return any;
}

void standings_print(const Standings *standings, FILE *stream) {
  const Results *results = standings->results;
  Printer printer = {standings, .stream = stream};
  for (size_t i = 0; i < arrlenu(results->variants); i++)
    if (results->variants[i].baseline == i) print_setting(&printer, i);
  if (printer.has_intervals)
    fputs("± holds 19 in 20 perturbations of timing; = is a tie with the baseline\n", stream);
  if (printer.has_estimates)
    fputs("~ is an estimate from sampled launches, whose error is in the interval\n", stream);
  if (standings->counted && standings->counted < arrlenu(results->programs))
    fprintf(stream,
            "* over %zu of the %zu programs: a run of each other one failed or counted no cycles\n",
            standings->counted, arrlenu(results->programs));
  if (print_notes(results, "output_differs", "printed something else", stream))
    fputs(
        "  If a scheduler changes a result, the program may have a race: try heddle run --check.\n",
        stream);
  print_notes(results, "launches_differ", "ran other launches", stream);
  print_notes(results, "not_repeated", "was not repeated", stream);
}
