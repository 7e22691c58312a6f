/* A kernel's flight through the session's GPU, beside any number of others: queued, started, and
 * handed back with its record in the journal. The caller decides when each may start. */
#pragma once

#include "sw/session/session.h"

/* What a launch is given when it is queued. It is numbered in that order. */
typedef struct {
  uint64_t index, parent; /* as in KernelRecord */
  uint64_t place; /* among its thread's, an order that no scheduler changes; 0 from a kernel */
} Ticket;

/* The caller fills in the first part: of the launch its kernel, shape and parameters, and of the
 * passage all up to `ready`. It zeroes the rest. The launch's context becomes the flight. */
typedef struct Flight {
  Launch launch;
  KernelInfo info;
  Ticket ticket;
  Passage passage;
  void *owner;

  /* Private. */
  Session *session;
  KernelRun run;
  const Kernel *as_written;
  uint64_t submitted; /* in the program's time */
  uint32_t company;
  bool has_shared;       /* with another kernel, at any time */
  uint64_t alone_cycles; /* 0 if not known */

  /* Under --sample. */
  bool is_undecided; /* not submitted yet: whether it is timed depends on what else starts */
  bool has_waited;   /* for something outside it */
  SampleChoice choice;
  Uncertainty uncertainty;
  bool is_estimated; /* it has run untimed, and stays until its estimated cycles have passed */
} Flight;

/* Whether the GPU could run the next launch, which has its kernel and shape; if not, says why. */
bool flight_is_possible(Session *session, Launch *launch, const KernelInfo *info, Error *why);

/* `parent` is the index of the kernel that launches, or 0 for the host. A launch that has a ticket
 * is later started, or dropped. */
Ticket flight_queue(Session *session, uint64_t parent, uint32_t stream);
void flight_drop(Session *session, const char *reason);

/* The flight must stay in place until it is handed back. */
bool flight_start(Session *session, Flight *flight, Error *error);

bool flights_are_timed(const Session *session); /* whether any takes time */

/* As gpu_advance, with `until` in the program's time. After GPU_FAULT, GPU_STUCK or GPU_STOPPED the
 * error explains it, and only flights_abort may follow. */
GpuOutcome flights_advance(Session *session, uint64_t until, Flight **ended, Error *error);

/* Ends a flight where it is and hands it back, one that has faulted first; NULL when none
 * is left. */
Flight *flights_abort(Session *session);

/* Call it when memory is freed, so that a kernel which still uses it faults. */
void flights_forget_allocations(Session *session);
