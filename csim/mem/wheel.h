/* A timing wheel: events ordered by cycle, and within a cycle by when they were added. Adding and
 * taking cost the same however many are waiting. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/bits.h"

enum { WHEEL_SLOTS = 2048, WHEEL_WORDS = WHEEL_SLOTS / 64 };

typedef struct Event {
  struct Event *next;
  uint64_t time;
} Event;

typedef struct {
  uint64_t next;                   /* the earliest occupied slot's cycle, or UINT64_MAX */
  uint64_t occupied[WHEEL_WORDS];  /* a bit for each slot */
  uint64_t has_later[WHEEL_WORDS]; /* and for each that may hold an event of a later turn */
  Event *last[WHEEL_SLOTS];        /* each slot is a ring, held by its newest event */
} Wheel;

void wheel_init(Wheel *wheel);

/* `event->time` must be later than `now`. It may be more than a turn away. */
static inline void wheel_add(Wheel *wheel, Event *event, uint64_t now) {
  size_t slot = event->time % WHEEL_SLOTS;
  Event *last = wheel->last[slot];
  wheel->last[slot] = event;
  if (event->time - now > WHEEL_SLOTS) wheel->has_later[slot / 64] |= bit(slot % 64);
  if (last) {
    event->next = last->next;
    last->next = event;
    return;
  }
  event->next = event;
  wheel->occupied[slot / 64] |= UINT64_C(1) << slot % 64;
  uint64_t met = now + 1 + (event->time - now - 1) % WHEEL_SLOTS;
  if (met < wheel->next) wheel->next = met;
}

/* Takes the events of cycle `wheel->next`, as a list. There may be none. */
Event *wheel_take(Wheel *wheel);

/* Withdraws a waiting event. */
void wheel_remove(Wheel *wheel, Event *event, uint64_t now);
