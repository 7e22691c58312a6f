#include "sw/sweep/resume.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "sw/sweep/attempt.h"
#include "sw/sweep/interrupt.h"
#include "sw/sweep/repeat.h"

static bool keep(const Attempt *attempt, const Receipt *receipt, const char *suffix, Error *error) {
  char *path = job_path(attempt->sweep, attempt->job, "logs/", suffix);
  bool ok = receipt_write(receipt, path, error);
  free(path);
  return ok;
}

static void discard(const Attempt *attempt, const char *subfolder, const char *suffix) {
  char *path = job_path(attempt->sweep, attempt->job, subfolder, suffix);
  unlink(path);
  free(path);
}

/* Gives the old receipt if that holds, though it may lack repeats, and otherwise starts a new one.
 * Returns whether nothing is left to do; if something is, the job no longer counts as ended. */
static bool is_current(const Attempt *attempt, Receipt *receipt) {
  char *done = job_path(attempt->sweep, attempt->job, "logs/", ".done");
  char *part = job_path(attempt->sweep, attempt->job, "logs/", ".part");
  Receipt fresh = {.setup = attempt_setup(attempt),
                   .results = attempt_results(attempt),
                   .environment = xstrdup(attempt->sweep->environment)};
  Receipt old = {0};
  bool has_ended = file_exists(done);
  bool holds = receipt_read(&old, has_ended ? done : part) &&
               !(fresh.cause = receipt_objection(&old, &fresh));
  bool is_whole = holds && !needs_repeat(attempt->sweep, attempt->job, &old);
  if (!holds) unlink(done), unlink(part);
  if (holds && is_whole != has_ended) rename(has_ended ? done : part, has_ended ? part : done);
  if (holds) *old.cause = '\0';
  *receipt = holds ? old : fresh;
  receipt_free(holds ? &fresh : &old);
  free(done);
  free(part);
  return is_whole;
}

bool job_check(const Sweep *sweep, size_t job) {
  Attempt attempt = attempt_prepare(sweep, job);
  Receipt receipt;
  bool holds = is_current(&attempt, &receipt);
  receipt_free(&receipt);
  attempt_free(&attempt);
  return holds;
}

static bool run_and_record(const Attempt *attempt, Receipt *receipt, Error *error) {
  if (!receipt->readings) {
    if (!attempt_run(attempt, receipt, error)) return false;
    receipt->results = attempt_results(attempt);
    if (interrupt_signal() && receipt->status) return discard(attempt, "", ".json"), true;
  }
  while (needs_repeat(attempt->sweep, attempt->job, receipt)) {
    if (!keep(attempt, receipt, ".part", error)) return false;
    if (interrupt_signal()) return true;
    if (!attempt_repeat(attempt, receipt, error)) return false;
  }
  bool ok = keep(attempt, receipt, ".done", error);
  discard(attempt, "logs/", ".part");
  return ok;
}

JobResult job_run(const Sweep *sweep, size_t job, Error *error) {
  char *path = job_path(sweep, job, "logs/", ".lock");
  int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (lock < 0) fail_on(error, "write", path);
  free(path);
  if (lock < 0) return JOB_LOST;
  flock(lock, LOCK_EX); /* some shared file systems have no locks; the run goes on without */
  Attempt attempt = attempt_prepare(sweep, job);
  Receipt receipt;
  JobResult result = is_current(&attempt, &receipt) || interrupt_signal() ? JOB_WAS_CURRENT
                     : run_and_record(&attempt, &receipt, error)          ? JOB_RAN
                                                                          : JOB_LOST;
  receipt_free(&receipt);
  attempt_free(&attempt);
  close(lock);
  return result;
}
