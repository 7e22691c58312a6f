/* The data of a sweep's report: results.csv, and what only the runs' stats and logs can tell. */
#include <math.h>

#include "base/file.h"
#include "base/json.h"
#include "sw/report/profile.h"
#include "sw/report/report.h"
#include "sw/sweep/price.h"

enum { SHOWN_LOGS = 200, LOG_END_BYTES = 4096 };
enum { PROFILE_NUMBERS = 600000 }; /* of all runs together, which is about 3 MB */

typedef struct {
  const char *folder;
  Results results;
  size_t logs;
  json_t *legend;
} SweepPage;

static json_t *string_array(char **texts) {
  json_t *array = json_array();
  for (size_t i = 0; i < arrlenu(texts); i++) json_array_append_new(array, json_text(texts[i]));
  return array;
}

static json_t *number_or_null(double value) {
  return isnan(value) ? json_null() : json_real(value);
}

static const char *cell(const SweepPage *sweep, size_t row, const char *column) {
  return table_cell(&sweep->results.table, row, table_column(&sweep->results.table, column));
}

/* The path of a file that the table names, or NULL. A page is passed around, so nothing from
 * outside the sweep's folder may get into it. */
static char *file_in_folder(const SweepPage *sweep, const char *name) {
  char *joined = xasprintf("%s/%s", sweep->folder, name);
  char *path = realpath(joined, NULL), *folder = realpath(sweep->folder, NULL);
  bool is_inside =
      path && folder && has_prefix(path, folder) && path[strlen(folder)] == '/' && !is_folder(path);
  free(joined);
  free(folder);
  if (is_inside) return path;
  free(path);
  return NULL;
}

/* The table's warp_instructions also counts launches that ran functionally, and so took no slot. */
static void add_from_stats(const SweepPage *sweep, size_t row, json_t *run) {
  char *path = file_in_folder(sweep, cell(sweep, row, "stats"));
  Error unread = {0};
  json_t *stats = path ? report_run_data(path, &unread) : NULL;
  if (stats) {
    json_t *config = json_object_get(stats, "config"), *sums;
    const char *kernel;
    double issued = 0;
    json_object_foreach(json_object_get(stats, "kernels"), kernel, sums) {
      issued += json_number_value(json_object_get(sums, "timed_instructions"));
    }
    size_t room = PROFILE_NUMBERS / arrlenu(sweep->results.table.rows);
    json_object_set_new(run, "issued", json_real(issued));
    json_object_set(run, "clock_mhz", json_object_get(config, "clock_mhz"));
    json_object_set(run, "timed_launches", json_object_get(config, "kernels"));
    json_object_set_new(run, "profile", profile_of(stats, sweep->legend, room));
  }
  json_decref(stats);
  error_clear(&unread);
  free(path);
}

/* The end of a file, from the start of a line; or NULL. The cause of a failure comes last. */
static json_t *end_of_log(const char *path) {
  FILE *stream = path ? fopen(path, "rbe") : NULL;
  if (!stream) return NULL;
  char text[LOG_END_BYTES + 1];
  bool is_cut = fseek(stream, -LOG_END_BYTES, SEEK_END) == 0;
  size_t size = fread(text, 1, LOG_END_BYTES, stream);
  fclose(stream);
  for (size_t i = 0; i < size; i++)
    if (!text[i]) text[i] = '?';
  text[size] = '\0';
  const char *line = is_cut ? strchr(text, '\n') : NULL;
  char *shown = xasprintf("%s%s", is_cut ? "[...]" : "", line && line[1] ? line : text);
  json_t *log = json_text(shown);
  free(shown);
  return log;
}

/* A log is named after its run, as the stats are. */
static void add_log(SweepPage *sweep, size_t row, json_t *run) {
  const char *named = cell(sweep, row, "log"), *stats = cell(sweep, row, "stats");
  int stem = (int)(strlen(stats) - (has_suffix(stats, ".json") ? strlen(".json") : 0));
  char *name = *named ? xstrdup(named) : xasprintf("logs/%.*s.log", stem, stats);
  char *path = file_in_folder(sweep, name);
  if (path) json_object_set_new(run, "log_file", json_text(name));
  if (sweep->logs++ < SHOWN_LOGS) json_object_set_new(run, "log", end_of_log(path));
  free(path);
  free(name);
}

static json_t *describe_speedup(const Figure *figure) {
  Interval interval = figure_interval(figure);
  char *text = figure_text(figure, false);
  json_t *object = json_pack("{so so so sb ss}", "speedup", number_or_null(interval.value), "low",
                             number_or_null(interval.low), "high", number_or_null(interval.high),
                             "is_tie", !isnan(interval.low) && figure_is_tie(figure), "text", text);
  free(text);
  return object;
}

