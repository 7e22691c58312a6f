/* What observed work has done to each file so far. Private to base/observe*.c. */
#pragma once
#include "base/observe.h"

typedef enum {
  USE_LOOK,    /* stat and the like */
  USE_READ,    /* or run */
  USE_LIST,    /* a folder's names */
  USE_APPEND,  /* or create if it is absent */
  USE_REPLACE, /* write without reading, or remove */
  USE_UPDATE,  /* read and write */
  USE_MAKE,    /* a folder, link or FIFO, if it is absent */
} Use;

typedef struct Files Files;

Files *files_create(const Observation *observation);

/* Before the call takes effect. `path` is absolute. */
void files_note(Files *files, const char *path, Use use);
void files_note_unknown(Files *files, const char *why);

/* After the work has ended. */
Inputs files_conclude(Files *files);

/* Puts this process and its descendants under the filter, or fails silently. */
void calls_trap(void);

/* Notes the files of the call at which a thread has stopped. */
void calls_note(Files *files, pid_t thread);

/* Notes the executable that a thread now runs, which for a script no call has named. */
void calls_note_executable(Files *files, pid_t thread);
