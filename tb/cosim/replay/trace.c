#include "tb/cosim/replay/trace.h"

#include "base/alloc.h"
#include "base/bits.h"

/* Each step is a header, then the words of PortIn that changed. The header has a bit for each word,
 * then the reset, then the number of cycles since the step before. */
enum { RESET_BIT = PORT_IN_WORDS, GAP_SHIFT };
_Static_assert(GAP_SHIFT <= 40, "too few bits are left for the gap between steps");

enum { HALF = PORT_IN_WORDS / 2 };
_Static_assert(PORT_IN_WORDS % 4 == 0, "each half is compared two words at a time");

/* A bit for each of HALF words that differs. This runs on every clock of a lockstep run, so it is
 * vector code with no branch. */
static inline uint64_t changed_half(const uint64_t *a, const uint64_t *b) {
  typedef int32_t TwoWords __attribute__((vector_size(16), aligned(8), may_alias));
  TwoWords changed = {0};
#pragma GCC unroll 16
  for (int i = 0; i < HALF; i += 2)
    changed |=
        (*(const TwoWords *)(a + i) != *(const TwoWords *)(b + i)) & ((TwoWords){1, 1, 2, 2} << i);
  return (uint64_t)(changed[0] | changed[1] | changed[2] | changed[3]);
}

void trace_add(Trace *trace, uint64_t cycle, bool reset, const PortIn *in) {
  if (trace->used + PORT_IN_WORDS + 1 > trace->capacity) {
    trace->capacity = 2 * trace->capacity + PORT_IN_WORDS + 1;
    trace->words = xrealloc(trace->words, trace->capacity * sizeof(uint64_t));
  }
  if (!trace->steps++) trace->first_cycle = trace->last.cycle = cycle;
  uint64_t *last = trace->last.in.words, *next = trace->words + trace->used;
  uint64_t changed = changed_half(in->words, last);
  changed |= changed_half(in->words + HALF, last + HALF) << HALF;
  *next++ = changed | (uint64_t)reset << RESET_BIT | (cycle - trace->last.cycle) << GAP_SHIFT;
  FOR_EACH_BIT(i, changed) *next++ = last[i] = in->words[i];
  trace->used = (size_t)(next - trace->words);
  trace->last.cycle = cycle;
}

void trace_free(Trace *trace) {
  free(trace->words);
  *trace = (Trace){0};
}

bool trace_next(TraceReader *reader) {
  const Trace *trace = reader->trace;
  if (reader->count == trace->steps) return false;
  if (!reader->count++) reader->step.cycle = trace->first_cycle;
  uint64_t header = trace->words[reader->position++];
  reader->step.cycle += header >> GAP_SHIFT;
  reader->step.reset = bits_has(header, RESET_BIT);
  FOR_EACH_BIT(i, header & bits_below(PORT_IN_WORDS)) {
    reader->step.in.words[i] = trace->words[reader->position++];
  }
  return true;
}
