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
  size_t job;
  unsigned threads;
} Worker;

/* Each run has a core, and the last few share those that would be left idle. */
static unsigned share_of_cores(const Sweep *sweep, const Worker *workers, size_t job) {
  size_t idle = MIN(sweep->jobs, sweep_cores());
  for (size_t i = 0; i < hmlenu(workers); i++) idle -= MIN(idle, workers[i].threads);
  return (unsigned)MAX(1, idle / (sweep_job_count(sweep) - job));
}

static pid_t start_worker(Sweep sweep, size_t job, unsigned threads) {
  sweep.threads = threads;
  fflush(NULL);
  pid_t pid = fork();
  if (pid != 0) return pid;
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  Error error = {0};
  JobResult result = job_run(&sweep, job, &error);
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
  if (!interrupt_signal()) progress_note(progress, hmgetp(*workers, pid)->job, was_current);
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
    unsigned threads = share_of_cores(sweep, workers, job);
    pid_t pid = start_worker(*sweep, job, threads);
    ok = pid > 0 || fail(error, "cannot start a run: %s", strerror(errno));
    if (ok) hmputs(workers, ((Worker){pid, job, threads}));
    job++;
  }
  while (hmlenu(workers)) await_worker(&workers, &progress);
  hmfree(workers);
  progress_finish(&progress);
  return ok;
}
