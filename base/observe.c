/* The caller forks an observer, which forks the work and traces it. The observer is a process of
 * its own since it must wait for any child, and must stay while anything is under the filter. */
#include "base/observe.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/observe_calls.h"
#include "base/process.h"

/* In memory that the work shares with the caller. */
struct ObservedFailure {
  Status status;
  char message[1 << 14];
};

/* The observer's report is this, and then the inputs. */
typedef struct {
  int status, has_leftovers;
} Ending;

static const int passed_on[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
static volatile sig_atomic_t worker;

/* One from the terminal has reached the work already. */
static void pass_on(int signal, siginfo_t *origin, void *context) {
  (void)context;
  if (worker > 0 && origin->si_code != SI_KERNEL) kill(worker, signal);
}

/* Signals have been blocked since before the fork, so that none meets the caller's handlers. */
static void take_signals(struct sigaction action, const sigset_t *mask) {
  for (size_t i = 0; i < COUNT_OF(passed_on); i++)
    if (!signal_is_ignored(passed_on[i])) sigaction(passed_on[i], &action, NULL);
  sigprocmask(SIG_SETMASK, mask, NULL);
}

static _Noreturn void do_work(const Observation *observation, int gate, const sigset_t *mask) {
  bool is_traced;
  if (read(gate, &is_traced, sizeof is_traced) <= 0) _exit(STATUS_UNABLE);
  take_signals((struct sigaction){.sa_handler = SIG_DFL}, mask);
  if (is_traced) {
    setenv("LSAN_OPTIONS", "detect_leaks=0", false); /* its search for leaks needs ptrace */
    calls_trap();
    (void)!access("/", F_OK); /* shows the observer that the filter works */
  }
  Error error = {0};
  int status = observation->work(observation->rules.context, &error);
  struct ObservedFailure *failure = observation->failure;
  failure->status = error.status;
  if (error.message) snprintf(failure->message, sizeof failure->message, "%s", error.message);
  fflush(NULL);
  _exit(status);
}

/* Lets a stopped thread go on, as if nobody watched it. `files` may be NULL. */
static void resume(Files *files, pid_t thread, int status) {
  int event = status >> 16;
  long signal = WSTOPSIG(status);
  if (files && event == PTRACE_EVENT_SECCOMP) calls_note(files, thread);
  if (files && event == PTRACE_EVENT_EXEC) calls_note_executable(files, thread);
  bool is_suspended = event == PTRACE_EVENT_STOP && signal != SIGTRAP;
  ptrace(is_suspended ? PTRACE_LISTEN : PTRACE_CONT, thread, 0L, event ? 0L : signal);
}

/* Returns the status of the work. */
static int follow_work(Files *files) {
  bool has_trapped = false;
  int status = 0;
  for (pid_t thread = 0; thread != worker || WIFSTOPPED(status);) {
    thread = (pid_t)TEMP_FAILURE_RETRY(waitpid(-1, &status, __WALL));
    if (thread < 0) _exit(STATUS_UNABLE);
    has_trapped |= status >> 16 == PTRACE_EVENT_SECCOMP;
    if (WIFSTOPPED(status)) resume(files, thread, status);
  }
  worker = 0;
  if (!has_trapped) files_note_unknown(files, "ptrace or seccomp is not allowed here");
  return process_status(status);
}

/* Returns whether any are left. */
static bool serve_leftovers(int options) {
  int status;
  pid_t thread;
  while ((thread = (pid_t)TEMP_FAILURE_RETRY(waitpid(-1, &status, __WALL | options))) > 0)
    if (WIFSTOPPED(status)) resume(NULL, thread, status);
  return thread == 0;
}

static _Noreturn void be_observer(const Observation *observation, int report,
                                  const sigset_t *mask) {
  const long options = PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                       PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL;
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  signal(SIGCHLD, SIG_DFL);
  int gate[2];
  if (pipe2(gate, O_CLOEXEC) != 0 || (worker = fork()) < 0) _exit(STATUS_UNABLE);
  if (worker == 0) close(report), close(gate[1]), do_work(observation, gate[0], mask);
  bool is_traced = ptrace(PTRACE_SEIZE, worker, 0L, options) == 0;
  if (write(gate[1], &is_traced, sizeof is_traced) <= 0) _exit(STATUS_UNABLE);
  take_signals((struct sigaction){.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO}, mask);
  signal(SIGPIPE, SIG_IGN);

  Files *files = files_create(&observation->rules);
  Ending ending = {.status = follow_work(files)};
  Inputs inputs = files_conclude(files);
  ending.has_leftovers = serve_leftovers(WNOHANG);
  FILE *stream = fdopen(report, "w");
  fwrite(&ending, sizeof ending, 1, stream);
  inputs_write(&inputs, stream);
  fclose(stream);
  closefrom(0); /* the turns, and the caller's locks and pipes */
  serve_leftovers(0);
  _exit(STATUS_OK);
}

bool observe_start(Observation *observation, Error *error) {
  int report[2];
  observation->failure = mmap(NULL, sizeof *observation->failure, PROT_READ | PROT_WRITE,
                              MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (observation->failure == MAP_FAILED || pipe2(report, O_CLOEXEC) != 0)
    return fail(error, "cannot start a process: %s", strerror(errno));
  sigset_t blocked, mask;
  sigemptyset(&blocked);
  for (size_t i = 0; i < COUNT_OF(passed_on); i++) sigaddset(&blocked, passed_on[i]);
  sigprocmask(SIG_BLOCK, &blocked, &mask);
  fflush(NULL);
  observation->pid = fork();
  if (observation->pid == 0) close(report[0]), be_observer(observation, report[1], &mask);
  bool ok = observation->pid > 0 || fail(error, "cannot start a process: %s", strerror(errno));
  sigprocmask(SIG_SETMASK, &mask, NULL);
  close(report[1]);
  observation->report = fdopen(report[0], "r");
  if (!ok) fclose(observation->report), munmap(observation->failure, sizeof *observation->failure);
  return ok;
}

int observe_finish(Observation *observation, Inputs *inputs, Error *error) {
  Ending ending;
  bool is_whole = TEMP_FAILURE_RETRY(read(fileno(observation->report), &ending, sizeof ending)) > 0;
  if (!is_whole) ending = (Ending){.status = 128 + SIGKILL}; /* as the work goes with it */
  if (!is_whole || !inputs_read(inputs, observation->report))
    arrput(inputs->list, ((Input){INPUT_UNKNOWN, .path = xstrdup("its observer was stopped")}));
  fclose(observation->report);
  if (!ending.has_leftovers) process_wait(&(Process){.pid = observation->pid});
  struct ObservedFailure *failure = observation->failure;
  if (*failure->message) fail_with(error, failure->status, "%s", failure->message);
  munmap(failure, sizeof *failure);
  return ending.status;
}

static int do_nothing(void *context, Error *error) { return (void)context, (void)error, 0; }
static bool ignore_all(void *context, const char *path) { return (void)context, (void)path, true; }

bool observe_is_possible(void) {
  Observation trial = {.work = do_nothing, .rules.ignores = ignore_all};
  Inputs inputs = {0};
  Error error = {0};
  bool works = observe_start(&trial, &error) && observe_finish(&trial, &inputs, &error) == 0 &&
               !inputs_find(&inputs, INPUT_UNKNOWN);
  inputs_free(&inputs);
  error_clear(&error);
  return works;
}
