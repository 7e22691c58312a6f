/* A unit's life on one trace, up to its failure: what each register did, and what it answered. */
#pragma once

#include "tb/cosim/diagnosis/events.h"
#include "tb/cosim/diagnosis/registers.h"
#include "tb/cosim/replay/drive.h"

/* Times are the numbers of steps. A register changes in the first step that has its new value, so 0
 * stands for never. */
typedef struct {
  uint64_t value, previous;
  uint64_t changed[64];     /* for each bit */
  uint64_t changes, counts; /* all of them, and those that were a small step up or down */
  uint64_t wraps, wrapped;  /* how often such a step went round its range, and the latest */
  uint64_t wrapped_from, wrapped_to;
  uint64_t restless; /* the latest change in a clock that quiet_o said would change nothing */
} RegisterHistory;

typedef struct {
  uint64_t cycle;
  uint64_t answer; /* outputs_digest() */
  bool is_skipped; /* the Verilog was not clocked */
} StepHistory;

typedef struct {
  const Register *registers;
  RegisterHistory *of; /* each of them */
  Trace trace;         /* as it was played: repaired, and ending at the failure */
  StepHistory *steps;
  uint64_t reset; /* the step after the latest reset, or 0 */
  Events events;
  SchedulerUnit unit; /* as it ended */
  Step last;
  bool was_quiet;
} History;

History *history_record(const UnitSetup *setup, const Trace *trace, const Register *registers);
void history_free(History *history);

/* Whether it has changed often, and mostly by small steps. */
bool history_is_counter(const RegisterHistory *of);

/* The step in which any of these bits last changed. */
uint64_t history_changed(const RegisterHistory *of, uint64_t mask);

/* Of all but quiet_o, which a user's module may choose. */
uint64_t outputs_digest(const Port *port, const PortOut *out);
