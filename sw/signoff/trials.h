/* The trials that may settle a mutant's "fate", each the work of a job. An item's "selector" is its
 * place among the chosen, from 1. Private to sw/signoff. */
#pragma once

#include "sw/signoff/step.h"
#include "tb/signoff/mutants.h"

enum { SHORT_BENCH_CYCLES = 100000 };

struct MutantPlan {
  Mutants mutants;
  int *chosen; /* an stb_ds array, as in mutants_combine */
  char *folder;
  const Shim *variant;
  size_t settled, total;
};

bool trial_short_bench(const Signoff *signoff, json_t *item, Error *error);
bool trial_cycle_proof(const Signoff *signoff, json_t *item, Error *error);
bool trial_small_bench(const Signoff *signoff, json_t *item, Error *error);
bool trial_long_bench(const Signoff *signoff, json_t *item, Error *error);
bool trial_tiny_proof(const Signoff *signoff, json_t *item, Error *error);
bool trial_full_proof(const Signoff *signoff, json_t *item, Error *error);
