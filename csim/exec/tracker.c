#include "csim/exec/tracker.h"

#include <string.h>

#include "base/alloc.h"
#include "csim/exec/paths.h"

enum { LINE_WORDS = ACCESS_LINE_BYTES / 4, LINE_NUMBER_BITS = 29 };
_Static_assert(DEVICE_SPAN / ACCESS_LINE_BYTES == 1 << LINE_NUMBER_BITS, "a line's number fits");

/* `undo` is a stack, of a line's old words, then their mask, and then the line's number. */
enum { UNDO_HEADER_WORDS = 2 };

void tracker_clear(Tracker *tracker) {
  tracker->state = TRACKER_FOLLOWS;
  tracker->requests = tracker->longest = tracker->slice_start = 0;
  tracker->touch_count = tracker->undo_count = 0;
  tracker->slice++;
}

void tracker_free(Tracker *tracker) {
  free(tracker->undo);
  free(tracker->touches);
}

static uint32_t *line_words(const Tracker *tracker, uint64_t number) {
  return (uint32_t *)device_bytes(tracker->memory, DEVICE_BASE + number * ACCESS_LINE_BYTES);
}

void tracker_undo(Tracker *tracker) {
  while (tracker->undo_count) {
    uint32_t *line = line_words(tracker, tracker->undo[--tracker->undo_count]);
    uint32_t words = tracker->undo[--tracker->undo_count];
    const uint32_t *old = tracker->undo + (tracker->undo_count -= lane_count(words));
    FOR_LANES(w, words) line[w] = *old++;
  }
}

void tracker_keep_present(Tracker *tracker) {
  for (size_t count = tracker->undo_count; count;) {
    const uint32_t *line = line_words(tracker, tracker->undo[--count]);
    uint32_t words = tracker->undo[--count], *kept = tracker->undo + (count -= lane_count(words));
    FOR_LANES(w, words) *kept++ = line[w];
  }
}

void tracker_flush(Tracker *tracker) {
  tracker->flush(tracker->context, tracker->touches, tracker->touch_count);
  tracker->touch_count = 0;
}

void tracker_end_slice(Tracker *tracker, uint64_t instructions) {
  tracker->longest = MAX(tracker->longest, instructions + tracker->requests - tracker->slice_start);
  tracker->slice_start = tracker->requests;
  tracker->slice++;
}

bool tracker_has_room(const Tracker *tracker, size_t undo_count, size_t touch_count) {
  return (!tracker->undo_limit || tracker->undo_count + undo_count <= tracker->undo_limit) &&
         (tracker->flush || tracker->touch_count + touch_count <= tracker->touch_limit);
}

static void *grow(void *list, size_t *capacity, size_t needed, size_t limit, size_t bytes) {
  enum { LEAST = 4096 };
  *capacity = MIN(MAX(4 * needed, LEAST), limit);
  return xrealloc(list, *capacity * bytes);
}

static uint32_t *push_undo(Tracker *tracker, size_t count) {
  size_t start = tracker->undo_count;
  if ((tracker->undo_count += count) > tracker->undo_capacity)
    tracker->undo = grow(tracker->undo, &tracker->undo_capacity, tracker->undo_count,
                         tracker->undo_limit, sizeof *tracker->undo);
  return tracker->undo + start;
}

static inline bool push_touch(Tracker *tracker, Touch touch) {
  if (tracker->touch_count >= tracker->touch_limit) {
    if (!tracker->flush) return false;
    tracker_flush(tracker);
  }
  if (tracker->touch_count == tracker->touch_capacity)
    tracker->touches = grow(tracker->touches, &tracker->touch_capacity, tracker->touch_count,
                            tracker->touch_limit, sizeof touch);
  tracker->touches[tracker->touch_count++] = touch;
  return true;
}

void tracker_adopt(Tracker *tracker, const Tracker *other) {
  if (tracker->undo_limit && other->undo_count)
    memcpy(push_undo(tracker, other->undo_count), other->undo,
           other->undo_count * sizeof *other->undo);
  tracker->slice_start = tracker->requests += other->requests;
  tracker->longest = MAX(tracker->longest, other->longest);
}

