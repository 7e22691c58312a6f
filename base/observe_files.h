/* What observed work has done to each file so far. base/observe.h is the way in. */
#pragma once
#include "base/inputs.h"

enum { OBSERVE_MAX_FILES = 200000 }; /* past these, the inputs are unknown */

typedef struct {
  /* Whether to leave out a file, by a path that has no links. */
  bool (*ignores)(void *context, const char *path);
  void *context;
  /* NULL, or how the name starts of a program that lists folders only to look names up, and whose
   * findings the caller checks by other means. Its listings are left out. */
  const char *searcher;
  /* NULL, or a lock file. Of those who share it, one that writes a file has it until its work ends:
   * any other waits when it names that file. Appending takes no turn. */
  const char *turns;
} FileRules;

typedef enum {
  USE_LOOK,    /* stat and the like */
  USE_READ,    /* or run */
  USE_LIST,    /* a folder's names */
  USE_APPEND,  /* or create if it is absent */
  USE_REPLACE, /* write without reading */
  USE_UPDATE,  /* read and write */
  USE_MAKE,    /* a folder, link or FIFO, if it is absent; this and the next follow no last link */
  USE_UNLINK,  /* remove a name, or give it to another file */
} Use;

typedef struct Files Files;

Files *files_create(const FileRules *rules);

/* Before the call takes effect. `path` is absolute. */
void files_note(Files *files, const char *path, Use use);
void files_note_listing(Files *files, const char *folder, const char *program);
void files_note_unknown(Files *files, const char *why);

/* After the work has ended. */
Inputs files_conclude(Files *files);
