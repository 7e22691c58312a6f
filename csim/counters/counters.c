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

void counters_subtract(Counters *total, const Counters *less) {
#define COUNTER(name, help) total->name -= less->name;
#include "csim/counters/counters.def"
  for (int i = 0; i < 2 * PORT_MAX_STATS; i++) total->stats[i] -= less->stats[i];
}

void counters_sum_energy(Counters *counters) {
  counters->energy_pj = counters->core_energy_pj + counters->l1_energy_pj + counters->l2_energy_pj +
                        counters->noc_energy_pj + counters->dram_energy_pj +
                        counters->static_energy_pj;
}
