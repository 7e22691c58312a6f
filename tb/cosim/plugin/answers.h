/* What tools say of a user's files, kept in the cache until a file that they read or looked for has
 * changed. Asking Verilator and the preprocessor again would take longer than most runs. */
#pragma once

#include <stdio.h>

#include "base/digest.h"
#include "base/process.h"

/* It may run in a child process, and is tried again here if it fails there. */
typedef bool Asker(const void *question, FILE *answer, Error *error);

/* `key` stands for the question, apart from the contents of files. Returns the answer's bytes with
 * a NUL after them, which the caller frees; or NULL. */
char *answer_get(Digest key, Asker *ask, const void *question, Error *error);

/* As process_run, for a command whose paths are absolute. */
int answer_of_tool(Process *tool, char **output, Error *error);
