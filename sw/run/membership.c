#include "sw/run/membership.h"

#include <stdlib.h>
#include <unistd.h>

static RunOptions given;
static Journal *journal;
static Ledger own_ledger;
static Member member;
static pid_t announced;

static void announce(void) {
  announced = getpid();
  journal_add(journal, &(Record){RECORD_ARRIVAL, .arrival = announced});
}

/* A fork starts after whatever its parent has seen. */
static void note_turns(void) { member.turns_seen = membership_ledger()->turns; }

void membership_start(void) {
  const char *text = getenv(RUN_ENVIRONMENT);
  if (text) run_options_decode(&given, text);
  const char *name = run_options_get(&given, "journal");
  if (name) journal = journal_join(name);
  if (!journal) ledger_init(&own_ledger);
  note_turns();
  pthread_atfork(note_turns, NULL, NULL);
  announce();
}

bool membership_options(RunOptions *options, Error *error) {
  *options = given;
  return journal || !run_options_get(&given, "journal") ||
         fail(error,
              "cannot reach the heddle run that started this program.\n"
              "  A script must wait for the programs that it starts.");
}

Journal *membership_journal(void) { return journal; }
Ledger *membership_ledger(void) { return journal ? journal_ledger(journal) : &own_ledger; }

Member *membership_member(void) {
  pid_t pid = getpid();
  if (announced != pid) announce();
  if (member.birth.pid != pid) member_identify(&member);
  return &member;
}
