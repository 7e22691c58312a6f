/* The ledger: what the programs of a run share, so that a script has one launch numbering, one
 * clock and one end. It lies in memory that they all map.
 *
 * Those mean something only if the launches come in the same order in every run. The ledger notices
 * when they may not: when programs launch at once, and so race. */
#pragma once

#include <pthread.h>
#include <stdint.h>

#include "base/error.h"
#include "base/lineage.h"

enum { MAX_ANCESTORS = 32 };

/* How far a run has come. The last three count what was kept for the stats or the timeline. */
typedef struct {
  uint64_t launches, cycles, instructions, spans, blocks, late_steals;
} Tally;

/* A process that launches. */
typedef struct {
  Birth birth;
  Birth youngest;                 /* no process was younger when it first launched */
  pid_t ancestors[MAX_ANCESTORS]; /* 0 after the last */
  uint64_t turns_seen;            /* the ledger's count when it started, or last launched */
} Member;

typedef struct {
  _Atomic(Status) stop; /* once set, no program may go on simulating */
  _Atomic(bool) is_concurrent;
  _Atomic(uint64_t) turns, turns_ended; /* launches */
  _Atomic(int64_t) queued;              /* launches that have not ended, nor been dropped */
  _Atomic(uint64_t) time;               /* the sum of the programs' times, in cycles */
  _Atomic(int) fatal_signal;            /* one that ended a process which had launched, or 0 */

  /* Private. */
  pthread_mutex_t lock;
  Tally tally;
  Member last;
  bool is_busy;
} Ledger;

/* `ledger` is zeroed. */
void ledger_init(Ledger *ledger);

/* Fills in who the calling process is. It leaves turns_seen alone. */
void member_identify(Member *member);

/* Around each stretch that ends with a kernel's end. The first gives the run so far; the second
 * adds to it. */
Tally ledger_begin(Ledger *ledger, Member *member);
void ledger_end(Ledger *ledger, Tally more);
