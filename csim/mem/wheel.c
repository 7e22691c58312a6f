#include "csim/mem/wheel.h"

void wheel_init(Wheel *wheel) { *wheel = (Wheel){.next = UINT64_MAX}; }

/* The first cycle from `start` on whose slot is occupied. */
static uint64_t find_next(const Wheel *wheel, uint64_t start) {
  uint64_t word = start / 64;
  uint64_t bits = wheel->occupied[word % WHEEL_WORDS] & (UINT64_MAX << start % 64);
  for (int left = WHEEL_WORDS; !bits && left > 0; left--)
    bits = wheel->occupied[++word % WHEEL_WORDS];
  return bits ? word * 64 + (uint64_t)__builtin_ctzll(bits) : UINT64_MAX;
}

/* Unlinks a slot's ring, and returns it as a list. */
static Event *clear_slot(Wheel *wheel, size_t slot) {
  Event *last = wheel->last[slot], *first = last->next;
  last->next = NULL;
  wheel->last[slot] = NULL;
  wheel->occupied[slot / 64] &= ~(UINT64_C(1) << slot % 64);
  return first;
}

Event *wheel_take(Wheel *wheel) {
  uint64_t now = wheel->next;
  size_t slot = now % WHEEL_SLOTS;
  bool has_later = bits_has(wheel->has_later[slot / 64], slot % 64);
  wheel->has_later[slot / 64] &= ~bit(slot % 64);
  Event *events = clear_slot(wheel, slot);
  wheel->next = find_next(wheel, now + 1);
  for (Event **link = &events, *event; has_later && (event = *link);) {
    if (event->time == now) {
      link = &event->next;
      continue;
    }
    *link = event->next;
    wheel_add(wheel, event, now);
  }
  return events;
}

void wheel_remove(Wheel *wheel, Event *event, uint64_t now) {
  Event *next;
  for (Event *other = clear_slot(wheel, event->time % WHEEL_SLOTS); other; other = next) {
    next = other->next;
    if (other != event) wheel_add(wheel, other, now);
  }
  wheel->next = find_next(wheel, now + 1);
}
