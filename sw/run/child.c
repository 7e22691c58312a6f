#include "sw/run/child.h"

#include <errno.h>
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

#define FORK_GRACE 1.0 /* seconds that a fork has to launch, once the programs have ended */

static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGCHLD};

/* What the signal handler needs. */
static Journal *journal;
static volatile pid_t running;
static volatile sig_atomic_t interruption;

typedef struct {
  Collector *collector;
  pid_t *programs; /* stb_ds array: the processes that have used the stand-in */
} Reader;

static char *library_path(void) {
  const char *others = getenv("LD_LIBRARY_PATH");
  bool has_others = others && *others;
  return install_path("lib/heddle%s%s", has_others ? ":" : "", has_others ? others : "");
}

static _Noreturn void become_program(const char *executable, char *const *arguments,
                                     const RunOptions *options) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setenv("LD_LIBRARY_PATH", library_path(), true);
  setenv(RUN_ENVIRONMENT, run_options_encode(options), true);
  Process process = {0};
  process_add(&process, executable);
  process_add_all(&process, (const char *const *)arguments);
  arrput(process.argv, NULL);
  execvp(executable, process.argv);

  Error error = {0};
  const char *cause = errno == ENOENT && file_exists(executable)
                          ? "its interpreter is missing, or its #! line ends in CRLF"
                          : strerror(errno);
  fail(&error, "cannot run %s: %s", executable, cause);
  journal_add(journal, &(Record){RECORD_STOP, error.message, .stop = error.status});
  _exit(error_report(&error));
}

/* The program decides what a signal does to it; either way its finished kernels are reported.
 * One from the terminal has already reached it. */
static void pass_on(int signal, siginfo_t *origin, void *context) {
  (void)context;
  int saved = errno;
  if (signal != SIGCHLD) interruption = signal;
  if (signal != SIGCHLD && running && origin->si_code != SI_KERNEL) kill(running, signal);
  if (journal) journal_wake(journal);
  errno = saved;
}

static void take(void *context, const Record *record) {
  Reader *reader = context;
  if (record->kind == RECORD_ARRIVAL) arrput(reader->programs, record->arrival);
  collector_add(reader->collector, record);
}

static void follow_child(Reader *reader) {
  int status = 0;
  struct rusage usage = {0};
  while (wait4(running, &status, WNOHANG, &usage) == 0) {
    journal_wait(journal);
    journal_drain(journal, take, reader);
  }
  running = 0;
  Summary *summary = &reader->collector->summary;
  summary->status = process_status(status);
  summary->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  summary->peak_rss_bytes = (uint64_t)usage.ru_maxrss << 10;
}

static bool has_programs_left(Reader *reader) {
  while (arrlenu(reader->programs) && kill(arrlast(reader->programs), 0) != 0)
    (void)arrpop(reader->programs);
  return arrlenu(reader->programs);
}

/* Programs that were left in the background are part of the run. A fork that never launches may be
 * a helper that never ends. */
static void follow_orphans(Reader *reader) {
  for (double last_seen = wall_seconds();;) {
    bool is_shared = journal_is_shared(journal);
    journal_drain(journal, take, reader);
    if (!is_shared || interruption) return;
    if (has_programs_left(reader)) last_seen = wall_seconds();
    if (wall_seconds() > last_seen + FORK_GRACE) return;
    journal_wait(journal);
  }
}

static void follow(Collector *collector, const sigset_t *usual_mask) {
  struct sigaction ours = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART};
  struct sigaction before[COUNT_OF(signals)];
  for (size_t i = 0; i < COUNT_OF(signals); i++)
    sigaction(signals[i], signal_is_ignored(signals[i]) ? NULL : &ours, &before[i]);
  sigprocmask(SIG_SETMASK, usual_mask, NULL);
  Reader reader = {.collector = collector};
  follow_child(&reader);
  Summary *summary = &collector->summary;
  follow_orphans(&reader);
  if (interruption && !summary->status && has_programs_left(&reader)) {
    summary->signal = interruption;
    summary->status = 128 + interruption;
  }
  arrfree(reader.programs);
  /* Unless it was interrupted and is only reporting, heddle run may be stopped as usual. */
  for (size_t i = 0; i < COUNT_OF(signals) && !summary->signal; i++)
    sigaction(signals[i], &before[i], NULL);
  const Ledger *ledger = journal_ledger(journal);
  summary->is_concurrent = ledger->is_concurrent;
  summary->inner_signal = ledger->fatal_signal;
  summary->is_cut_short = ledger->turns_ended < ledger->turns || ledger->queued > 0;
  if (summary->stop) summary->status = (int)summary->stop;
}

bool child_run(const char *executable, char *const *arguments, RunOptions *options,
               Collector *collector, Error *error) {
  if (!(journal = journal_create(error))) return false;
  run_options_add(options, "journal", journal_name(journal));
  signal(SIGCHLD, SIG_DFL); /* were it ignored, the program's status would be lost */
  sigset_t held, usual;     /* until there is someone to pass them on to */
  sigemptyset(&held);
  for (size_t i = 0; i < COUNT_OF(signals); i++) sigaddset(&held, signals[i]);
  sigprocmask(SIG_BLOCK, &held, &usual);
  double started = wall_seconds();
  pid_t pid = running = fork();
  if (pid < 0) fail(error, "cannot run %s: %s", executable, strerror(errno));
  if (pid > 0)
    follow(collector, &usual);
  else
    sigprocmask(SIG_SETMASK, &usual, NULL);
  if (pid == 0) become_program(executable, arguments, options);
  collector->summary.seconds = wall_seconds() - started;
  Journal *finished = journal;
  journal = NULL;
  journal_close(finished);
  return pid > 0;
}

char *child_missing_library(const char *executable) {
  Process ldd = {0};
  Error ignored = {0};
  char *listing, *path = library_path(), *name = NULL;
  process_add(&ldd, "ldd", executable);
  process_setenv(&ldd, "LD_LIBRARY_PATH", path);
  process_run(&ldd, &listing, &ignored);
  char *end = listing ? strstr(listing, " => not found") : NULL;
  if (end) *end = '\0';
  if (end && strrchr(listing, '\t')) name = xstrdup(strrchr(listing, '\t') + 1);
  error_clear(&ignored);
  process_free(&ldd);
  free(listing);
  free(path);
  return name;
}
