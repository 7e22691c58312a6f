/* Making results.csv from the jobs' files. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include <assert.h>
#include "base/file.h"
#include "base/json.h"
#include "csim/counters/counters.h"
#include "sw/sweep/compare.h"
#include "sw/sweep/cost.h"
#include "sw/sweep/facts.h"
#include "sw/sweep/repeat.h"
#include "sw/sweep/results.h"
#include "sw/sweep/sweep.h"

/* What a refresh of DRAM costs a short run, whose few seeds may all miss it. Two runs under one
 * seed mostly meet the same refresh, so a speed-up needs no such allowance. */
enum { REFRESH_CYCLES = 100 };

/* The schedulers' own counters, as the keys of an object. One run speaks for each combination. */
static json_t *find_own_counters(const Sweep *sweep) {
  json_t *names = json_object();
  size_t step = sweep->study->combinations;
  for (size_t combination = 0; combination < step; combination++) {
    for (size_t job = combination; job < sweep_job_count(sweep); job += step) {
      Facts facts = {0};
      char *path = job_path(sweep, job, "", ".json");
      Error ignored = {0}; /* its row will say so */
      bool is_read = job_has_ended(sweep, job) && facts_read(&facts, path, &ignored);
      error_clear(&ignored);
      free(path);
      const char *name;
      json_t *value;
      json_object_foreach(json_object_get(facts.stats, "total"), name, value) {
        if (has_prefix(name, "stat_")) json_object_set(names, name, value);
      }
      bool has_run = is_read && facts.main_kernel;
      facts_free(&facts);
      if (has_run) break;
    }
  }
  return names;
}

static void add_header(Table *table, const Study *study, const Costs *costs, json_t *own_counters) {
  table_start_row(table);
  table_add(table, "program");
  for (size_t i = 0; i < arrlenu(study->axes); i++) table_add(table, "%s", study->axes[i].name);
  table_add(table, "status");
  for (size_t i = 0; i < COUNTER_COUNT; i++) table_add(table, "%s", counter_names[i]);
  for (void *at = json_object_iter(own_counters); at; at = json_object_iter_next(own_counters, at))
    table_add(table, "%s", json_object_iter_key(at));
  table_add(table, "registers");
  table_add(table, "blocks_per_sm");
  table_add(table, "clock_mhz");
  costs_add_header(costs, table);
  for (size_t i = 0; i < RESULTS_COLUMNS; i++) table_add(table, "%s", results_columns[i].name);
  for (size_t i = 0; i < REPEATED_COUNTERS; i++)
    table_add(table, REPEATS_PREFIX "%s", repeated_counters[i]);
}

typedef struct {
  const Sweep *sweep;
  Table *table;
  Costs costs;
  json_t *own_counters;
  Status worst;
  /* The first run of the present program that succeeded; no stats if there is none yet. */
  size_t model;
  json_t *model_stats;
  struct {
    char *key;
    size_t value;
  } *writers; /* how many runs wrote each file */
} Gathering;

/* These fill a row's `cells` of columns.def with texts that it then owns. `stats` is NULL if the
 * run failed. */
static void put_differences(char **cells, Gathering *gathering, size_t job, json_t *stats,
                            const Inputs *used) {
  const Sweep *sweep = gathering->sweep;
  if (job % sweep->study->combinations == 0) {
    json_decref(gathering->model_stats);
    gathering->model_stats = NULL;
  }
  bool compares = stats && gathering->model_stats;
  char *out = job_path(sweep, job, "logs/", ".out");
  char *model_out = job_path(sweep, gathering->model, "logs/", ".out");
  char *model = job_variant(sweep, gathering->model);
  char *output = compares ? compare_output(out, model_out, model) : NULL;
  if (compares && !output) {
    Receipt receipt = job_receipt(sweep, gathering->model);
    output = compare_files(used, &receipt.inputs, model);
    receipt_free(&receipt);
  }
  cells[COLUMN_OUTPUT_DIFFERS] = output;
  if (compares)
    cells[COLUMN_LAUNCHES_DIFFER] = compare_launches(stats, gathering->model_stats, model);
  if (stats && !compares) gathering->model = job, gathering->model_stats = json_incref(stats);
  free(out);
  free(model_out);
  free(model);
}

