/* Running other programs. Arguments go as a list and never through a shell, so they stay text. */
#pragma once
#include <sys/types.h>

#include "base/error.h"

/* Start from {0}, add arguments, run, then process_free. */
typedef struct {
  char **argv;        /* owned; the first is looked up on PATH */
  char **environment; /* owned NAME=VALUE entries, on top of ours */
  const char *folder; /* where it runs; NULL for here */
  const char *log;    /* a file for its stdout and stderr; NULL to share ours */
  pid_t pid;
} Process;

#define process_add(process, ...) process_add_all(process, (const char *const[]){__VA_ARGS__, NULL})
void process_add_all(Process *process, const char *const *arguments);
void process_addf(Process *process, const char *format, ...) PRINTF_LIKE(2);
void process_setenv(Process *process, const char *name, const char *value);

bool process_start(Process *process, Error *error);

/* The exit status, or 128 + N for signal N. */
int process_wait(Process *process);
int process_status(int wait_status); /* the same, from waitpid's word */

/* Runs it to its end. Returns its status, or -1 if it could not start or the disk of its `folder`
 * is now full. If `output` is not NULL it gets stdout and stderr together, and the caller
 * frees it. */
int process_run(Process *process, char **output, Error *error);

/* Runs a tool quietly, then frees `process`. A failure's message holds what the tool printed. */
bool process_check(Process *process, Error *error);

/* As nohup leaves a hang-up. Such a signal is not to be caught. */
bool signal_is_ignored(int signal);

/* Where execvp would find a program, or NULL. The caller frees it. */
char *process_find(const char *program);
bool process_on_path(const char *program);
void process_free(Process *process);
