/* A sweep as a Slurm job array. Task T runs jobs T, T + 1000 and so on, since Slurm by default
 * allows no larger array. The nodes must share this install, the study's folder and DIR. */
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/output.h"
#include "base/paths.h"
#include "base/process.h"
#include "sw/sweep/interrupt.h"
#include "sw/sweep/resume.h"
#include "sw/sweep/sweep.h"

enum { MAX_TASKS = 1000, POLL_MICROSECONDS = 250000, MAX_TEXT_BYTES = 1 << 20 };

/* A cluster adds variables of its own to a task's, so the receipts hold those of the submitter. */
bool sweep_slurm_task(const Sweep *sweep, size_t task, Error *error) {
  Sweep submitted = *sweep;
  submitted.threads = sweep_cores();
  char *path = sweep_own_file(sweep, "environment");
  bool ok = (submitted.environment = file_read(path, MAX_TEXT_BYTES, NULL, error));
  for (size_t job = task; ok && job < sweep_job_count(sweep) && !interrupt_signal();
       job += MAX_TASKS)
    ok = job_run(&submitted, job, error) != JOB_LOST;
  free(submitted.environment);
  free(path);
  return ok;
}

static void add_array(Process *sbatch, const Sweep *sweep, const size_t *pending) {
  bool is_needed[MAX_TASKS + 1] = {0};
  for (size_t i = 0; i < arrlenu(pending); i++) is_needed[pending[i] % MAX_TASKS] = true;
  char *list;
  size_t size;
  FILE *stream = open_memstream(&list, &size);
  for (int first = 0, end; first < MAX_TASKS; first = end + 1) {
    for (end = first; is_needed[end];) end++;
    if (end > first) fprintf(stream, "%s%d-%d", ftell(stream) ? "," : "", first, end - 1);
  }
  if (sweep->jobs) fprintf(stream, "%%%u", sweep->jobs);
  fclose(stream);
  process_addf(sbatch, "--array=%s", list);
  free(list);
}

/* sbatch reads the path as a pattern, in which a percent sign is doubled. */
static void add_output(Process *sbatch, const Sweep *sweep) {
  char *folder = NULL;
  for (const char *at = sweep->folder; *at; at++) {
    if (*at == '%') arrput(folder, '%');
    arrput(folder, *at);
  }
  arrput(folder, '\0');
  process_addf(sbatch, "--output=%s/logs/slurm.log", folder);
  arrfree(folder);
}

static void add_request(Process *sbatch, const StudyRequest *request) {
  for (size_t i = 0; i < arrlenu(request->rtl_files); i++) {
    char *path = absolute_path(request->rtl_files[i]);
    process_add(sbatch, "--rtl", path);
    free(path);
  }
  if (request->repeats) process_addf(sbatch, "--repeats=%u", request->repeats);
  if (request->wants_bounds) process_add(sbatch, "--bounds");
}

/* A search's candidates may be too many for a command line. The first word says what they
 * are for. */
static bool leave_candidates(const Sweep *sweep, Error *error) {
  const StudyRequest *request = &sweep->study->request;
  char *path = sweep_own_file(sweep, "candidates");
  Output output;
  bool is_open = output_open(&output, path, FILE_UNGUARDED, error);
  free(path);
  if (!is_open) return false;
  fputs(request->is_tuning ? "tune" : "report", output.stream);
  for (size_t i = 0; i < arrlenu(request->candidates); i++)
    fprintf(output.stream, "\n%s", request->candidates[i]);
  return output_commit(&output, error);
}

char **sweep_slurm_candidates(const Sweep *sweep, bool *is_tuning, Error *error) {
  char *path = sweep_own_file(sweep, "candidates"), **candidates = NULL;
  char *text = file_read(path, TABLE_MAX_BYTES, NULL, error), *rest = text;
  *is_tuning = text && !strcmp(strsep(&rest, "\n"), "tune");
  while (rest) arrput(candidates, xstrdup(strsep(&rest, "\n")));
  free(text);
  free(path);
  return candidates;
}

static bool submit(Process *sbatch, const Sweep *sweep, const size_t *pending, const char *name,
                   Error *error) {
  char *script = install_path("share/heddle/sweep/task.sh"), *heddle = install_path("bin/heddle");
  process_add(sbatch, "sbatch", "--wait", "--job-name", name, "--open-mode=append");
  add_output(sbatch, sweep);
  add_array(sbatch, sweep, pending);
  process_add(sbatch, script, heddle, "sweep", sweep->study->path, "-o", sweep->folder);
  add_request(sbatch, &sweep->study->request);
  free(script);
  free(heddle);
  return process_start(sbatch, error);
}

static void note_finished(Progress *progress, size_t **pending) {
  for (size_t i = arrlenu(*pending); i-- > 0;) {
    if (!job_has_ended(progress->sweep, (*pending)[i])) continue;
    progress_note(progress, (*pending)[i], false);
    arrdelswap(*pending, i);
  }
}

/* sbatch is slow to see that its array has ended, so the jobs' own files are watched. Returns
 * false if it ended before they all did. */
static bool follow(Process *sbatch, Progress *progress, size_t **pending) {
  bool has_ended = false;
  while (arrlenu(*pending) && !has_ended && !interrupt_signal()) {
    usleep(POLL_MICROSECONDS);
    has_ended = waitpid(sbatch->pid, NULL, WNOHANG) != 0;
    note_finished(progress, pending);
  }
  if (has_ended) return !arrlenu(*pending);
  kill(sbatch->pid, SIGKILL);
  process_wait(sbatch);
  return true;
}

static bool explain_early_end(const char *log, Error *error) {
  char *said = file_read(log, MAX_TEXT_BYTES, NULL, error);
  if (said && has_suffix(said, "\n")) said[strlen(said) - 1] = '\0';
  if (said)
    fail(error, "Slurm did not finish the runs (see logs/slurm.log); sbatch said:\n%s", said);
  free(said);
  return false;
}

static bool cancel(const char *name, Error *error) {
  Process scancel = {0};
  process_add(&scancel, "scancel", "--me", "--name", name);
  return process_check(&scancel, error);
}

static bool run_array(Progress *progress, size_t **pending, Error *error) {
  const Sweep *sweep = progress->sweep;
  char *log = sweep_own_file(sweep, "sbatch"), *environment = sweep_own_file(sweep, "environment");
  char *name = xasprintf("heddle-%lx-%x", gethostid() & UINT32_MAX, (unsigned)getpid());
  Process sbatch = {.log = log};
  bool ok = file_write(environment, sweep->environment, strlen(sweep->environment), error) &&
            leave_candidates(sweep, error) && submit(&sbatch, sweep, *pending, name, error) &&
            (follow(&sbatch, progress, pending) || explain_early_end(log, error)) &&
            (!interrupt_signal() || cancel(name, error));
  process_free(&sbatch);
  free(name);
  free(environment);
  free(log);
  return ok;
}

bool sweep_on_slurm(const Sweep *sweep, Error *error) {
  if (!process_on_path("sbatch")) return fail(error, "--slurm needs sbatch, which is not on PATH");
  Progress progress = {.sweep = sweep};
  size_t *pending = NULL;
  for (size_t job = 0; job < sweep_job_count(sweep) && !interrupt_signal(); job++) {
    if (job_check(sweep, job))
      progress_note(&progress, job, true);
    else
      arrput(pending, job);
  }
  bool ok = !pending || interrupt_signal() || run_array(&progress, &pending, error);
  arrfree(pending);
  progress_finish(&progress);
  return ok;
}
