/* A sweep on this machine: a process for each job, so many at a time. */
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sw/sweep/interrupt.h"
#include "sw/sweep/resume.h"
#include "sw/sweep/sweep.h"

typedef struct {
  pid_t key;
  size_t value; /* its job */
} Worker;

static pid_t start_worker(const Sweep *sweep, size_t job) {
  fflush(NULL);
  pid_t pid = fork();
  if (pid != 0) return pid;
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  Error error = {0};
  JobResult result = job_run(sweep, job, &error);
  if (error.message) error_report(&error);
  _exit((int)result);
}

static void await_worker(Worker **workers, Progress *progress) {
  if (interrupt_signal())
    for (size_t i = 0; i < hmlenu(*workers); i++) kill((*workers)[i].key, SIGTERM);
  int status;
  pid_t pid = wait(&status);
  if (pid < 0 || hmgeti(*workers, pid) < 0) return;
  bool was_current = WIFEXITED(status) && WEXITSTATUS(status) == JOB_WAS_CURRENT;
  if (!interrupt_signal()) progress_note(progress, hmget(*workers, pid), was_current);
  (void)hmdel(*workers, pid);
}

bool sweep_locally(const Sweep *sweep, Error *error) {
  Progress progress = {.sweep = sweep};
  Worker *workers = NULL;
  signal(SIGCHLD, SIG_DFL);
  bool ok = true;
  for (size_t job = 0; ok && job < sweep_job_count(sweep) && !interrupt_signal();) {
    if (hmlenu(workers) >= sweep->jobs) {
      await_worker(&workers, &progress);
      continue;
    }
    pid_t pid = start_worker(sweep, job);
    ok = pid > 0 || fail(error, "cannot start a run: %s", strerror(errno));
    if (ok) hmput(workers, pid, job);
    job++;
  }
  while (hmlenu(workers)) await_worker(&workers, &progress);
  hmfree(workers);
  progress_finish(&progress);
  return ok;
}
