/* The system calls that name files: trapping them, and reading their arguments. Private to
 * base/observe.c. */
#pragma once
#include <sys/types.h>

#include "base/observe_files.h"

/* Puts this process and its descendants under the filter, or fails silently. */
void calls_trap(void);

/* Notes the files of the call at which a thread has stopped. */
void calls_note(Files *files, pid_t thread);

/* Notes the executable that a thread now runs, which for a script no call has named. */
void calls_note_executable(Files *files, pid_t thread);