void tracker_adopt_touches(Tracker *tracker, const Tracker *other, size_t first, size_t end) {
  for (size_t i = first; i < end; i++) push_touch(tracker, other->touches[i]);
}

/* Following. */

static bool stop(Tracker *tracker, TrackerState state) {
  tracker->state = state;
  return false;
}

static bool keep_old(Tracker *tracker, uint64_t number, uint32_t words) {
  size_t count = lane_count(words) + UNDO_HEADER_WORDS;
  if (tracker->undo_count + count > tracker->undo_limit) return false;
  uint32_t *to = push_undo(tracker, count);
  const uint32_t *line = line_words(tracker, number);
  to[count - 2] = words;
  to[count - 1] = (uint32_t)number;
  if (words == ALL_LANES)
    memcpy(to, line, ACCESS_LINE_BYTES);
  else
    FOR_LANES(w, words) *to++ = line[w];
  return true;
}

static inline unsigned sectors_of(uint32_t words) {
  uint32_t marks = (words | ((words & 0x7f7f7f7f) + 0x7f7f7f7f)) & 0x80808080;
  return marks * 0x00204081 >> 28;
}

typedef struct {
  bool writes, claims;
} Manner;

static inline bool follow_line(Tracker *tracker, uint64_t number, uint32_t words, Manner manner) {
  tracker->requests++;
  typeof(*tracker->recent) *recent =
      &tracker->recent[(number ^ number >> 10) % COUNT_OF(tracker->recent)];
  uint64_t tag = tracker->slice << LINE_NUMBER_BITS | number;
  if (recent->tag != tag) *recent = (typeof(*recent)){.tag = tag};
  uint32_t known = recent->words[manner.writes], fresh = words & ~known;
  if (!fresh) return true;
  recent->words[0] |= words;
  recent->words[manner.writes] |= words;

  uint64_t offset = number * ACCESS_LINE_BYTES;
  ClaimOutcome claim =
      manner.claims ? claims_take(tracker->claims, tracker->claimant, offset, fresh, manner.writes)
                    : CLAIM_GRANTED;
  if (claim) return stop(tracker, claim == CLAIM_CONFLICTS ? TRACKER_CONFLICT : TRACKER_FULL);
  if (manner.writes && tracker->undo_limit && !keep_old(tracker, number, fresh))
    return stop(tracker, TRACKER_FULL);
  unsigned sectors = tracker->touch_limit ? sectors_of(fresh) & ~sectors_of(known) : 0;
  return !sectors ||
         push_touch(tracker, DEVICE_BASE + offset + sectors + (manner.writes ? TOUCH_WRITES : 0)) ||
         stop(tracker, TRACKER_FULL);
}

/* The words of a line from one byte to another. */
static inline uint32_t words_between(uint64_t first, uint64_t last) {
  return ALL_LANES << first / 4 % LINE_WORDS &
         ALL_LANES >> (LINE_WORDS - 1 - last / 4 % LINE_WORDS);
}

static bool follow_span(Tracker *tracker, uint64_t first, uint64_t end, Manner manner) {
  for (uint64_t at = first - DEVICE_BASE, last; at < end - DEVICE_BASE; at = last + 1) {
    last = MIN(at | (ACCESS_LINE_BYTES - 1), end - DEVICE_BASE - 1);
    if (!follow_line(tracker, at / ACCESS_LINE_BYTES, words_between(at, last), manner))
      return false;
  }
  return true;
}

