/* What the two ports' headers share. */
#pragma once

#include <stdint.h>

/* Some of a port's inputs, a bit for each in the order of its table: see WARP_READS and
 * BLOCK_READS.
 */
typedef uint64_t InputSet;

/* The field for a row of a table, by the row's `is_array`. */
#define INPUT_FIELD_0(type, name, count) type name;
#define INPUT_FIELD_1(type, name, count) type name[count];

/* A scheduler's own counters. Counter i is out->stats[i] in C, and an output stat_NAME_o in
 * Verilog. Each is added up over the cycles, and over the SMs, as stat_NAME in the stats. */
enum { PORT_MAX_STATS = 8 };

typedef struct {
  unsigned count;
  struct {
    const char *name; /* "stat_NAME" */
    unsigned bits;
  } list[PORT_MAX_STATS];
} PortStats;

static inline void port_stats_add(PortStats *stats, const char *name, unsigned bits) {
  stats->list[stats->count].name = name;
  stats->list[stats->count++].bits = bits;
}
