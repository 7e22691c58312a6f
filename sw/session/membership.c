#include "sw/session/membership.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/alloc.h"

static RunOptions given;
static Journal *journal;
static Ledger own_ledger;
static Member member;
static pid_t announced;
static bool is_identified; /* since the last fork; getpid would cost each launch a system call */

static void announce(void) {
  announced = getpid();
  journal_add(journal, &(Record){RECORD_ARRIVAL, .arrival = announced});
}

/* A fork starts after whatever its parent has seen. */
static void note_turns(void) { member.turns_seen = membership_ledger()->turns; }

static void note_birth(void) { is_identified = false; }

void membership_start(void) {
  const char *text = getenv(RUN_ENVIRONMENT);
  char *inherited = text ? NULL : ancestors_getenv(RUN_ENVIRONMENT); /* as under env -i */
  if (text || inherited) run_options_decode(&given, text ? text : inherited);
  free(inherited);
  const char *name = run_options_get(&given, "journal");
  if (name) journal = journal_join(name);
  if (!journal) ledger_init(&own_ledger);
  note_turns();
  pthread_atfork(note_turns, NULL, note_birth);
  announce();
}

bool membership_options(RunOptions *options, Error *error) {
  *options = given;
  return journal || !run_options_get(&given, "journal") ||
         fail(error,
              "cannot reach the heddle run that started this program.\n"
              "  A script must wait for the programs that it starts.");
}

void membership_stop(const Error *error) {
  journal_add(journal, &(Record){RECORD_STOP, error->message, .stop = error->status});
  membership_ledger()->stop = error->status;
}

Journal *membership_journal(void) { return journal; }
Ledger *membership_ledger(void) { return journal ? journal_ledger(journal) : &own_ledger; }

static void note_death(int signal) {
  if (member.birth.pid == getpid()) membership_ledger()->fatal_signal = signal;
  raise(signal);
}

/* Only a process's parent learns how it ended, and a script seldom passes that on. */
static void watch_for_death(void) {
  static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE,  SIGILL,  SIGABRT, SIGTERM,
                              SIGINT,  SIGHUP, SIGPIPE, SIGALRM, SIGXCPU, SIGXFSZ};
  const struct sigaction noting = {.sa_handler = note_death, .sa_flags = (int)SA_RESETHAND};
  struct sigaction old;
  for (size_t i = 0; i < COUNT_OF(fatal); i++)
    if (sigaction(fatal[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
      sigaction(fatal[i], &noting, NULL);
}

Member *membership_member(void) {
  if (is_identified) return &member;
  is_identified = true;
  if (announced != getpid()) announce();
  member_identify(&member);
  if (journal) watch_for_death();
  return &member;
}