/* Neighbouring lanes in one line make one request. */
static bool follow_lanes(Tracker *tracker, const uint64_t *addresses, LaneMask lanes,
                         unsigned bytes, Manner manner) {
  uint64_t number = 0;
  uint32_t words = 0, lane_words = words_between(0, bytes - 1);
  FOR_LANES(l, lanes) {
    uint64_t offset = addresses[l] - DEVICE_BASE;
    if (offset / ACCESS_LINE_BYTES != number) {
      if (words && !follow_line(tracker, number, words, manner)) return false;
      number = offset / ACCESS_LINE_BYTES;
      words = 0;
    }
    words |= lane_words << offset / 4 % LINE_WORDS;
  }
  return !words || follow_line(tracker, number, words, manner);
}

bool tracker_may_change(const Tracker *tracker, uint64_t first, uint64_t end) {
  for (size_t i = 0; i < tracker->written_count; i++)
    if (first < tracker->written[i].base + tracker->written[i].bytes &&
        tracker->written[i].base < end)
      return true;
  return false;
}

static bool is_foreseen(Tracker *tracker, uint64_t address) {
  tracker->stray = address;
  return !tracker->claims || tracker_may_change(tracker, address, address + 1) ||
         stop(tracker, TRACKER_UNFORESEEN);
}

/* The host's own memory is read unseen, and so cannot be written if that may have to be undone. */
static bool follow_host(Tracker *tracker, bool writes) {
  return !writes || !tracker->undo_limit || stop(tracker, TRACKER_CONFLICT);
}

static bool is_on_device(uint64_t address) { return address - DEVICE_BASE < DEVICE_SPAN; }

/* Distances have 31 bits, and every vector unit compares signed words. */
static void find_extremes(const uint32_t *distances, uint32_t *low, uint32_t *high) {
  int32_t least = INT32_MAX, most = 0;
  for (unsigned l = 0; l < WARP_LANES; l++) {
    least = MIN(least, (int32_t)distances[l]);
    most = MAX(most, (int32_t)distances[l]);
  }
  *low = (uint32_t)least;
  *high = (uint32_t)most;
}

/* All the lanes are in one allocation, or read near one. */
bool tracker_follow_near(Tracker *tracker, uint64_t origin, const uint32_t *distances,
                         AccessShape shape, LaneMask lanes, unsigned bytes, bool writes) {
  uint32_t low = distances[first_lane(lanes)], high = low;
  if (!is_on_device(origin + low)) return follow_host(tracker, writes);
  if (writes && !is_foreseen(tracker, origin + low)) return false;
  if (shape == SHAPE_LINEAR) high += (lane_count(lanes) - 1) * bytes;
  bool is_span = shape == SHAPE_UNIFORM ||
                 (shape == SHAPE_LINEAR && high == distances[31 - __builtin_clz(lanes)]);
  if (!is_span && tracker->claims) find_extremes(distances, &low, &high);
  uint64_t first = origin + low, end = origin + high + bytes;
  bool is_exact = writes || (bytes >= 4 && is_span &&
                             (shape == SHAPE_UNIFORM || bytes == 4 || lanes == ALL_LANES));
  Manner manner = {writes, tracker->claims && tracker_may_change(tracker, first,
                                                                 end + (is_exact ? 0 : READ_PAST))};
  if (manner.claims && !is_exact) return false;
  if (!manner.claims && !writes && !tracker->touch_limit) return true;
  if (is_span) return follow_span(tracker, first, end, manner);
  uint64_t addresses[WARP_LANES];
  for (unsigned l = 0; l < WARP_LANES; l++) addresses[l] = origin + distances[l];
  return follow_lanes(tracker, addresses, lanes, bytes, manner);
}

bool tracker_follow(Tracker *tracker, const Access *access) {
  bool writes = access->kind != ACCESS_LOAD;
  LaneMask on_device = 0;
  if (tracker->state) return false;
  FOR_LANES(l, access->lanes) {
    uint64_t address = access->address[l];
    on_device |= (LaneMask)is_on_device(address) << l;
    if (writes &&
        !(is_on_device(address) ? is_foreseen(tracker, address) : follow_host(tracker, true)))
      return false;
  }
  return follow_lanes(tracker, access->address, on_device, access->bytes,
                      (Manner){writes, tracker->claims});
}