static json_t *describe_run(SweepPage *sweep, size_t program, size_t variant) {
  const Results *results = &sweep->results;
  size_t row = results_row(results, program, variant);
  if (!row) return json_null();
  Figure speedup = speedup_of(results, program, variant, WITH_LAUNCHES);
  json_t *run = describe_speedup(&speedup);
  json_object_set_new(run, "cells", string_array(results->table.rows[row]));
  if (isnan(results_value(results, program, variant, "status")))
    add_log(sweep, row, run);
  else
    add_from_stats(sweep, row, run);
  return run;
}

static json_t *describe_variant(const Standings *standings, size_t index) {
  const ResultsVariant *variant = &standings->results->variants[index];
  const Standing *standing = &standings->variants[index];
  char *verdict = variant->baseline == index ? standings_verdict(standings, index) : NULL;
  json_t *object =
      json_pack("{so so sI sb so so so}", "name", json_text(variant->name), "setting",
                json_text(variant->setting), "baseline", (json_int_t)variant->baseline, "is_bound",
                variant->is_bound, "mean", describe_speedup(&standing->means[WITH_LAUNCHES]),
                "mean_without_launches", describe_speedup(&standing->means[WITHOUT_LAUNCHES]),
                "verdict", verdict ? json_text(verdict) : json_null());
  free(verdict);
  return object;
}

/* The same means as the sweep printed, and the programs that they are over. `reaches` lets the page
 * judge any two variants by their repeats. */
static void add_standings(const Standings *standings, json_t *data) {
  json_t *variants = json_array(), *counted = json_array(), *reaches = json_array();
  for (size_t i = 0; i < arrlenu(standings->results->variants); i++)
    json_array_append_new(variants, describe_variant(standings, i));
  for (size_t i = 0; i < arrlenu(standings->results->programs); i++)
    if (standings->is_counted[i]) json_array_append_new(counted, json_integer((json_int_t)i));
  for (size_t seeds = 1; seeds <= MAX_REPEATS; seeds++)
    json_array_append_new(reaches, json_real(interval_reach(seeds)));
  json_object_set_new(data, "variants", variants);
  json_object_set_new(data, "comparable", counted);
  json_object_set_new(data, "reaches", reaches);
  json_object_set_new(data, "unseen_step", json_real(UNSEEN_STEP));
  json_object_set_new(data, "has_overhead", json_boolean(standings->has_overhead));
}

static void add_prices(const Standings *standings, json_t *data) {
  Price *prices = prices_of(standings);
  json_t *list = prices ? json_array() : json_null();
  for (const Price *price = prices; price < prices + arrlen(prices); price++) {
    json_t *object = json_object();
#define PUT(figure) json_object_set_new(object, #figure, number_or_null(price->figure))
    PUT(speedup_in_time), PUT(area_mm2), PUT(luts), PUT(power_mw), PUT(fo4), PUT(fmax_mhz);
    PUT(sm_share), PUT(scaled_power_mw), PUT(cycle_fo4), PUT(meets_clock);
    PUT(leads_in_area), PUT(leads_in_power), PUT(leads_in_delay);
#undef PUT
    json_array_append_new(list, object);
  }
  json_object_set_new(data, "prices", list);
  arrfree(prices);
}

json_t *report_sweep_data(const char *folder, Error *error) {
  SweepPage sweep = {.folder = folder};
  const Results *results = &sweep.results;
  json_t *data = NULL;
  if (results_read(&sweep.results, folder, error)) {
    json_t *runs = json_array();
    sweep.legend = profile_legend();
    for (size_t program = 0; program < arrlenu(results->programs); program++) {
      json_t *row = json_array();
      for (size_t variant = 0; variant < arrlenu(results->variants); variant++)
        json_array_append_new(row, describe_run(&sweep, program, variant));
      json_array_append_new(runs, row);
    }
    data = json_pack("{so so so so}", "columns", string_array(results->table.rows[0]), "programs",
                     string_array(results->programs), "legend", sweep.legend, "runs", runs);
    Standings standings = standings_of(results);
    add_standings(&standings, data);
    add_prices(&standings, data);
    standings_free(&standings);
    char *mark = file_in_folder(&sweep, UNFINISHED_MARK);
    json_object_set_new(data, "is_outdated", json_boolean(mark));
    free(mark);
  }
  results_free(&sweep.results);
  return data;
}
