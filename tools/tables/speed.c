/* The tables of docs/speed.md. Runs go one at a time on one thread, and a job's time is
 * its least. */
#include <string.h>

#include "base/number.h"
#include "sw/sweep/results.h"
#include "tools/tables/measure.h"
#include "tools/tables/tables.h"

enum { ENGINE_RUNS = 3, GROWTH_RUNS = 5, MOST_GROWTH = 11 /* of time, for ten times the input */ };
enum { FUNCTIONAL, MODEL, RTL, LOCKSTEP, PEER, SIMULATORS };
static const char *const engines[] = {"functional", "model", "rtl", "lockstep"};

static double peer_seconds(const char *peer, const char *job) {
  Seconds seconds = {0};
  for (int is_timed = 0; is_timed <= 1; is_timed++) {
    Process command = {0};
    int name = (int)strcspn(job, " ");
    add_words(&command, "%s sw/workloads/%.*s.cu%s", peer, name, job, job + name);
    if (!is_timed) process_setenv(&command, "BUILD_ONLY", "1");
    seconds = time_of(&command);
  }
  return MIN(seconds.wall, seconds.cpu);
}

static void add_against_peer(Table *table, const double *rates) {
  table_add(table, "%.4f", rates[PEER]);
  table_add(table, "%.0fx", rates[MODEL] / rates[PEER]);
  table_add(table, "%.0fx", rates[LOCKSTEP] / rates[PEER]);
}

static void add_job(Table *table, const char *job, const char *options, double peers_seconds,
                    double *rates) {
  add_row(table, job);
  double millions = 0;
  for (size_t engine = 0; engine < COUNT_OF(engines); engine++) {
    Run best = {0};
    for (int i = 0; i < ENGINE_RUNS; i++)
      keep_best(&best, heddle_run("--threads 1 --engine %s %s %s", engines[engine], options, job));
    rates[engine] = best.warp_instructions / 1e6 / best.seconds;
    if (engine == MODEL) millions = best.warp_instructions / 1e6;
    table_add(table, "%.2f, %.0f MB", rates[engine], best.peak_bytes / 1e6);
  }
  rates[PEER] = millions / peers_seconds;
  add_against_peer(table, rates);
}

bool engines_command(char **operands, Error *error) {
  (void)error;
  const char *options = operands[1] ? operands[1] : "", *peer = getenv("PEER");
  if (peer && !*peer) peer = NULL;
  Table jobs = read_table(operands[0]), table = {0};
  add_row(&table, "job");
  for (size_t i = 0; i < COUNT_OF(engines); i++) table_add(&table, "%s", engines[i]);
  const char *peer_headings[] = {peer ? "peer" : "peer, as once recorded", "model/peer",
                                 "lockstep/peer"};
  for (size_t i = 0; i < COUNT_OF(peer_headings); i++) table_add(&table, "%s", peer_headings[i]);

  double *rates = NULL, means[SIMULATORS];
  for (size_t row = 1; row < arrlenu(jobs.rows); row++) {
    const char *job = cell(&jobs, row, "job");
    double seconds =
        peer ? peer_seconds(peer, job) : strtod(cell(&jobs, row, "peer_seconds"), NULL);
    add_job(&table, job, options, seconds, arraddnptr(rates, SIMULATORS));
  }
  for (size_t i = 0; i < SIMULATORS; i++)
    means[i] = geometric_mean(rates + i, arrlenu(rates) / SIMULATORS, SIMULATORS);
  add_row(&table, "geometric mean");
  for (size_t i = 0; i < COUNT_OF(engines); i++) table_add(&table, "%.2f", means[i]);
  add_against_peer(&table, means);

  puts("Millions of warp instructions a second, and peak memory.\n");
  finish_table(&table);
  table_free(&jobs);
  arrfree(rates);
  return true;
}

static void add_size(Table *table, const char *arguments, Run run) {
  table_add(table, "`%s`", arguments);
  table_add(table, "%.2f s", run.seconds);
  table_add(table, "%.0f MB", run.peak_bytes / 1e6);
}

/* Here and below, the jobs take turns, so that a slow spell of the host does not fall on one. */
bool growth_command(char **operands, Error *error) {
  Table pairs = read_table(operands[0]), table = {0};
  add_row(&table, "What grows", "Input", "Time", "Peak memory", "Ten times the input", "Time",
          "Peak memory", "Ratio of times");
  for (size_t row = 1; row < arrlenu(pairs.rows); row++) {
    const char *what = cell(&pairs, row, "what"), *program = cell(&pairs, row, "program");
    const char *inputs[] = {cell(&pairs, row, "small"), cell(&pairs, row, "large")};
    Run runs[2] = {0};
    for (int i = 0; i < 2 * GROWTH_RUNS; i++)
      keep_best(&runs[i % 2],
                heddle_run("--threads 1 --engine model %s %s", program, inputs[i % 2]));
    double ratio = runs[1].seconds / runs[0].seconds;
    add_row(&table, what);
    for (int i = 0; i < 2; i++) add_size(&table, inputs[i], runs[i]);
    table_add(&table, "%.1f", ratio);
    if (!(ratio <= MOST_GROWTH))
      add_miss(error, "%s: ten times the input takes %.1f times as long, which is above %d", what,
               ratio, MOST_GROWTH);
  }
  finish_table(&table);
  table_free(&pairs);
  return !error->message;
}

bool policies_command(char **operands, Error *error) {
  uint64_t rounds;
  if (!parse_whole("ROUNDS", operands[0], 1, 1000, &rounds, error)) return false;
  char **names = heddle_list("warp-scheds");
  Run *best = xcalloc(arrlenu(names), sizeof *best), gto = {0};
  while (rounds--)
    for (size_t i = 0; i < arrlenu(names); i++) {
      keep_best(&best[i], heddle_run("--threads 1 --warp-sched %s %s", names[i], operands[1]));
      if (!strcmp(names[i], "gto")) gto = best[i];
    }

  Table table = {0};
  add_row(&table, "Policy");
  for (size_t i = 0; i < arrlenu(names); i++) table_add(&table, "`%s`", names[i]);
  add_row(&table, "Speed");
  for (size_t i = 0; i < arrlenu(names); i++)
    table_add(&table, "%.2f", gto.seconds / best[i].seconds);
  finish_table(&table);
  strings_free(names);
  free(best);
  return true;
}
