/* Sampled runs against full ones. */
#include <math.h>

#include "base/alloc.h"
#include "tools/tables/measure.h"
#include "tools/tables/tables.h"

#define MOST_ERROR 3.0 /* per cent */
#define LEAST_GAIN 5.0

enum { SAMPLED_RUNS = 3 };

typedef struct {
  double launches, timed, cycles, overhead, high, seconds;
} Figures;

static Figures measure(const char *options, const char *job, bool samples) {
  Process command = {0};
  process_add(&command, "heddle", "run", "--launch-entries", "0", "--stats", scratch_file(REPORT));
  add_words(&command, "%s %s %s", options, samples ? "--sample" : "", job);
  json_t *stats = report_of(&command);
  Figures figures = {.launches = number_at(stats, "launches"),
                     .timed = samples ? number_at(stats, "sampling.timed_launches") : 0,
                     .cycles = number_at(stats, "total.cycles"),
                     .overhead = number_at(stats, "total.launch_cycles"),
                     .high = samples ? number_at(stats, "sampling.cycles_high") : 0,
                     .seconds = number_at(stats, "host.seconds")};
  json_decref(stats);
  return figures;
}

bool sampling_command(char **operands, Error *error) {
  Table jobs = read_table(operands[0]), table = {0};
  const char *options = operands[1] ? operands[1] : "";
  add_row(&table, "Program", "Launches", "Timed", "Error", "Interval",
          "Error without launch overhead", "Full run", "Sampled", "Gain");
  for (size_t row = 1; row < arrlenu(jobs.rows); row++) {
    const char *what = cell(&jobs, row, "what"), *job = cell(&jobs, row, "job");
    Figures full = measure(options, job, false), sampled = measure(options, job, true);
    for (int i = 1; i < SAMPLED_RUNS; i++)
      sampled.seconds = fmin(sampled.seconds, measure(options, job, true).seconds);
    double off = 100 * (sampled.cycles - full.cycles), gain = full.seconds / sampled.seconds;
    add_row(&table, what);
    table_add(&table, "%.0f", full.launches);
    table_add(&table, "%.0f", sampled.timed);
    table_add(&table, "%+.2f%%", off / full.cycles);
    table_add(&table, "±%.2f%%", 100 * (sampled.high - sampled.cycles) / full.cycles);
    table_add(&table, "%+.2f%%", off / (full.cycles - full.overhead));
    table_add(&table, "%.1f s", full.seconds);
    table_add(&table, "%.2f s", sampled.seconds);
    table_add(&table, "%.1fx", gain);
    if (!(fabs(off / full.cycles) <= MOST_ERROR && gain >= LEAST_GAIN))
      add_miss(error, "%s: sampling must be within %.0f%% and %.0f times as fast", what, MOST_ERROR,
               LEAST_GAIN);
  }
  finish_table(&table);
  table_free(&jobs);
  return !error->message;
}
