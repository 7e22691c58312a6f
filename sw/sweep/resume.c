#include "sw/sweep/resume.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "sw/sweep/attempt.h"
#include "sw/sweep/interrupt.h"

/* Starts the receipt of a new run. Returns whether the old one holds, and otherwise removes it. */
static bool is_current(const Attempt *attempt, Receipt *fresh) {
  char *path = job_path(attempt->sweep, attempt->job, "logs/", ".done");
  *fresh = (Receipt){.setup = attempt_setup(attempt),
                     .results = attempt_results(attempt),
                     .environment = xstrdup(attempt->sweep->environment)};
  Receipt old = {0};
  bool holds = receipt_read(&old, path) && !(fresh->cause = receipt_objection(&old, fresh));
  if (!holds) unlink(path);
  receipt_free(&old);
  free(path);
  return holds;
}

bool job_check(const Sweep *sweep, size_t job) {
  Attempt attempt = attempt_prepare(sweep, job);
  Receipt fresh;
  bool holds = is_current(&attempt, &fresh);
  receipt_free(&fresh);
  attempt_free(&attempt);
  return holds;
}

static bool run_and_record(const Attempt *attempt, Receipt *receipt, Error *error) {
  if (!attempt_run(attempt, receipt, error)) return false;
  receipt->results = attempt_results(attempt);
  bool was_cut_short = interrupt_signal() && receipt->status != 0;
  char *path = was_cut_short ? job_path(attempt->sweep, attempt->job, "", ".json")
                             : job_path(attempt->sweep, attempt->job, "logs/", ".done");
  if (was_cut_short) unlink(path);
  bool ok = was_cut_short || receipt_write(receipt, path, error);
  free(path);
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