static void count_writes(Gathering *gathering, const Inputs *inputs) {
  for (const Input *each = inputs->list; each < inputs->list + arrlen(inputs->list); each++) {
    if (each->kind != INPUT_WRITTEN) continue;
    size_t before = shget(gathering->writers, each->path);
    shput(gathering->writers, each->path, before + 1);
  }
}

static void tell_of_shared_files(const Gathering *gathering) {
  enum { MAX_TOLD = 3 };
  for (size_t i = 0, told = 0; i < shlenu(gathering->writers) && told < MAX_TOLD; i++) {
    if (gathering->writers[i].value < 2) continue;
    fprintf(stderr, "heddle: %zu runs took turns to write %s; it is as the last one left it\n",
            gathering->writers[i].value, gathering->writers[i].key);
    told++;
  }
}

static void put_setting(char **cells, const Study *study, size_t combination) {
  RunOptions options = {0};
  Error ignored = {0}; /* the run's failure says it */
  cells[COLUMN_SETTING] = study_setting(study, combination);
  if (study_options(study, combination, &options, &ignored))
    cells[COLUMN_IDEAL] = bounds_in_force(&options.config);
  error_clear(&ignored);
  run_options_free(&options);
}

/* The half-width of a sampled run's interval, as a share of its cycles; NAN for any other run. */
static double sampling_error(const json_t *stats) {
  const json_t *sampling = json_object_get(stats, "sampling");
  if (!json_is_true(json_object_get(sampling, "estimate"))) return NAN;
  double cycles = json_number_at(stats, "total.cycles");
  return fmax(json_number_value(json_object_get(sampling, "cycles_high")) / cycles - 1,
              cycles / json_number_value(json_object_get(sampling, "cycles_low")) - 1);
}

static char *if_number(const char *format, double value) {
  return isfinite(value) ? xasprintf(format, value) : NULL;
}

static void put_interval(char **cells, const Sweep *sweep, size_t job, const Receipt *receipt,
                         const json_t *stats, size_t count) {
  double cycles[MAX_REPEATS], error = sampling_error(stats);
  for (size_t i = 0; i < count; i++) cycles[i] = (double)receipt->readings[i].counts[0];
  Figure figure = figure_of(cycles, count);
  double refresh = count > 1 ? REFRESH_CYCLES / cycles[0] : 0;
  figure.doubt = hypot(hypot(figure.doubt, log1p(refresh)), log1p(fmax(error, 0)));
  Interval interval = figure_interval(&figure);
  if (!isnan(error)) cells[COLUMN_ESTIMATE] = xstrdup("1");
  cells[COLUMN_SAMPLING_ERROR] = if_number("%.6f", error);
  cells[COLUMN_CYCLES_LOW] = if_number("%.0f", floor(interval.low));
  cells[COLUMN_CYCLES_HIGH] = if_number("%.0f", ceil(interval.high));
  if (figure.count && count < sweep->study->repeats)
    cells[COLUMN_NOT_REPEATED] = repeat_obstacle(sweep, job, receipt);
}

static void add_cells(Table *table, char **cells, const json_t *streams) {
  for (size_t i = 0; i < RESULTS_COLUMNS; i++)
    if (results_columns[i].kind == CELL_STREAMS)
      table_add_number(table, json_object_get(streams, results_columns[i].name));
    else
      table_take(table, cells[i]);
}

static void add_repeats(Table *table, const Receipt *receipt, size_t count) {
  for (size_t counter = 0; counter < REPEATED_COUNTERS; counter++) {
    char *values = xstrdup("");
    for (size_t i = 1; i < count; i++) {
      char value[sizeof "18446744073709551615"];
      snprintf(value, sizeof value, "%" PRIu64, receipt->readings[i].counts[counter]);
      words_append(&values, " ", value);
    }
    table_take(table, values);
  }
}

