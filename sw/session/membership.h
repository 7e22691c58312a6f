/* This process's part in a run: its options, its journal, and its turns at the GPU.
 *
 * It exists from before main, with or without a session, and a fork of the process inherits it.
 * Without heddle run there is no journal, and the ledger is the process's own. */
#pragma once

#include "sw/run/journal.h"
#include "sw/run/options.h"

/* Reads RUN_ENVIRONMENT, before the program can change it, and tells heddle run of the process. */
void membership_start(void);

/* The options as given, unresolved. Fails if the run that they came from has ended. */
bool membership_options(RunOptions *options, Error *error);

/* Ends the run, in all of its programs, for this reason. */
void membership_stop(const Error *error);

Journal *membership_journal(void); /* or NULL */
Ledger *membership_ledger(void);

/* The calling process, for the ledger. From now on, that learns of a signal which ends it. */
Member *membership_member(void);
