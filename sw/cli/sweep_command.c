/* heddle sweep: runs a study, and writes and prints its results. */
#include <sched.h>
#include <string.h>

#include "base/file.h"
#include "base/number.h"
#include "base/output.h"
#include "base/paths.h"
#include "sw/cli/command.h"
#include "sw/sweep/environment.h"
#include "sw/sweep/interrupt.h"
#include "sw/sweep/price.h"
#include "sw/sweep/sweep.h"

enum { MAX_JOBS = 4096 };

static const Option sweep_options[] = {
    {"output", "DIR", "the folder for results.csv, and each run's stats and log", 'o'},
    {"jobs", "N", "runs at once (default: every core, or what Slurm allows)", 'j'},
    {"slurm", NULL, "run as a Slurm job array, and wait for it", 0},
    {"rtl", "FILE.v", "your scheduler, in every run", 0},
    {"synth", "TARGET", "add each scheduler's cost: asic, ice40 or xilinx", 0},
    {"task", "N", "do only task N of the job array; --slurm passes this", 0},
    {0}};

static bool count_jobs(const Arguments *arguments, unsigned *jobs, Error *error) {
  const char *text = option_value(arguments, "jobs");
  cpu_set_t cores;
  uint64_t count = 1;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) count = (uint64_t)CPU_COUNT(&cores);
  if (option_value(arguments, "slurm")) count = 0;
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
  bool is_written = table_write(&table, path, error);
  table_free(&table);
  char *mark = mark_path(sweep);
  if (is_written) remove(mark);
  free(mark);
  if (is_written && results_read(&results, sweep->folder, error)) {
    results_print(&results, stdout);
    prices_print(&results, stdout);
  }
  results_free(&results);
  free(path);
  return (int)status;
}

static int run_sweep(const Arguments *arguments, const Sweep *sweep, Error *error) {
  const char *task = option_value(arguments, "task");
  uint64_t number;
  interrupt_catch();
  if (task) {
    bool ok = parse_whole("--task", task, 0, STUDY_MAX_RUNS, &number, error) &&
              sweep_slurm_task(sweep, number, error);
    return ok ? STATUS_OK : STATUS_UNABLE;
  }
  if (!(option_value(arguments, "slurm") ? sweep_on_slurm : sweep_locally)(sweep, error))
    return STATUS_UNABLE;
  if (!interrupt_signal()) return publish(sweep, error);
  fputs("heddle: interrupted; the same command goes on from here\n", stderr);
  return 128 + interrupt_signal();
}

static int sweep_study(const Arguments *arguments, Error *error) {
  const char *output = option_value(arguments, "output"), *synth = option_value(arguments, "synth");
  if (arguments->operand_count != 1 || !output || !*output)
    return fail(error, "usage: heddle sweep STUDY.ini -o DIR [--jobs N] [--slurm]");
  Study study;
  char *folder = absolute_path(output);
  Sweep sweep = {&study, folder, .environment = environment_describe()};
  bool ok = study_read(&study, arguments->operands[0], option_values(arguments, "rtl"), error) &&
            (!synth || study_set_synth(&study, synth, error)) &&
            count_jobs(arguments, &sweep.jobs, error) &&
            (option_value(arguments, "task") || prepare_folder(&sweep, error));
  int status = ok ? run_sweep(arguments, &sweep, error) : STATUS_UNABLE;
  study_free(&study);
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
