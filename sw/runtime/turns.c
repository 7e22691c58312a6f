#include "sw/runtime/turns.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/team.h"
#include "sw/runtime/deadlock.h"
#include "sw/runtime/engines.h"
#include "sw/runtime/host_functions.h"
#include "sw/runtime/memory.h"

/* docs/streams.md states all but the last. */
enum {
  CALLS_IN_A_TURN = 1024, /* so that a thread which polls with any call lets the others in */
  MOST_WORK = 4096,
  FREE_POLLS = 4,
  FIRST_POLL_CYCLES = 256,
  MOST_POLL_CYCLES = 1 << 18,
  FIRST_STRIDE_CYCLES = 1 << 20,
  MOST_SIGNALS = 256,
  SLICE_CYCLES = 1 << 14, /* after which a thread that wants the lock gets it */
};

/* Seconds between looks at the threads. */
#define SHORTEST_NAP 20e-6
#define LONGEST_NAP 4e-3

/* A wait is over when all that it names holds. */
typedef struct {
  Work *work;        /* is done */
  uint64_t sequence; /* all work up to this is done */
  size_t room;       /* so much more work would be within MOST_WORK */
  bool may_give_up;  /* or else when nothing can go on */
  bool is_poll;      /* or else when watched work ends, or after `cycles` */
  uint64_t cycles, watched_ends;

  pid_t thread;
  bool has_given_up, has_turn;
} Wait;

static Wait **waits; /* stb_ds array */
static pid_t holder; /* of the turn; at first the main thread */
static bool is_handing_over;
static unsigned calls; /* in this turn */

/* When threads wait without a call, nothing tells when they are satisfied. So the engines run for a
 * stride, in which nobody has a turn, and then give them time to answer. */
static uint64_t stride_left, stride_cycles = FIRST_STRIDE_CYCLES;

/* A thread that spins may answer a flag that a kernel sets. So the clock stops in that very cycle,
 * a limited number of times, until the thread is idle again. */
static unsigned signals_left = MOST_SIGNALS;
static bool has_strode; /* since work was last queued */

static struct {
  bool is_needed, exists, is_asleep;
  pid_t thread;
  sem_t alarm;
} watcher;

static _Thread_local pid_t own_id;

static pid_t own_thread(void) { return own_id ? own_id : (own_id = gettid()); }

static bool is_over(const Wait *wait) {
  if (wait->has_given_up) return true;
  if (wait->is_poll && (!wait->cycles || wait->watched_ends != work_watched_ends())) return true;
  return !work_is_pending(wait->work) && work_oldest() > wait->sequence &&
         (!wait->room || work_count() + wait->room <= MOST_WORK);
}

/* Linux numbers threads in the order of their making, and wraps round. */
static bool pass_turn(void) {
  Wait *next = NULL;
  if (stride_left) return false;
  for (size_t i = 0; i < arrlenu(waits); i++)
    if (is_over(waits[i]) && (!next || (uint32_t)(waits[i]->thread - holder - 1) <
                                           (uint32_t)(next->thread - holder - 1)))
      next = waits[i];
  if (!next) return false;
  holder = next->thread;
  calls = 0;
  next->has_turn = is_handing_over = true;
  if (holder != own_thread()) runtime_ring();
  return true;
}

static Stillness look(void) {
  static pid_t *known; /* stb_ds array */
  arrsetlen(known, 0);
  for (size_t i = 0; i < arrlenu(waits); i++) arrput(known, waits[i]->thread);
  if (watcher.thread) arrput(known, watcher.thread);
  if (host_functions_thread() && !host_functions_are_running())
    arrput(known, host_functions_thread());
  teams_list_threads(&known);
  return threads_look(known, arrlenu(known), arrlenu(waits));
}

static uint64_t next_slice(void) {
  uint64_t cycles = stride_left ? MIN(stride_left, SLICE_CYCLES) : SLICE_CYCLES;
  for (size_t i = 0; i < arrlenu(waits); i++)
    if (waits[i]->cycles) cycles = MIN(cycles, waits[i]->cycles);
  return cycles;
}

static void let_threads_answer(void) {
  stride_left = 0;
  threads_start_afresh();
  threads_lose_patience();
}

/* Returns whether a stride has ended. */
static bool spend(uint64_t cycles) {
  for (size_t i = 0; i < arrlenu(waits); i++) waits[i]->cycles -= MIN(waits[i]->cycles, cycles);
  if (!stride_left || (stride_left -= MIN(stride_left, cycles))) return false;
  stride_cycles *= 2;
  memory_after_launch();
  let_threads_answer();
  return true;
}

/* Runs the engines for as long as no thread can have stirred. Returns whether anything moved. */
static bool run(bool may_be_spinning) {
  uint64_t flags = may_be_spinning && signals_left ? memory_flags_digest() : 0, cycles = 0;
  for (bool has_moved = false;; has_moved = true) {
    Progress progress =
        engines_advance(flags && flights_are_timed(runtime.session) ? 1 : next_slice());
    if (!progress.has_moved) return has_moved;
    deadlock_forget();
    bool has_stirred = host_functions_start() | spend(progress.cycles);
    if (flags && flags != memory_flags_digest()) {
      signals_left--;
      let_threads_answer();
      return true;
    }
    if (pass_turn() || has_stirred) return true;
    cycles += progress.cycles;
    if (cycles >= SLICE_CYCLES && runtime_is_wanted()) return true;
  }
}

