#include "csim/counters/counters.h"

const char *const counter_names[] = {
#define COUNTER(name, help) #name,
#include "csim/counters/counters.def"
};

uint64_t counter_value(const Counters *counters, size_t index) {
  static const size_t offsets[] = {
#define COUNTER(name, help) offsetof(Counters, name),
#include "csim/counters/counters.def"
  };
  return *(const uint64_t *)((const char *)counters + offsets[index]);
}

void counters_add(Counters *total, const Counters *more) {
#define COUNTER(name, help) total->name += more->name;
#include "csim/counters/counters.def"
  for (int i = 0; i < 2 * PORT_MAX_STATS; i++) total->stats[i] += more->stats[i];
}
