#include "sw/sweep/job.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/output.h"
#include "base/paths.h"
#include "base/process.h"
#include "sw/sweep/fingerprint.h"
#include "sw/sweep/interrupt.h"

enum { NAME_BYTES = 120, DONE_VERSION = 1 };

typedef struct {
  uint32_t version;
  int32_t status;
  Fingerprint fingerprint;
} Done;

static const StudyProgram *program_of(const Sweep *sweep, size_t job) {
  return &sweep->study->programs[job / sweep->study->combinations];
}

static const Choice *choice_of(const Sweep *sweep, size_t job, size_t axis) {
  return study_choice(sweep->study, job % sweep->study->combinations, axis);
}

static void extend(char **text, const char *separator, const char *more) {
  char *longer = xasprintf("%s%s%s", *text, separator, more);
  free(*text);
  *text = longer;
}

char *job_title(const Sweep *sweep, size_t job) {
  char *title = xstrdup(program_of(sweep, job)->label);
  for (size_t axis = 0; axis < arrlenu(sweep->study->axes); axis++)
    if (arrlenu(sweep->study->axes[axis].choices) > 1)
      extend(&title, " ", choice_of(sweep, job, axis)->name);
  return title;
}

/* A name does not depend on the study's other runs, so it survives their coming and going. Its
 * digest keeps apart those that become alike when made safe for a file. */
char *job_path(const Sweep *sweep, size_t job, const char *subfolder, const char *suffix) {
  char *name = xstrdup(program_of(sweep, job)->label);
  Digest digest = {0};
  digest_text(&digest, name);
  for (size_t axis = 0; axis < arrlenu(sweep->study->axes); axis++) {
    extend(&name, "-", basename(choice_of(sweep, job, axis)->name));
    digest_text(&digest, sweep->study->axes[axis].name);
    digest_text(&digest, choice_of(sweep, job, axis)->name);
  }
  for (char *at = name; *at; at++)
    if (!isalnum((unsigned char)*at) && (*at != '-' || at == name)) *at = '_';
  char *path = xasprintf("%s/%s%.*s-%08x%s", sweep->folder, subfolder, NAME_BYTES, name,
                         (uint32_t)digest.low, suffix);
  free(name);
  return path;
}

static Done read_done(const Sweep *sweep, size_t job) {
  char *path = job_path(sweep, job, "logs/", ".done");
  FILE *file = fopen(path, "re");
  Done done;
  if (!file || fread(&done, sizeof done, 1, file) != 1 || done.version != DONE_VERSION)
    done = (Done){.status = JOB_UNFINISHED};
  if (file) fclose(file);
  free(path);
  return done;
}

int job_status(const Sweep *sweep, size_t job) { return read_done(sweep, job).status; }

static bool is_current(const Sweep *sweep, size_t job, Digest setup) {
  Done done = read_done(sweep, job);
  char *stats = job_path(sweep, job, "", ".json"), *path = job_path(sweep, job, "logs/", ".done");
  bool holds = done.status == 0 && fingerprint_holds(&done.fingerprint, setup, sweep->study,
                                                     program_of(sweep, job), stats);
  if (!holds) unlink(path);
  free(path);
  free(stats);
  return holds;
}

static Digest setup_of(const Sweep *sweep, size_t job) {
  return fingerprint_setup(sweep->study, program_of(sweep, job), job % sweep->study->combinations);
}

bool job_check(const Sweep *sweep, size_t job) {
  return is_current(sweep, job, setup_of(sweep, job));
}

/* An output that the study asks for, such as a waveform, gets the run's name in front. */
static void add_setting(Process *process, const Sweep *sweep, size_t job, const Setting *setting) {
  if (!strcmp(setting->name, "folder")) return;
  if (!run_option_is_output(setting->name)) {
    process_addf(process, "--%s=%s", setting->name, setting->value);
    return;
  }
  char *stem = job_path(sweep, job, "", "");
  process_addf(process, "--%s=%s-%s", setting->name, stem, basename(setting->value));
  free(stem);
}

/* The status of heddle run, or -1. */
static int execute(const Sweep *sweep, size_t job, const char *stats, Error *error) {
  RunOptions options = {0};
  char *heddle = install_path("bin/heddle"), *log = job_path(sweep, job, "logs/", ".log");
  Process process = {.folder = sweep->study->folder, .log = log};
  process_add(&process, heddle, "run", "--stats", stats, "--detail=512"); /* runs may be many */
  bool ok = study_options(sweep->study, job % sweep->study->combinations, &options, error);
  for (size_t i = 0; i < arrlenu(options.settings); i++)
    add_setting(&process, sweep, job, &options.settings[i]);
  process_add(&process, "--");
  char **command = program_of(sweep, job)->command;
  for (size_t i = 0; i < arrlenu(command); i++) process_add(&process, command[i]);
  int status = ok && process_start(&process, error) ? interrupt_wait(process.pid) : -1;
  process_free(&process);
  run_options_free(&options);
  free(heddle);
  free(log);
  return status;
}

static bool run_and_record(const Sweep *sweep, size_t job, Digest setup, Error *error) {
  char *stats = job_path(sweep, job, "", ".json"), *path = job_path(sweep, job, "logs/", ".done");
  unlink(stats);
  Done done = {DONE_VERSION,
               .fingerprint = fingerprint_begin(setup, sweep->study, program_of(sweep, job))};
  done.status = execute(sweep, job, stats, error);
  fingerprint_end(&done.fingerprint, sweep->study, program_of(sweep, job), stats);
  bool was_cut_short = interrupt_signal() && done.status != 0;
  if (was_cut_short) unlink(stats);
  bool ok = done.status >= 0 && (was_cut_short || file_write(path, &done, sizeof done, error));
  free(stats);
  free(path);
  return ok;
}

JobResult job_run(const Sweep *sweep, size_t job, Error *error) {
  char *path = job_path(sweep, job, "logs/", ".lock");
  int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (lock < 0) fail(error, "cannot write %s: %s", path, strerror(errno));
  free(path);
  if (lock < 0) return JOB_LOST;
  flock(lock, LOCK_EX); /* some shared file systems have no locks; the run goes on without */
  Digest setup = setup_of(sweep, job);
  JobResult result = is_current(sweep, job, setup) || interrupt_signal() ? JOB_WAS_CURRENT
                     : run_and_record(sweep, job, setup, error)          ? JOB_RAN
                                                                         : JOB_LOST;
  close(lock);
  return result;
}
