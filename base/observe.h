/* Finding out which files some work really depends on: those that it, or any process that it
 * starts, opens, lists, or looks for without finding.
 *
 * The work runs in a child process under ptrace, with a seccomp filter that stops it only at calls
 * which name a file. So it cannot gain privileges or debug another process. Where ptrace is not to
 * be had, as under a debugger or inside other observed work, it runs all the same, and its inputs
 * hold an INPUT_UNKNOWN.
 *
 * What the work writes before reading it is no input. What it reads and then writes counts as the
 * work left it. /proc, /sys, devices and the network are not followed. */
#pragma once
#include <sys/types.h>

#include "base/observe_files.h"

typedef struct {
  /* Gets the rules' context. Returns an exit status, or replaces its process with a program. */
  int (*work)(void *context, Error *error);
  FileRules rules;

  pid_t pid; /* once started: passes SIGINT, SIGTERM, SIGHUP and SIGQUIT on to the work */
  FILE *report;
  struct ObservedFailure *failure;
} Observation;

bool observe_start(Observation *observation, Error *error);

/* Waits for the work. Returns its status as process_wait does, with the work's error if it set
 * one. Processes that it left in the background go on, unobserved. */
int observe_finish(Observation *observation, Inputs *inputs, Error *error);

/* Tries it. */
bool observe_is_possible(void);