static bool give_up(Stillness stillness) {
  bool is_anyone_waiting = false, is_anyone_free = false;
  for (size_t i = 0; i < arrlenu(waits); i++) {
    Wait *wait = waits[i];
    wait->has_given_up = wait->may_give_up;
    if (wait->is_poll) stillness = MAX(stillness, THREADS_ASLEEP);
    *(is_over(wait) && !wait->is_poll ? &is_anyone_free : &is_anyone_waiting) = true;
  }
  if (work_count() && !is_anyone_free) deadlock_consider(stillness, is_anyone_waiting);
  stride_left = 0;
  return pass_turn();
}

/* Returns false if there is nothing to do until some thread has done something. */
static bool step(void) {
  if (is_handing_over) return false;
  Stillness stillness = look();
  if (stillness == THREADS_BUSY) return false;
  if (pass_turn()) return true;
  if (!stride_left && !arrlenu(waits) && stillness >= THREADS_ASLEEP) {
    stride_left = stride_cycles;
    holder = -1;
    has_strode = true;
  }
  runtime.session->is_watched = stillness >= THREADS_ASLEEP && memory_is_shared();
  return run(stillness >= THREADS_ASLEEP && threads_may_be_polling()) || give_up(stillness);
}

static void wait_for(Wait wait) {
  int cancelling, kept_errno = errno;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelling);
  wait.thread = own_thread();
  arrput(waits, &wait);
  for (double nap = SHORTEST_NAP; !wait.has_turn;) {
    nap = step() ? 0 : MIN(MAX(2 * nap, SHORTEST_NAP), LONGEST_NAP);
    if (!wait.has_turn && (nap > 0 || runtime_is_wanted())) runtime_nap(MAX(nap, SHORTEST_NAP));
  }
  size_t place = 0;
  while (waits[place] != &wait) place++;
  arrdel(waits, place);
  is_handing_over = false;
  pthread_setcancelstate(cancelling, NULL);
  errno = kept_errno;
}

static cudaError_t wait_unless_over(Wait wait) {
  if (is_over(&wait)) return runtime.sticky;
  Work *kept = NULL;
  work_keep(&kept, wait.work);
  wait_for(wait);
  work_release(kept);
  threads_note_call(own_thread());
  return runtime.sticky;
}

void turn_take(void) {
  if (!holder) holder = getpid();
  if (holder != own_thread() || is_handing_over || ++calls > CALLS_IN_A_TURN) wait_for((Wait){0});
}

cudaError_t turn_wait(Work *work) { return wait_unless_over((Wait){.work = work}); }

cudaError_t turn_wait_for_all(void) { return wait_unless_over((Wait){.sequence = work_newest()}); }

void turn_settle(void) { wait_unless_over((Wait){.sequence = work_newest(), .may_give_up = true}); }

cudaError_t turn_poll(Work *work) {
  if (!work_is_pending(work)) return cudaSuccess;
  unsigned polls = work->polls += work->polls < UINT32_MAX;
  if (polls <= FREE_POLLS) return cudaErrorNotReady;
  uint64_t cycles = (uint64_t)FIRST_POLL_CYCLES << MIN(polls - FREE_POLLS - 1, 32);
  cudaError_t status = wait_unless_over((Wait){.work = work,
                                               .may_give_up = true,
                                               .is_poll = true,
                                               .cycles = MIN(cycles, MOST_POLL_CYCLES),
                                               .watched_ends = work_watched_ends()});
  return status ? status : cudaErrorNotReady;
}

/* A look may read all shared memory, so it rests for at least as long as the last one took. */
static void *watch(void *unused) {
  runtime_lock();
  watcher.thread = own_thread();
  for (double rest = LONGEST_NAP;;) {
    watcher.is_asleep = !work_count();
    if (watcher.is_asleep && !runtime_await(&watcher.alarm)) break;
    runtime_unlock();
    usleep((useconds_t)(rest * 1e6));
    runtime_lock_humbly();
    double began = wall_seconds();
    bool has_moved = work_count() && !arrlenu(waits) && step();
    rest = has_moved ? SHORTEST_NAP : MAX(MIN(2 * rest, LONGEST_NAP), wall_seconds() - began);
  }
  watcher.exists = watcher.is_asleep = false;
  watcher.thread = 0;
  runtime_unlock();
  return unused;
}

void turn_note_work(void) {
  if (has_strode) {
    signals_left = MOST_SIGNALS;
    threads_lose_patience();
  }
  has_strode = false;
  stride_cycles = FIRST_STRIDE_CYCLES;
  deadlock_forget();
  host_functions_start();
  threads_note_call(own_thread());
  watcher.is_needed = watcher.is_needed || memory_is_shared() || work_has_been_for_host();
  if (watcher.is_needed && !watcher.exists) {
    watcher.exists = true;
    sem_init(&watcher.alarm, false, 0);
    runtime_spawn(watch);
  }
  if (watcher.is_asleep) sem_post(&watcher.alarm);
  watcher.is_asleep = false;
  if (work_count() > MOST_WORK)
    wait_unless_over((Wait){.room = MOST_WORK / 4, .may_give_up = true});
}

void turns_forget_threads(void) {
  arrfree(waits);
  holder = own_id = 0;
  is_handing_over = false;
  stride_left = 0;
  memset(&watcher, 0, sizeof watcher);
  host_functions_forget_thread();
  threads_forget();
}
