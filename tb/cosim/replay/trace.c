#include "tb/cosim/replay/trace.h"

#include "base/alloc.h"
#include "base/bits.h"

/* A step is one or more groups, each a header and then the words of PortIn that changed. From its
 * low end a header has a bit for each of GROUP_WORDS words, the group's number, whether another
 * group follows, and in the first the reset and the cycles since the step before. LONG_GAP says
 * that those cycles are in the word after the header. */
enum {
  GROUP_WORDS = 32,
  NUMBER_BITS = 6,
  MORE_BIT = GROUP_WORDS + NUMBER_BITS,
  RESET_BIT,
  GAP_SHIFT
};
enum {
  LONG_GAP = (1 << (64 - GAP_SHIFT)) - 1,
  STEP_WORDS = PORT_IN_WORDS + (1 << NUMBER_BITS) + 1
};
_Static_assert(PORT_IN_WORDS <= GROUP_WORDS << NUMBER_BITS, "a group's number needs more bits");

void trace_add(Trace *trace, const InputLayout *layout, uint64_t cycle, bool reset,
               const PortIn *in) {
  if (trace->used + STEP_WORDS > trace->capacity) {
    trace->capacity = 2 * trace->capacity + STEP_WORDS;
    trace->words = xrealloc(trace->words, trace->capacity * sizeof(uint64_t));
  }
  if (!trace->steps++) trace->first_cycle = trace->last.cycle = cycle;
  uint64_t gap = cycle - trace->last.cycle, *last = trace->last.in.words;
  uint64_t *header = trace->words + trace->used, *next = header + 1;
  uint64_t flags = (uint64_t)reset << RESET_BIT | MIN(gap, LONG_GAP) << GAP_SHIFT;
  if (gap >= LONG_GAP) *next++ = gap;
  size_t group = 0;
  FOR_EACH_INPUT_WORD(place, layout) {
    uint64_t word = input_word(place, in);
    if (word == *(const uint64_t *)((const char *)last + place->offset)) continue;
    size_t index = place->offset / sizeof *last;
    if (index / GROUP_WORDS != group) {
      *header = flags | bit(MORE_BIT);
      header = next++;
      group = index / GROUP_WORDS;
      flags = group << GROUP_WORDS;
    }
    flags |= bit(index % GROUP_WORDS);
    *next++ = last[index] = word;
  }
  *header = flags;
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
  const uint64_t *next = trace->words + reader->position;
  uint64_t header = *next++, gap = header >> GAP_SHIFT;
  reader->step.cycle += gap == LONG_GAP ? *next++ : gap;
  reader->step.reset = bits_has(header, RESET_BIT);
  for (;; header = *next++) {
    uint64_t group = header >> GROUP_WORDS & bits_below(NUMBER_BITS);
    FOR_EACH_BIT(i, header & bits_below(GROUP_WORDS))
      reader->step.in.words[group * GROUP_WORDS + i] = *next++;
    if (!bits_has(header, MORE_BIT)) break;
  }
  reader->position = (size_t)(next - trace->words);
  return true;
}
