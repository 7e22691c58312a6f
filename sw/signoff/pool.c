#include "sw/signoff/pool.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "base/process.h"

enum { QUIET_SECONDS = 15 };

struct Worker {
  Task task;
  pid_t pid;
  char *folder;
};

static char *answer_path; /* in a child */

unsigned pool_cores(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) ? 1 : (unsigned)CPU_COUNT(&cores);
}

void pool_add(Pool *pool, Task task) {
  size_t place = arrlenu(pool->queue);
  while (place && pool->queue[place - 1].rank > task.rank) place--;
  arrput(pool->queue, task);
  memmove(pool->queue + place + 1, pool->queue + place,
          (arrlenu(pool->queue) - 1 - place) * sizeof task);
  pool->queue[place] = task;
}

void pool_answer(const json_t *answer) {
  Error error = {0};
  json_write_file(answer_path, FILE_UNGUARDED, answer, JSON_COMPACT, &error);
  error_clear(&error);
}

static _Noreturn void run_child(const Worker *worker, const sigset_t *usual) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigprocmask(SIG_SETMASK, usual, NULL);
  int nothing = open("/dev/null", O_RDWR);
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) dup2(nothing, stream);
  Error error = {0};
  if (!make_folders(worker->folder, &error)) _exit(STATUS_UNABLE);
  setenv("TMPDIR", worker->folder, true);
  answer_path = xasprintf("%s/answer.json", worker->folder);
  worker->task.work(worker->task.context);
  _exit(0);
}

static void start_next(Pool *pool, const sigset_t *usual) {
  static unsigned started;
  Worker worker = {pool->queue[0], .folder = xasprintf("%s/%u", pool->scratch, started++)};
  arrdel(pool->queue, 0);
  fflush(NULL);
  if (!(worker.pid = fork())) run_child(&worker, usual);
  if (worker.pid > 0) setpgid(worker.pid, worker.pid); /* whichever of the two runs first */
  arrput(pool->workers, worker);
}

static bool has_ended(const Worker *worker) {
  siginfo_t child = {0};
  return worker->pid < 0 || waitid(P_PID, (id_t)worker->pid, &child, WEXITED | WNOHANG | WNOWAIT) ||
         child.si_pid;
}

static void finish(Pool *pool, size_t index) {
  Worker worker = pool->workers[index];
  bool ended = has_ended(&worker);
  arrdel(pool->workers, index);
  if (worker.pid > 0) {
    kill(-worker.pid, SIGKILL);
    waitpid(worker.pid, NULL, 0);
  }
  char *path = xasprintf("%s/answer.json", worker.folder);
  json_t *answer = json_load_file(path, 0, NULL);
  remove_tree(worker.folder);
  worker.task.done(worker.task.context, answer, ended);
  json_decref(answer);
  free(path);
  free(worker.folder);
  free(worker.task.title);
}

static void say_waiting(const Pool *pool) {
  char *titles;
  size_t size;
  FILE *stream = open_memstream(&titles, &size);
  for (size_t i = 0; i < arrlenu(pool->workers); i++)
    fprintf(stream, "%s%s", i ? "; " : "", pool->workers[i].task.title);
  fclose(stream);
  pool->waiting(titles);
  free(titles);
}

/* One that is ignored, as under nohup, stays so. */
static sigset_t awaited_signals(void) {
  static const int signals[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT};
  signal(SIGCHLD, SIG_DFL);
  sigset_t set;
  sigemptyset(&set);
  for (size_t i = 0; i < COUNT_OF(signals); i++)
    if (!signal_is_ignored(signals[i])) sigaddset(&set, signals[i]);
  return set;
}

/* Returns the signal that is to end this process, or 0. */
static int run_until_stopped(Pool *pool, const sigset_t *awaited, const sigset_t *usual) {
  for (double left; !pool->cancelled && (left = pool->deadline - wall_seconds()) > 0;) {
    size_t index = 0;
    while (index < arrlenu(pool->workers) && !has_ended(&pool->workers[index])) index++;
    if (index < arrlenu(pool->workers)) {
      finish(pool, index);
    } else if (arrlenu(pool->queue) && arrlenu(pool->workers) < pool->width) {
      start_next(pool, usual);
    } else if (arrlenu(pool->workers)) {
      double pause = MIN(left, QUIET_SECONDS);
      struct timespec limit = {(time_t)pause, (long)((pause - (double)(time_t)pause) * 1e9)};
      int caught = sigtimedwait(awaited, NULL, &limit);
      if (caught > 0 && caught != SIGCHLD) return caught;
      if (caught < 0 && pause < left) say_waiting(pool);
    } else {
      break;
    }
  }
  return 0;
}

void pool_run(Pool *pool) {
  sigset_t awaited = awaited_signals(), usual;
  sigprocmask(SIG_BLOCK, &awaited, &usual);
  int caught = run_until_stopped(pool, &awaited, &usual);
  while (arrlenu(pool->workers)) finish(pool, 0);
  if (caught) raise(caught);
  sigprocmask(SIG_SETMASK, &usual, NULL);
  for (size_t i = 0; i < arrlenu(pool->queue); i++) {
    pool->queue[i].done(pool->queue[i].context, NULL, false);
    free(pool->queue[i].title);
  }
  arrfree(pool->queue);
  arrfree(pool->workers);
}
