#include "sw/runtime/threads.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <string.h>
#include <sys/single_threaded.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "sw/runtime/state.h"

/* In seconds. docs/streams.md states these. */
#define PATIENCE 0.5
#define LEAST_PATIENCE 0.01
#define LONGEST_SLEEP 2.0
#define LONGEST_GAP 0.02 /* between two looks; of a longer one, nothing is known */
enum { WAKINGS_OF_A_POLL = 4, TEXT_BYTES = 256 };

typedef enum { RUNNING, BLOCKED, SLEEPING, READING } Activity;

typedef struct {
  pid_t key;
  double looked, processor; /* the wall's time and the thread's own at the last look; or 0 */
  double busy, slept;       /* since its last call */
  unsigned wakings;
  bool is_idle;
  uint64_t look; /* the last that saw it */
} Thread;

static Thread *threads; /* stb_ds map */
static double patience = PATIENCE;
static uint64_t looks;
static int task_folder = -1;

static bool read_about(pid_t thread, const char *name, char text[TEXT_BYTES]) {
  snprintf(text, TEXT_BYTES, "/proc/self/task/%d/%s", thread, name);
  int file = open(text, O_RDONLY | O_CLOEXEC);
  ssize_t size = file < 0 ? 0 : read(file, text, TEXT_BYTES - 1);
  if (file >= 0) close(file);
  text[MAX(size, 0)] = '\0';
  return size > 0;
}

/* After pthread_exit the main thread is still listed, as a zombie. Its state follows its name. */
static bool has_ended(pid_t thread) {
  char text[TEXT_BYTES];
  const char *end = thread == getpid() && read_about(thread, "stat", text) ? strrchr(text, ')') : 0;
  return end && !strncmp(end, ") Z", 3);
}

/* The file has "running", or the number and arguments of the system call that the thread is in. */
static Activity activity_of(pid_t thread) {
  char text[TEXT_BYTES], *at;
  if (!read_about(thread, "syscall", text)) return has_ended(thread) ? BLOCKED : READING;
  long call = strtol(text, &at, 10);
  if (at == text) return RUNNING;
  if (call < 0) return has_ended(thread) ? BLOCKED : RUNNING;
  if (call == SYS_nanosleep || call == SYS_clock_nanosleep) return SLEEPING;
  uint64_t arguments[4];
  for (size_t i = 0; i < COUNT_OF(arguments); i++) arguments[i] = strtoull(at, &at, 16);
  uint64_t operation = arguments[1] & (uint32_t)FUTEX_CMD_MASK;
  bool waits = operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET;
  if (call == SYS_futex && runtime_lock_is_at(arguments[0])) return RUNNING;
  return call == SYS_futex && waits && !arguments[3] ? BLOCKED : READING;
}

/* As pthread_getcpuclockid, which needs a pthread_t, would name the clock. */
static double processor_seconds(pid_t thread) {
  enum { OF_A_THREAD = 6 };
  struct timespec time = {0};
  clock_gettime((clockid_t)(~(unsigned)thread << 3 | OF_A_THREAD), &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void account(Thread *thread, Activity activity, double processor) {
  double now = wall_seconds();
  if (thread->looked > 0) {
    double gap = MIN(now - thread->looked, LONGEST_GAP);
    thread->busy += activity == READING ? gap : MIN(processor - thread->processor, LONGEST_GAP);
    thread->slept += activity == SLEEPING ? gap : 0;
    thread->wakings += activity == SLEEPING && processor > thread->processor;
  }
  thread->looked = now;
  thread->processor = processor;
}

static bool has_idled(const Thread *thread, bool is_anyone_waiting) {
  bool polls = thread->wakings >= WAKINGS_OF_A_POLL;
  return thread->busy + (polls ? thread->slept : 0) >= patience ||
         (is_anyone_waiting && thread->slept >= LONGEST_SLEEP);
}

/* With `must_not_stir`, a thread that has run since the last look is busy, unless it is idle. */
static Stillness look_at(pid_t id, bool is_anyone_waiting, bool must_not_stir) {
  if (hmgeti(threads, id) < 0) hmputs(threads, (Thread){.key = id});
  Thread *thread = hmgetp(threads, id);
  Activity activity = activity_of(id);
  double processor = processor_seconds(id);
  bool has_stirred = processor > thread->processor;
  account(thread, activity, processor);
  thread->look = looks;
  if (activity == BLOCKED && (thread->is_idle || !must_not_stir || !has_stirred))
    return THREADS_BLOCKED;
  if (!thread->is_idle && activity != BLOCKED && has_idled(thread, is_anyone_waiting)) {
    thread->is_idle = true;
    session_record(runtime.session, &(Record){.kind = RECORD_RUN_AHEAD});
  }
  return !thread->is_idle ? THREADS_BUSY : activity == SLEEPING ? THREADS_ASLEEP : THREADS_ACTIVE;
}

static bool is_among(pid_t id, const pid_t *known, size_t count) {
  while (count && known[count - 1] != id) count--;
  return count;
}

static Stillness look_at_all(const pid_t *known, size_t known_count, bool is_anyone_waiting,
                             bool must_not_stir) {
  Stillness stillness = THREADS_NONE;
  DIR *folder = opendir("/proc/self/task");
  if (!folder) return stillness;
  looks++;
  for (const struct dirent *entry; (entry = readdir(folder));) {
    pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
    if (!id || is_among(id, known, known_count)) continue;
    Stillness own = look_at(id, is_anyone_waiting, must_not_stir);
    stillness = MAX(stillness, own);
  }
  closedir(folder);
  for (size_t i = hmlenu(threads); i-- > 0;) {
    if (threads[i].look == looks) continue;
    if (must_not_stir && !threads[i].is_idle) stillness = THREADS_BUSY; /* it has just ended */
    pid_t gone = threads[i].key;
    (void)hmdel(threads, gone);
  }
  return stillness;
}

/* The folder has two links, and one for each thread. It is kept open, since finding it would double
 * the cost of a small launch; but the program may have closed it. */
static size_t thread_count(void) {
  static struct stat opened;
  struct stat now;
  if (task_folder >= 0 && fstat(task_folder, &now) == 0 && now.st_ino == opened.st_ino &&
      now.st_dev == opened.st_dev)
    return now.st_nlink - 2;
  task_folder = open("/proc/self/task", O_PATH | O_CLOEXEC);
  return fstat(task_folder, &opened) == 0 ? opened.st_nlink - 2 : 0;
}

void threads_forget(void) { task_folder = -1; }

/* One thread may wake another behind the look's back, so a second must find that none has run. */
Stillness threads_look(const pid_t *known, size_t known_count, bool is_anyone_waiting) {
  if (__libc_single_threaded || thread_count() == known_count) return THREADS_NONE;
  Stillness first = look_at_all(known, known_count, is_anyone_waiting, false);
  return first == THREADS_BUSY ? first : look_at_all(known, known_count, is_anyone_waiting, true);
}

void threads_note_call(pid_t thread) {
  if (threads) (void)hmdel(threads, thread);
}

bool threads_may_be_polling(void) {
  for (size_t i = 0; i < hmlenu(threads); i++)
    if (has_idled(&threads[i], false)) return true;
  return false;
}

void threads_start_afresh(void) {
  for (size_t i = 0; i < hmlenu(threads); i++)
    if (has_idled(&threads[i], false)) threads[i] = (Thread){threads[i].key, .look = looks};
}

void threads_lose_patience(void) { patience = MAX(patience / 2, LEAST_PATIENCE); }
