/* A set of disjoint ranges of addresses, in order. Every operation takes logarithmic time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint64_t base, bytes;
  uint64_t value; /* the owner's */
} Interval;

/* Zero-initialise it. */
typedef struct {
  struct IntervalNode *root;
} Intervals;

void intervals_free(Intervals *set);

/* The interval must not be empty, nor overlap another. */
void intervals_add(Intervals *set, Interval interval);
/* Each takes the base of an interval that is in the set. A replacement must keep its place in
 * order; an empty one is a removal. */
void intervals_remove(Intervals *set, uint64_t base);
void intervals_replace(Intervals *set, uint64_t base, Interval interval);

/* For a set of free ranges. The first adds one, as part of any that it touches. The second removes
 * so many bytes from the first that has them, and returns their address, or 0. */
void intervals_join(Intervals *set, Interval interval);
uint64_t intervals_take(Intervals *set, uint64_t bytes);

/* These return NULL if there is none. What they return lasts until the set changes. */

/* The last that starts at or below the address. */
const Interval *intervals_below(const Intervals *set, uint64_t address);
/* The last that overlaps a range, which must not be empty. */
const Interval *intervals_find(const Intervals *set, uint64_t address, uint64_t bytes);
/* The first that has at least so many bytes. */
const Interval *intervals_first_fit(const Intervals *set, uint64_t bytes);
