#include "tb/cosim/replay/trace.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/bits.h"

/* A step is one or more groups, each a header and then the words of PortIn that changed. From its
 * low end a header has a bit for each of GROUP_WORDS words, the group's number, whether another
 * group follows, and in the first the reset and the cycles since the step before. LONG_GAP says
 * that those cycles are in the word after the header. */
enum {
  GROUP_WORDS = INPUT_GROUP_WORDS,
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

/* A bit for each word that differs in the group that *pair begins; moves *pair on to the next.
 * Which words change is past predicting, so this is vector code that does not branch on them. */
static inline uint32_t changed_in_group(const InputPair **pair, const void *in, const void *last) {
  TwoWords changed = {0};
  do {
    size_t offset = (*pair)->offset;
    TwoWords now = *(const TwoWords *)((const char *)in + offset) & (*pair)->mask;
    changed |= (TwoWords)(now != *(const TwoWords *)((const char *)last + offset)) & (*pair)->bits;
  } while (!(*pair)++->ends_group);
  return changed[0] | changed[1] | changed[2] | changed[3];
}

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
  for (const InputPair *pair = layout->pairs; pair != layout->pairs + layout->pair_count;) {
    uint64_t group = pair->offset / sizeof *last / GROUP_WORDS;
    uint32_t changed = changed_in_group(&pair, in, last);
    if (!changed) continue;
    if ((uint32_t)flags) {
      *header = flags | bit(MORE_BIT);
      header = next++;
      flags = 0;
    }
    flags |= group << GROUP_WORDS | changed;
    FOR_EACH_BIT(i, changed) {
      size_t index = group * GROUP_WORDS + i;
      *next++ = last[index] = in->words[index] & layout->masks[index];
    }
  }
  *header = flags;
  trace->used = (size_t)(next - trace->words);
  trace->last.cycle = cycle;
}

/* One call brings the pages in more cheaply than a fault for each. It is only a hint. */
void trace_reserve(Trace *trace, size_t words) {
  if (trace->capacity) return;
  size_t page = (size_t)getpagesize();
  trace->capacity = words + STEP_WORDS;
  size_t bytes = trace->capacity * sizeof(uint64_t);
  trace->words = xmalloc(bytes);
  size_t into_page = (uintptr_t)trace->words % page;
  madvise((char *)trace->words - into_page, into_page + bytes, MADV_POPULATE_WRITE);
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
