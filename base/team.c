#include "base/team.h"

#include <errno.h>
#include <fenv.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"

/* Waking a thread takes some tens of microseconds, so one that waits stays awake for longer. */
#define AWAKE_SECONDS 300e-6

/* A team starts with this much to lose, for its first page faults, and never saves up more. */
#define MOST_CREDIT_SECONDS 10e-3

enum {
  LOOKS_BETWEEN_YIELDS = 256,
  /* Then a member leaves, or it would keep alive a program that has ended. */
  IDLE_NANOSECONDS = 200000000,
  ALONE_FOR_EACH_LOST = 25 /* seconds, so that trying again costs at most 4% */
};

/* Member m of n owns items m, m + n, and so on. */
typedef struct {
  _Alignas(64) atomic_uint untaken;
  Team *team;
  pthread_t thread;
  bool has_thread;
  atomic_bool has_left;
} Member;

struct Team {
  Member *members;
  unsigned size;
  pid_t process; /* a forked child has none of the threads */

  double credit, alone_until;

  /* The job. A member may read it only while it holds an item. */
  TeamWork *work;
  void *context;
  unsigned items;

  _Alignas(64) atomic_uint unfinished;
  atomic_bool caller_sleeps;
  _Alignas(64) atomic_uint jobs;
  atomic_uint sleepers;
  atomic_bool is_ending, lacks_members;
};

static struct {
  pthread_mutex_t lock;
  pid_t *ids; /* stb_ds array */
} roll = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void forget_roll(void) { roll = (typeof(roll)){.lock = PTHREAD_MUTEX_INITIALIZER}; }
static void forget_roll_in_forks(void) { pthread_atfork(NULL, NULL, forget_roll); }

static void enrol(bool is_present) {
  pthread_mutex_lock(&roll.lock);
  for (size_t i = arrlenu(roll.ids); i-- > 0;)
    if (roll.ids[i] == gettid()) arrdelswap(roll.ids, i);
  if (is_present) arrput(roll.ids, gettid());
  pthread_mutex_unlock(&roll.lock);
}

void teams_list_threads(pid_t **ids) {
  pthread_mutex_lock(&roll.lock);
  for (size_t i = 0; i < arrlenu(roll.ids); i++) arrput(*ids, roll.ids[i]);
  pthread_mutex_unlock(&roll.lock);
}

static unsigned items_of(const Team *team, unsigned member) {
  return (team->items + team->size - 1 - member) / team->size;
}

/* Returns how many. */
static unsigned take_items(Team *team, unsigned self) {
  unsigned taken = 0;
  for (unsigned turn = 0; turn < team->size; turn++) {
    unsigned owner = (self + turn) % team->size;
    atomic_uint *untaken = &team->members[owner].untaken;
    for (unsigned left; (left = atomic_load(untaken));) {
      if (!atomic_compare_exchange_weak(untaken, &left, left - 1)) continue;
      team->work(team->context, owner + team->size * (items_of(team, owner) - left), self);
      taken++;
      if (atomic_fetch_sub(&team->unfinished, 1) == 1 && atomic_load(&team->caller_sleeps))
        syscall(SYS_futex, &team->unfinished, FUTEX_WAKE_PRIVATE, 1);
    }
  }
  return taken;
}

/* Returns false if none has come for a long time. */
static bool await_job(Team *team, unsigned seen) {
  for (double until = wall_seconds() + AWAKE_SECONDS; wall_seconds() < until; sched_yield())
    for (unsigned look = 0; look < LOOKS_BETWEEN_YIELDS; look++)
      if (atomic_load(&team->jobs) != seen) return true;
  atomic_fetch_add(&team->sleepers, 1);
  long woken = syscall(SYS_futex, &team->jobs, FUTEX_WAIT_PRIVATE, seen,
                       &(struct timespec){.tv_nsec = IDLE_NANOSECONDS});
  atomic_fetch_sub(&team->sleepers, 1);
  return woken == 0 || errno != ETIMEDOUT;
}

