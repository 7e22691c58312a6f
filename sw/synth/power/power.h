/* A unit's power under a program, in all and by module. */
#pragma once

#include "sw/synth/layout/layout.h"
#include "sw/synth/power/energy.h"
#include "sw/synth/power/workload.h"

typedef struct {
  char *key; /* the module's name */
  Energy value;
} ModuleEnergy;

typedef struct {
  uint64_t cycles;
  Played played;
  Energy total;
  ModuleEnergy *modules; /* stb_ds map; they add up to the total */
} Power;

/* Flattening loses the modules of the logic, so its energy is divided as it is in `parts`, where
 * each module is mapped alone. It is to be freed even after an error. */
bool power_measure(Power *power, const Layout *layout, const Layout *parts,
                   const Workload *workload, Error *error);
void power_free(Power *power);
