#include "sw/run/ledger.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "base/shared_lock.h"

void ledger_init(Ledger *ledger) { shared_lock_init(&ledger->lock); }

void member_identify(Member *member) {
  pid_t pid = getpid();
  member->birth = birth_of(pid);
  member->youngest = latest_birth();
  for (size_t i = 0; i < MAX_ANCESTORS; i++) member->ancestors[i] = pid = pid ? parent_of(pid) : 0;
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