static void announce_job(Team *team) {
  atomic_fetch_add(&team->jobs, 1);
  if (atomic_load(&team->sleepers)) syscall(SYS_futex, &team->jobs, FUTEX_WAKE_PRIVATE, team->size);
}

static void *serve(void *argument) {
  Member *member = argument;
  Team *team = member->team;
  fesetenv(FE_DFL_ENV);
  enrol(true);
  for (;;) {
    unsigned seen = atomic_load(&team->jobs);
    if (atomic_load(&team->is_ending)) break;
    take_items(team, (unsigned)(member - team->members));
    if (!await_job(team, seen)) break;
  }
  enrol(false);
  atomic_store(&member->has_left, true);
  atomic_store(&team->lacks_members, true);
  return NULL;
}

/* The others take the items of a member that the system has no thread for. */
static void start_threads(Team *team) {
  sigset_t blocked, before;
  sigfillset(&blocked);
  static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
  for (size_t i = 0; i < COUNT_OF(faults); i++) sigdelset(&blocked, faults[i]);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  atomic_store(&team->lacks_members, false);
  for (Member *member = team->members + 1; member < team->members + team->size; member++) {
    if (atomic_exchange(&member->has_left, false))
      pthread_join(member->thread, NULL);
    else if (member->has_thread)
      continue;
    member->has_thread = pthread_create(&member->thread, NULL, serve, member) == 0;
  }
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

Team *team_create(unsigned members) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, forget_roll_in_forks);
  Team *team = xaligned(sizeof *team);
  team->size = MAX(members, 1);
  team->credit = MOST_CREDIT_SECONDS;
  team->process = getpid();
  team->lacks_members = true;
  team->members = xaligned(team->size * sizeof(Member));
  for (unsigned i = 0; i < team->size; i++) team->members[i].team = team;
  return team;
}

void team_destroy(Team *team) {
  if (!team) return;
  if (team->process == getpid()) {
    atomic_store(&team->is_ending, true);
    announce_job(team);
    for (unsigned i = 1; i < team->size; i++)
      if (team->members[i].has_thread) pthread_join(team->members[i].thread, NULL);
  }
  free(team->members);
  free(team);
}

unsigned team_size(const Team *team) { return team->size; }

/* A member that takes long may have lost its core, and can then have the caller's. */
static void await_members(Team *team, double since) {
  for (unsigned left; (left = atomic_load(&team->unfinished));) {
    if (wall_seconds() < since + AWAKE_SECONDS) continue;
    atomic_store(&team->caller_sleeps, true);
    syscall(SYS_futex, &team->unfinished, FUTEX_WAIT_PRIVATE, left, NULL);
    atomic_store(&team->caller_sleeps, false);
  }
}

/* On a busy host, the wait for a member can be longer than its items would have taken
 * the caller. */
static void weigh_job(Team *team, unsigned own_items, double own_seconds, double waited) {
  double spared = own_seconds / MAX(own_items, 1) * (team->items - own_items);
  team->credit = MIN(team->credit + spared - waited, MOST_CREDIT_SECONDS);
  if (team->credit > -AWAKE_SECONDS) return;
  team->alone_until = wall_seconds() - team->credit * ALONE_FOR_EACH_LOST;
  team->credit = 0;
}

void team_run(Team *team, unsigned items, TeamWork *work, void *context) {
  if (team->size == 1 || items < 2 || wall_seconds() < team->alone_until) {
    for (unsigned item = 0; item < items; item++) work(context, item, 0);
    return;
  }
  if (atomic_load(&team->lacks_members) && team->process == getpid()) start_threads(team);
  team->work = work;
  team->context = context;
  team->items = items;
  atomic_store(&team->unfinished, items);
  for (unsigned i = 0; i < team->size; i++)
    atomic_store(&team->members[i].untaken, items_of(team, i));
  announce_job(team);
  double start = wall_seconds();
  unsigned own_items = take_items(team, 0);
  double done = wall_seconds();
  await_members(team, done);
  weigh_job(team, own_items, done - start, wall_seconds() - done);
}
