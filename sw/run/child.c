#include "sw/run/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/paths.h"
#include "base/process.h"

/* It has no name, so that not even a kill leaves it behind. The program reaches it through /proc.
 */
static FILE *create_journal(RunOptions *options, Error *error) {
  char *folder = make_scratch_folder(error);
  if (!folder) return NULL;
  char *path = xasprintf("%s/journal", folder);
  FILE *journal = fopen(path, "w+e");
  if (!journal) fail(error, "cannot write %s: %s", path, strerror(errno));
  remove_scratch_folder(folder);
  free(path);
  if (!journal) return NULL;
  path = xasprintf("/proc/%d/fd/%d", getpid(), fileno(journal));
  run_options_add(options, "journal", path);
  free(path);
  return journal;
}

static void silence(void) {
  int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
}

static _Noreturn void become_program(const char *executable, char *const *arguments,
                                     const RunOptions *options) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const char *others = getenv("LD_LIBRARY_PATH");
  bool has_others = others && *others;
  setenv("LD_LIBRARY_PATH",
         install_path("lib/heddle%s%s", has_others ? ":" : "", has_others ? others : ""), true);
  setenv(RUN_ENVIRONMENT, run_options_encode(options), true);
  Process process = {0};
  process_add(&process, executable);
  process_add_all(&process, (const char *const *)arguments);
  arrput(process.argv, NULL);
  execvp(executable, process.argv);

  Error error = {0};
  fail(&error, "cannot run %s: %s", executable, strerror(errno));
  Journal journal = {.path = run_options_get(options, "journal")};
  journal_add(&journal, &(Record){RECORD_STOP, error.message, .stop = error.status});
  error_report(&error);
  journal_flush(&journal, &error);
  _exit(STATUS_UNABLE);
}

static volatile pid_t running;

/* The program decides what a signal does to it; either way its finished kernels are reported.
 * One from the terminal has already reached it. */
static void pass_on(int signal, siginfo_t *origin, void *context) {
  (void)context;
  if (running && origin->si_code != SI_KERNEL) kill(running, signal);
}

static void wait_for(pid_t pid, Summary *summary) {
  static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
  struct sigaction before[COUNT_OF(signals)];
  running = pid;
  for (size_t i = 0; i < COUNT_OF(signals); i++)
    sigaction(signals[i],
              &(struct sigaction){.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART},
              &before[i]);
  int status = 0;
  struct rusage usage = {0};
  wait4(pid, &status, 0, &usage);
  running = 0;
  /* Unless it was interrupted and is only reporting, heddle run may be stopped as usual. */
  for (size_t i = 0; i < COUNT_OF(signals) && !WIFSIGNALED(status); i++)
    sigaction(signals[i], &before[i], NULL);
  summary->status = process_status(status);
  summary->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  summary->peak_rss_bytes = (uint64_t)usage.ru_maxrss << 10;
}

FILE *child_run(const char *executable, char *const *arguments, RunOptions *options, bool is_silent,
                Summary *summary, Error *error) {
  FILE *journal = create_journal(options, error);
  if (!journal) return NULL;
  signal(SIGCHLD, SIG_DFL); /* were it ignored, the program's status would be lost */
  double started = wall_seconds();
  pid_t pid = fork();
  if (pid == 0 && is_silent) silence();
  if (pid == 0) become_program(executable, arguments, options);
  if (pid < 0) {
    fail(error, "cannot run %s: %s", executable, strerror(errno));
    fclose(journal);
    return NULL;
  }
  wait_for(pid, summary);
  summary->seconds = wall_seconds() - started;
  journal_read(journal, summary_add, summary);
  if (summary->stop) summary->status = (int)summary->stop;
  return journal;
}
