/* Follows the global accesses of an untimed launch, before each is made. It can keep the values
 * that are overwritten, to undo them; list the lines that are touched, to warm a cache; and claim
 * each word, to run beside other threads. An access that it cannot follow is not made, and ends the
 * launch as STEP_FAULT with no fault.
 *
 * What it lists and counts is a function of each slice of a block alone, so it is the same however
 * the blocks are shared out. */
#pragma once

#include "csim/exec/access.h"
#include "csim/exec/claims.h"
#include "csim/exec/memory.h"

/* A line's address, with a bit for each 32-byte sector and one for a write. */
typedef uint64_t Touch;
enum { TOUCH_SECTORS = 0xf, TOUCH_WRITES = 0x10 };

static inline uint64_t touch_line(Touch touch) { return touch & -(uint64_t)ACCESS_LINE_BYTES; }

typedef enum {
  TRACKER_FOLLOWS,
  TRACKER_FULL,
  TRACKER_CONFLICT,   /* with another claimant; or a write to the host's own memory */
  TRACKER_UNFORESEEN, /* a write at `stray`, outside `written` */
} TrackerState;

/* The caller sets the first part, and zeroes the rest. */
typedef struct Tracker {
  DeviceMemory *memory;
  size_t undo_limit;  /* in words; with 0, nothing can be undone */
  size_t touch_limit; /* with 0, none are listed */
  void (*flush)(void *context, const Touch *touches, size_t count); /* or NULL: takes a full list */
  void *context;
  Claims *claims; /* or NULL */
  unsigned claimant;
  const Allocation *written; /* with claims: all that any thread may write; the rest needs none */
  size_t written_count;

  /* Results. */
  TrackerState state;
  uint64_t stray;
  uint64_t requests; /* lines, counted for each instruction */
  uint64_t longest;  /* the most instructions and requests in one slice */
  Touch *touches;
  size_t touch_count, undo_count;

  /* Private. */
  uint32_t *undo;
  size_t undo_capacity, touch_capacity;
  uint64_t slice, slice_start;
  struct {
    uint64_t tag;
    uint32_t words[2]; /* read or written, and written */
  } recent[1024];
} Tracker;

/* Forgets all that it has followed. */
void tracker_clear(Tracker *tracker);
void tracker_undo(Tracker *tracker);
void tracker_keep_present(Tracker *tracker); /* undoing will restore those values instead */
void tracker_flush(Tracker *tracker);
void tracker_free(Tracker *tracker);

/* To make what others followed its own: all of their old values and counts, for which it must have
 * room, and then their touches in any pieces. */
bool tracker_has_room(const Tracker *tracker, size_t undo_count, size_t touch_count);
void tracker_adopt(Tracker *tracker, const Tracker *other);
void tracker_adopt_touches(Tracker *tracker, const Tracker *other, size_t first, size_t end);

/* The rest is for csim/exec. */
void tracker_end_slice(Tracker *tracker, uint64_t instructions);

/* Whether some thread may write a byte from `first` to before `end`. */
bool tracker_may_change(const Tracker *tracker, uint64_t first, uint64_t end);

/* Lane l's address is origin + distances[l]; lanes that take no part repeat one that does. It is
 * for vector code, and also refuses, with no change of state, if that would read unclaimed words.
 */
bool tracker_follow_near(Tracker *tracker, uint64_t origin, const uint32_t *distances,
                         AccessShape shape, LaneMask lanes, unsigned bytes, bool writes);
bool tracker_follow(Tracker *tracker, const Access *access);
