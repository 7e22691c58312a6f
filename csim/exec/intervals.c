/* A B+ tree. An inner node's entry holds its child's lowest base, the size of the child's largest
 * interval, and the child. A node goes when it is empty, and is never merged with another. */
#include "csim/exec/intervals.h"

#include <string.h>

#include "base/alloc.h"

enum { FAN_OUT = 32 };

typedef struct IntervalNode {
  unsigned count;
  bool is_inner;
  Interval entries[FAN_OUT];
} Node;

static Node *child_of(const Interval *entry) { return (Node *)entry->value; }

static Interval entry_for(const Node *node) {
  Interval entry = {node->entries[0].base, 0, (uintptr_t)node};
  for (unsigned i = 0; i < node->count; i++) entry.bytes = MAX(entry.bytes, node->entries[i].bytes);
  return entry;
}

/* How many entries start at or below the address. With no branch on them, their loads overlap. */
static unsigned rank_of(const Node *node, uint64_t address) {
  unsigned rank = 0;
  for (unsigned i = 0; i < node->count; i++) rank += node->entries[i].base <= address;
  return rank;
}

static void free_node(Node *node) {
  for (unsigned i = 0; node->is_inner && i < node->count; i++)
    free_node(child_of(&node->entries[i]));
  free(node);
}

void intervals_free(Intervals *set) {
  if (set->root) free_node(set->root);
  set->root = NULL;
}

/* Returns the node that took the upper part, if this one became full. */
static Node *add(Node *node, Interval interval) {
  unsigned at = rank_of(node, interval.base);
  if (node->is_inner) {
    at = MAX(at, 1);
    Node *child = child_of(&node->entries[at - 1]), *upper = add(child, interval);
    node->entries[at - 1] = entry_for(child);
    if (!upper) return NULL;
    interval = entry_for(upper);
  }
  memmove(&node->entries[at + 1], &node->entries[at], (node->count++ - at) * sizeof interval);
  node->entries[at] = interval;
  if (node->count < FAN_OUT) return NULL;
  Node *upper = xmalloc(sizeof *upper);
  upper->is_inner = node->is_inner;
  /* Additions mostly come in rising order, and then they leave the nodes nearly full. */
  node->count = at == FAN_OUT - 1 ? FAN_OUT - 2 : FAN_OUT / 2;
  upper->count = FAN_OUT - node->count;
  memcpy(upper->entries, &node->entries[node->count], upper->count * sizeof interval);
  return upper;
}

void intervals_add(Intervals *set, Interval interval) {
  if (!set->root) set->root = xcalloc(1, sizeof(Node));
  Node *upper = add(set->root, interval);
  if (!upper) return;
  Node *root = xmalloc(sizeof *root);
  *root = (Node){2, true, {entry_for(set->root), entry_for(upper)}};
  set->root = root;
}

/* An empty interval takes the entry away. */
static void replace(Node *node, uint64_t base, Interval interval) {
  unsigned rank = rank_of(node, base);
  Interval *entry = &node->entries[rank - 1];
  if (node->is_inner) {
    Node *child = child_of(entry);
    replace(child, base, interval);
    interval = entry_for(child);
    if (!child->count) free(child);
  }
  if (interval.bytes)
    *entry = interval;
  else
    memmove(entry, entry + 1, (node->count-- - rank) * sizeof interval);
}

void intervals_replace(Intervals *set, uint64_t base, Interval interval) {
  replace(set->root, base, interval);
  if (!set->root->count) intervals_free(set);
}

void intervals_remove(Intervals *set, uint64_t base) {
  intervals_replace(set, base, (Interval){0});
}

const Interval *intervals_below(const Intervals *set, uint64_t address) {
  for (const Node *node = set->root; node;) {
    unsigned rank = rank_of(node, address);
    if (!rank) break;
    if (!node->is_inner) return &node->entries[rank - 1];
    node = child_of(&node->entries[rank - 1]);
  }
  return NULL;
}

const Interval *intervals_find(const Intervals *set, uint64_t address, uint64_t bytes) {
  const Interval *last = intervals_below(set, address + MIN(bytes - 1, UINT64_MAX - address));
  return last && last->base + last->bytes > address ? last : NULL;
}

const Interval *intervals_first_fit(const Intervals *set, uint64_t bytes) {
  for (const Node *node = set->root; node;) {
    const Interval *entry = node->entries, *end = entry + node->count;
    while (entry < end && entry->bytes < bytes) entry++;
    if (entry == end) break;
    if (!node->is_inner) return entry;
    node = child_of(entry);
  }
  return NULL;
}

void intervals_join(Intervals *set, Interval interval) {
  const Interval *next = intervals_find(set, interval.base + interval.bytes, 1);
  if (next) {
    interval.bytes += next->bytes;
    intervals_remove(set, next->base);
  }
  const Interval *before = intervals_find(set, interval.base - 1, 1);
  if (before)
    intervals_replace(set, before->base,
                      (Interval){before->base, before->bytes + interval.bytes, 0});
  else
    intervals_add(set, interval);
}

uint64_t intervals_take(Intervals *set, uint64_t bytes) {
  const Interval *first = intervals_first_fit(set, bytes);
  if (!first) return 0;
  uint64_t base = first->base;
  intervals_replace(set, base, (Interval){base + bytes, first->bytes - bytes, 0});
  return base;
}
