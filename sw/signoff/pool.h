/* Runs tasks side by side against a deadline. Each is a child process in a group of its own, so one
 * that is late, or that crashes, is ended with all the tools that it started. */
#pragma once

#include <jansson.h>

#include "base/error.h"

typedef struct {
  char *title; /* the pool frees it */
  int rank;    /* lower ranks start first; within one, in the order of adding */
  /* Runs in the child, and calls pool_answer, perhaps more than once. Its output is dropped. */
  void (*work)(void *context);
  /* Runs in the parent with the last answer, or NULL. It may add tasks, or cancel the pool. `ended`
   * is false if the task was cut short, or never started. */
  void (*done)(void *context, json_t *answer, bool ended);
  void *context;
} Task;

typedef struct Worker Worker;

/* Set the first four, and leave the rest 0. */
typedef struct {
  const char *scratch; /* a folder; each task gets one in it as $TMPDIR, while it runs */
  unsigned width;      /* tasks at once */
  double deadline;     /* on wall_seconds() */
  /* Is given the running tasks' titles when none has ended for a while. */
  void (*waiting)(const char *titles);

  bool cancelled;
  Task *queue;
  Worker *workers;
} Pool;

void pool_add(Pool *pool, Task task);

/* Returns when every task has had its `done`. Ctrl-C or a kill ends the tasks, and then takes its
 * course. */
void pool_run(Pool *pool);

/* For a task's work. */
void pool_answer(const json_t *answer);

/* The cores that this process may use. */
unsigned pool_cores(void);
