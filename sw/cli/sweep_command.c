/* heddle sweep: runs a study, and writes and prints its results. */
#include <string.h>

#include "base/file.h"
#include "base/number.h"
#include "base/output.h"
#include "base/paths.h"
#include "sw/cli/command.h"
#include "sw/sweep/environment.h"
#include "sw/sweep/interrupt.h"
#include "sw/sweep/price.h"
#include "sw/sweep/search.h"
#include "sw/sweep/sweep.h"

enum { MAX_JOBS = 4096 };

static const Option sweep_options[] = {
    {"output", "DIR", "the folder for results.csv, and each run's stats and log", 'o'},
    {"jobs", "N", "cores to use, or Slurm tasks at once (default: all)", 'j'},
    {"slurm", NULL, "run as a Slurm job array, and wait for it", 0},
    {"rtl", "FILE.v", "your scheduler, in every run", 0},
    {"repeats", "N", "times to make each run, for its interval (default 5; 1 for no interval)", 0},
    {"bounds", NULL, "add what ideal barriers, MSHRs, fetch and reuse would gain", 0},
    {"synth", "TARGET", "add each scheduler's cost: asic, ice40 or xilinx", 0},
    {"task", "N", "do only task N of the job array; --slurm passes this", 0},
    {0}};

static bool count_jobs(const Arguments *arguments, unsigned *jobs, Error *error) {
  const char *text = option_value(arguments, "jobs");
  uint64_t count = option_value(arguments, "slurm") ? 0 : sweep_cores();
  if (text && !parse_whole("--jobs", text, 1, MAX_JOBS, &count, error)) return false;
  *jobs = (unsigned)count;
  return true;
}

static char *results_path(const Sweep *sweep) { return xasprintf("%s/results.csv", sweep->folder); }
static char *mark_path(const Sweep *sweep) {
  return xasprintf("%s/" UNFINISHED_MARK, sweep->folder);
}

/* Before the runs, so that a user's own results.csv is neither lost nor found too late. */
static bool prepare_folder(const Sweep *sweep, Error *error) {
  char *results = results_path(sweep), *logs = xasprintf("%s/logs", sweep->folder);
  char *mark = mark_path(sweep);
  bool ok = make_folders(sweep->folder, error) && output_check(results, FILE_RESULTS, error) &&
            make_folders(logs, error) && file_write(mark, "", 0, error);
  free(mark);
  free(results);
  free(logs);
  return ok;
}

static int publish(const Sweep *sweep, Error *error) {
  Table table = {0};
  Results results = {0};
  char *path = results_path(sweep);
  Status status = sweep_gather(sweep, &table, error);
  bool is_written = table_write(&table, path, FILE_RESULTS, error);
  table_free(&table);
  char *mark = mark_path(sweep);
  if (is_written) remove(mark);
  free(mark);
  if (is_written && results_read(&results, sweep->folder, error)) {
    Standings standings = standings_of(&results);
    standings_print(&standings, stdout);
    prices_print(&standings, stdout);
    standings_free(&standings);
  }
  results_free(&results);
  free(path);
  return (int)status;
}

static bool read_request(const Arguments *arguments, StudyRequest *request, Error *error) {
  const char *repeats = option_value(arguments, "repeats");
  uint64_t count = 0;
  if (repeats && !parse_whole("--repeats", repeats, 1, MAX_REPEATS, &count, error)) return false;
  *request = (StudyRequest){option_values(arguments, "rtl"), (unsigned)count,
                            .wants_bounds = option_value(arguments, "bounds")};
  return true;
}

static bool read_study(const Arguments *arguments, const StudyRequest *request, Study *study,
                       Error *error) {
  const char *synth = option_value(arguments, "synth");
  return study_read(study, arguments->operands[0], request, error) &&
         (!synth || study_set_synth(study, synth, error));
}

static int do_task(const Arguments *arguments, Sweep sweep, StudyRequest request, Error *error) {
  Study study = {0};
  uint64_t task;
  char **candidates = sweep_slurm_candidates(&sweep, &request.is_tuning, error);
  request.candidates = candidates;
  sweep.study = &study;
  bool ok =
      !error->message &&
      parse_whole("--task", option_value(arguments, "task"), 0, STUDY_MAX_RUNS, &task, error) &&
      read_study(arguments, &request, &study, error) && sweep_slurm_task(&sweep, task, error);
  study_free(&study);
  strings_free(candidates);
  return ok ? STATUS_OK : STATUS_UNABLE;
}

/* After a search, the study is read again: with the best candidate, and without the programs that
 * chose it. */
static int do_sweep(const Arguments *arguments, Sweep sweep, StudyRequest request, Error *error) {
  SweepRunner *run = option_value(arguments, "slurm") ? sweep_on_slurm : sweep_locally;
  Study study;
  SearchOutcome outcome = {0};
  sweep.study = &study;
  bool ok = read_study(arguments, &request, &study, error) && prepare_folder(&sweep, error);
  for (size_t i = 0; ok && i < arrlenu(study.notes); i++)
    fprintf(stderr, "heddle: %s\n", study.notes[i]);
  if (ok && study.search.parameters) ok = search_run(&sweep, run, &outcome, error);
  if (ok && outcome.best) {
    study_free(&study);
    request.candidates = outcome.best;
    ok = read_study(arguments, &request, &study, error);
  }
  ok = ok && (interrupt_signal() || run(&sweep, error));
  interrupt_release(); /* no run is left to put in order, and synthesis may take minutes */
  int status = STATUS_UNABLE;
  if (ok && interrupt_signal()) {
    fputs("heddle: interrupted; the same command goes on from here\n", stderr);
    status = 128 + interrupt_signal();
  } else if (ok) {
    if (outcome.summary) printf("%s\n\n", outcome.summary);
    status = publish(&sweep, error);
    if (outcome.has_mismatch) status = STATUS_MISMATCH;
  }
  study_free(&study);
  search_outcome_free(&outcome);
  return status;
}

static int sweep_study(const Arguments *arguments, Error *error) {
  const char *output = option_value(arguments, "output");
  if (arguments->operand_count != 1 || !output || !*output)
    return fail(error, "usage: heddle sweep STUDY.ini -o DIR [--jobs N] [--slurm]");
  StudyRequest request;
  Sweep sweep = {0};
  if (!read_request(arguments, &request, error) || !count_jobs(arguments, &sweep.jobs, error))
    return STATUS_UNABLE;
  char *folder = absolute_path(output);
  sweep.folder = folder;
  sweep.environment = environment_describe();
  interrupt_catch();
  int status =
      (option_value(arguments, "task") ? do_task : do_sweep)(arguments, sweep, request, error);
  free(folder);
  free(sweep.environment);
  return status;
}

const Command sweep_command = {
    .name = "sweep",
    .usage = "STUDY.ini -o DIR [options]",
    .summary = "Run programs under every combination of some options, and compare them.",
    .details =
        "Run it again to resume, or to redo what has changed. A study looks like this:\n"
        "  [programs]\n"
        "  heat = jacobi 192 6\n"
        "  [options]\n"
        "  warp-sched = gto lrr baws   ; the first is the baseline",
    .example = "heddle sweep study.ini -o results",
    .options = sweep_options,
    .run = sweep_study,
};
