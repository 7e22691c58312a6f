#include "sw/run/ledger.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"

/* Of /proc/PID/stat, counted from the one after the process's name. */
enum { PARENT_FIELD = 1, START_FIELD = 19, MAX_STAT_BYTES = 4096 };

void shared_lock_init(pthread_mutex_t *lock) {
  pthread_mutexattr_t kind;
  pthread_mutexattr_init(&kind);
  pthread_mutexattr_setpshared(&kind, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&kind, PTHREAD_MUTEX_ROBUST);
  pthread_mutexattr_settype(&kind, PTHREAD_MUTEX_RECURSIVE); /* a signal handler may make calls */
  pthread_mutex_init(lock, &kind);
  pthread_mutexattr_destroy(&kind);
}

void shared_lock(pthread_mutex_t *lock) {
  if (pthread_mutex_lock(lock) == EOWNERDEAD) pthread_mutex_consistent(lock);
}

void ledger_init(Ledger *ledger) { shared_lock_init(&ledger->lock); }

/* 0 if the process has gone. */
static uint64_t process_field(pid_t pid, int field) {
  Error gone = {0};
  char *path = xasprintf("/proc/%d/stat", pid);
  char *text = file_read(path, MAX_STAT_BYTES, NULL, &gone);
  const char *at = text ? strrchr(text, ')') : NULL;
  for (int i = 0; at && i <= field; i++) at = strchr(at + 1, ' ');
  uint64_t value = at ? strtoull(at, NULL, 10) : 0;
  error_clear(&gone);
  free(text);
  free(path);
  return value;
}

/* The present tick, and the pid that was given out last. */
static Birth latest_birth(void) {
  Error missing = {0};
  char *text = file_read("/proc/loadavg", MAX_STAT_BYTES, NULL, &missing);
  const char *last = text ? strrchr(text, ' ') : NULL;
  struct timespec now;
  clock_gettime(CLOCK_BOOTTIME, &now);
  long hertz = sysconf(_SC_CLK_TCK);
  Birth birth = {(uint64_t)(now.tv_sec * hertz + now.tv_nsec / (1000000000 / hertz)),
                 last ? (pid_t)strtol(last, NULL, 10) : 0};
  error_clear(&missing);
  free(text);
  return birth;
}

void member_identify(Member *member) {
  pid_t pid = getpid();
  member->birth = (Birth){process_field(pid, START_FIELD), pid};
  member->youngest = latest_birth();
  for (size_t i = 0; i < MAX_ANCESTORS; i++)
    member->ancestors[i] = pid = pid ? (pid_t)process_field(pid, PARENT_FIELD) : 0;
}

static char *process_getenv(pid_t pid, const char *name) {
  char *path = xasprintf("/proc/%d/environ", pid), *entry = NULL, *value = NULL;
  FILE *stream = fopen(path, "re");
  size_t length = strlen(name), capacity = 0;
  while (stream && !value && getdelim(&entry, &capacity, '\0', stream) > 0)
    if (!strncmp(entry, name, length) && entry[length] == '=') value = xstrdup(entry + length + 1);
  if (stream) fclose(stream);
  free(entry);
  free(path);
  return value;
}

char *ancestors_getenv(const char *name) {
  char *value = NULL;
  for (pid_t pid = getppid(); pid > 1 && !value; pid = (pid_t)process_field(pid, PARENT_FIELD))
    value = process_getenv(pid, name);
  return value;
}

int birth_compare(Birth a, Birth b) {
  return a.tick != b.tick ? (a.tick < b.tick ? -1 : 1) : a.pid - b.pid;
}

static bool descends_from(const Member *member, pid_t pid) {
  for (size_t i = 0; i < MAX_ANCESTORS; i++)
    if (member->ancestors[i] == pid) return true;
  return false;
}

/* A process that has ended exists until its parent waits for it. */
static bool was_waited_for(const Member *member) {
  return kill(member->birth.pid, 0) != 0 && errno == ESRCH;
}

/* The GPU may pass to a process that waited for the last user, or to one that started after it had
 * done. Whichever way a race goes, then, only one order of launches passes. */
static bool follows_in_order(const Ledger *ledger, const Member *next) {
  const Member *last = &ledger->last;
  int age = birth_compare(next->birth, last->birth);
  if (!ledger->turns || age == 0) return true;
  if (descends_from(last, next->birth.pid)) return was_waited_for(last);
  bool was_alive = next->birth.tick <= last->youngest.tick && next->birth.pid <= last->youngest.pid;
  return age > 0 && !was_alive && next->turns_seen == ledger->turns &&
         (!ledger->is_busy || was_waited_for(last));
}

Tally ledger_begin(Ledger *ledger, Member *member) {
  shared_lock(&ledger->lock);
  if (!follows_in_order(ledger, member)) ledger->is_concurrent = true;
  member->turns_seen = ++ledger->turns;
  ledger->last = *member;
  ledger->is_busy = true;
  Tally tally = ledger->tally;
  pthread_mutex_unlock(&ledger->lock);
  return tally;
}

void ledger_end(Ledger *ledger, Tally more) {
  shared_lock(&ledger->lock);
  Tally *tally = &ledger->tally;
  tally->launches += more.launches;
  tally->cycles += more.cycles;
  tally->instructions += more.instructions;
  tally->spans += more.spans;
  tally->blocks += more.blocks;
  tally->late_steals += more.late_steals;
  ledger->is_busy = false;
  ledger->turns_ended++;
  pthread_mutex_unlock(&ledger->lock);
}