static void add_row(Gathering *gathering, size_t job) {
  const Sweep *sweep = gathering->sweep;
  Table *table = gathering->table;
  size_t combination = job % sweep->study->combinations;
  Receipt receipt = job_receipt(sweep, job);
  char *path = job_path(sweep, job, "", ".json"), *log = job_path(sweep, job, "logs/", ".log");
  Facts facts = {0};
  Error unreadable = {0};
  if (job_has_ended(sweep, job)) facts_read(&facts, path, &unreadable);
  bool is_lost = !receipt.status && unreadable.message;
  int status = is_lost ? STATUS_UNABLE : receipt.status;
  if (status && gathering->worst != STATUS_MISMATCH)
    gathering->worst = status == STATUS_MISMATCH ? STATUS_MISMATCH : STATUS_UNABLE;

  table_start_row(table);
  table_add(table, "%s", job_program(sweep, job)->label);
  for (size_t axis = 0; axis < arrlenu(sweep->study->axes); axis++)
    table_take(table, study_cell(sweep->study, combination, axis));
  table_add(table, "%d", status);
  const json_t *total = json_object_get(facts.stats, "total");
  for (size_t i = 0; i < COUNTER_COUNT; i++)
    table_add_number(table, json_object_get(total, counter_names[i]));
  json_t *own = gathering->own_counters;
  for (void *at = json_object_iter(own); at; at = json_object_iter_next(own, at))
    table_add_number(table, json_object_get(total, json_object_iter_key(at)));
  table_add_number(table, json_object_get(facts.main_kernel, "registers"));
  table_add_number(table, json_object_get(facts.main_kernel, "blocks_per_sm"));
  table_add_number(table, json_at(facts.stats, "config.clock_mhz"));
  costs_add_cells(&gathering->costs, combination, table);

  char *cells[RESULTS_COLUMNS] = {
      [COLUMN_STATS] = xstrdup(facts.stats ? basename(path) : ""),
      [COLUMN_VERSION] = xasprintf("%d", RESULTS_VERSION),
      [COLUMN_FAILURE] = xstrdup(is_lost ? unreadable.message : receipt.failure),
      [COLUMN_LOG] = xasprintf("logs/%s", basename(log))};
  json_t *stats = status ? NULL : facts.stats;
  /* A receipt may hold more repeats than the study now wants. */
  size_t seeds = stats ? MIN(arrlenu(receipt.readings), sweep->study->repeats) : 0;
  put_differences(cells, gathering, job, stats, &receipt.inputs);
  put_setting(cells, sweep->study, combination);
  put_interval(cells, sweep, job, &receipt, stats, seeds);
  add_cells(table, cells, json_object_get(facts.stats, "streams"));
  add_repeats(table, &receipt, seeds);
  assert(arrlenu(arrlast(table->rows)) == arrlenu(table->rows[0]));
  count_writes(gathering, &receipt.inputs);

  error_clear(&unreadable);
  facts_free(&facts);
  receipt_free(&receipt);
  free(path);
  free(log);
}

Status sweep_gather(const Sweep *sweep, Table *table, Error *error) {
  Gathering gathering = {.sweep = sweep, .table = table, .own_counters = find_own_counters(sweep)};
  sh_new_arena(gathering.writers);
  if (!costs_measure(&gathering.costs, sweep->study, error)) {
    costs_free(&gathering.costs);
    gathering.costs = (Costs){0};
  }
  add_header(table, sweep->study, &gathering.costs, gathering.own_counters);
  for (size_t job = 0; job < sweep_job_count(sweep); job++) add_row(&gathering, job);
  tell_of_shared_files(&gathering);
  shfree(gathering.writers);
  json_decref(gathering.own_counters);
  json_decref(gathering.model_stats);
  costs_free(&gathering.costs);
  return gathering.worst;
}
