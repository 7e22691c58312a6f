/* A trace: a unit's inputs, clock by clock from power-on, kept as the words that changed. */
#pragma once

#include "tb/cosim/port/port.h"

typedef struct {
  uint64_t cycle; /* skipped cycles leave gaps */
  bool reset;
  PortIn in;
} Step;

/* Start from {0}. */
typedef struct {
  uint64_t *words;
  size_t used, capacity;
  uint64_t steps, first_cycle;
  Step last;
  unsigned place_count;
  uint16_t places[PORT_IN_WORDS]; /* in PortIn, of the layout's words */
} Trace;

/* Every step has the same layout. Inputs that are not in it are read back as zero. */
void trace_add(Trace *trace, const InputLayout *layout, uint64_t cycle, bool reset,
               const PortIn *in);

/* Gives a trace that has no memory yet enough for steps that begin within `words`. */
void trace_reserve(Trace *trace, const InputLayout *layout, size_t words, bool will_fill);
void trace_free(Trace *trace);

/* Start with only `trace` set. */
typedef struct {
  const Trace *trace;
  size_t position;
  uint64_t count; /* of the steps read */
  Step step;
} TraceReader;

/* Moves `step` on, or returns false at the end. */
bool trace_next(TraceReader *reader);
