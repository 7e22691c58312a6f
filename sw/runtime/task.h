/* A task: something for the device to do, checked and complete, but with no place in any order. A
 * stream turns it into work at once; a graph keeps it, and does so at each launch. */
#pragma once

#include "sw/runtime/state.h"

enum { LEAST_PRIORITY = 0, GREATEST_PRIORITY = -5 };

static inline int priority_clamp(int priority) {
  return MAX(GREATEST_PRIORITY, MIN(priority, LEAST_PRIORITY));
}

typedef struct {
  const void *host; /* the function as the program names it */
  const Kernel *kernel;
  KernelInfo info;
  Dim3 grid, block;
  unsigned shared_bytes;
  bool is_cooperative;
  bool has_priority; /* or else it takes its stream's */
  int priority;
} KernelTask;

/* One end of a copy in up to three dimensions. */
typedef struct {
  const void *start;
  size_t pitch; /* bytes from row to row */
  size_t rows;  /* from slice to slice */
} Box;

/* Managed memory counts as the device's. */
typedef enum { PLACE_NONE, PLACE_PAGEABLE, PLACE_PINNED, PLACE_DEVICE } MemoryPlace;

/* A copy; or, from PLACE_NONE, a fill. */
typedef struct {
  Box to, from;
  MemoryPlace to_place, from_place;
  cudaExtent extent; /* its width is in bytes */
  uint32_t pattern;  /* repeated along each row of a fill */
} CopyTask;

typedef struct {
  cudaHostFn_t function; /* or else the next two */
  cudaStreamCallback_t callback;
  cudaStream_t stream;
  void *data;
} HostTask;

/* The runtime's own. It takes no time, and is done even after a fault. */
typedef struct {
  void (*run)(void *data);
  void *data;
} ActionTask;

typedef enum { TASK_MARK, TASK_KERNEL, TASK_COPY, TASK_HOST, TASK_ACTION } TaskKind;

/* All zero, it is a mark, which does nothing. */
typedef struct {
  TaskKind kind;
  union {
    KernelTask kernel;
    CopyTask copy;
    HostTask host;
    ActionTask action;
  };
  uint8_t *bytes; /* owned: a kernel's parameters, or what a copy took from pageable memory */
  size_t byte_count;
} Task;

static inline Task task_clone(const Task *task) {
  Task clone = *task;
  if (task->bytes) clone.bytes = memcpy(xmalloc(task->byte_count), task->bytes, task->byte_count);
  return clone;
}
