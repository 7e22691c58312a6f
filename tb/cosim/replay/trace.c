#include "tb/cosim/replay/trace.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/bits.h"

/* A step has a header for each GROUP_WORDS words of the layout, followed by those of them that
 * changed. From its low end a header has a bit for each word, and in the first group the reset and
 * the cycles since the step before. LONG_GAP says that those are in the word after the header. */
enum { GROUP_WORDS = 40, RESET_BIT = GROUP_WORDS, GAP_SHIFT };
enum { LONG_GAP = (1 << (64 - GAP_SHIFT)) - 1 };

/* More than a step can take. */
static size_t step_words(const InputLayout *layout) { return 2 * (size_t)layout->count + 3; }

__attribute__((noinline)) static void make_room(Trace *trace, const InputLayout *layout,
                                                uint64_t cycle) {
  if (trace->used + step_words(layout) > trace->capacity) {
    trace->capacity = 2 * trace->capacity + step_words(layout);
    trace->words = xrealloc(trace->words, trace->capacity * sizeof(uint64_t));
  }
  if (trace->steps) return;
  trace->first_cycle = trace->last.cycle = cycle;
  trace->place_count = layout->count;
  for (unsigned i = 0; i < layout->count; i++)
    trace->places[i] = (uint16_t)(layout->words[i].offset / sizeof(uint64_t));
}

/* Which words change is past predicting, so each is written, and kept only if it did. The last
 * word comes first, and its bit ends up highest. */
static inline uint64_t *add_group(uint64_t *next, uint64_t *header, const InputWord *first,
                                  const InputWord *end, const PortIn *in, PortIn *last) {
  uint64_t changes = 0;
  _Pragma("GCC unroll 4") for (const InputWord *place = end; place-- != first;) {
    uint64_t *before = (uint64_t *)((char *)last + place->offset), word = input_word(place, in);
    bool has_changed = word != *before;
    *next = *before = word;
    next += has_changed;
    changes = 2 * changes + has_changed;
  }
  *header |= changes;
  return next;
}

void trace_add(Trace *trace, const InputLayout *layout, uint64_t cycle, bool reset,
               const PortIn *in) {
  if (!trace->steps || trace->used + step_words(layout) > trace->capacity)
    make_room(trace, layout, cycle);
  uint64_t gap = cycle - trace->last.cycle;
  uint64_t *header = trace->words + trace->used, *next = header + 1;
  *header = (uint64_t)reset << RESET_BIT | MIN(gap, LONG_GAP) << GAP_SHIFT;
  if (gap >= LONG_GAP) *next++ = gap;
  const InputWord *first = layout->words, *end = first + layout->count;
  for (; end - first > GROUP_WORDS; first += GROUP_WORDS) {
    header = add_group(next, header, first, first + GROUP_WORDS, in, &trace->last.in);
    *header = 0;
    next = header + 1;
  }
  next = add_group(next, header, first, end, in, &trace->last.in);
  trace->used = (size_t)(next - trace->words);
  trace->last.cycle = cycle;
  trace->steps++;
}

void trace_reserve(Trace *trace, const InputLayout *layout, size_t words, bool will_fill) {
  if (trace->capacity) return;
  trace->capacity = words + step_words(layout);
  size_t bytes = trace->capacity * sizeof(uint64_t);
  trace->words = xmalloc(bytes);
  /* One call brings the pages in more cheaply than a fault for each. It is only a hint. */
  size_t into_page = (uintptr_t)trace->words % (size_t)getpagesize();
  if (will_fill) madvise((char *)trace->words - into_page, into_page + bytes, MADV_POPULATE_WRITE);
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
  for (unsigned first = 0;; header = *next++) {
    for (unsigned i = MIN(trace->place_count - first, GROUP_WORDS); i--;)
      if (bits_has(header, i)) reader->step.in.words[trace->places[first + i]] = *next++;
    if ((first += GROUP_WORDS) >= trace->place_count) break;
  }
  reader->position = (size_t)(next - trace->words);
  return true;
}
