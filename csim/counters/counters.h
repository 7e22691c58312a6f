/* What the model counts for a kernel. Counters of several kernels add up. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#include "csim/sched/port_common.h"

typedef struct Counters {
#define COUNTER(name, help) uint64_t name;
#include "csim/counters/counters.def"
  uint64_t stats[2 * PORT_MAX_STATS]; /* the warp schedulers' own, then the dispatcher's */
} Counters;

enum { COUNTER_COUNT = offsetof(Counters, stats) / sizeof(uint64_t) };

extern const char *const counter_names[COUNTER_COUNT];

uint64_t counter_value(const Counters *counters, size_t index);
void counters_add(Counters *total, const Counters *more);
void counters_subtract(Counters *total, const Counters *less); /* modulo 2⁶⁴ */

/* Sets energy_pj from its parts. */
void counters_sum_energy(Counters *counters);
