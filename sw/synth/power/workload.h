/* A program's traffic at one scheduler's port, and a netlist driven by it. A warp scheduler is that
 * of SM 0. */
#pragma once

#include "sw/synth/power/activity_run.h"
#include "sw/synth/power/simulator.h"
#include "tb/cosim/verilator/design.h"

enum { WORKLOAD_MAX_STEPS = 1 << 20 }; /* clocks that are not skipped, in each process */

typedef struct {
  const Design *design;
  char *folder;    /* of the traffic */
  uint64_t cycles; /* of the whole run */
} Workload;

/* The activity's options must choose the design. The workload is to be freed even after an error.
 */
bool workload_record(Workload *workload, const Design *design, const ActivityRun *activity,
                     Error *error);
void workload_free(Workload *workload);

typedef struct {
  uint64_t decisions; /* issues, fetches and blocks */
  bool is_cut;        /* the program went on past the limit */
} Played;

/* Fails if the netlist ever answers otherwise than the scheduler did in the run. */
bool workload_play(const Workload *workload, const Netlist *netlist, Simulator *simulator,
                   Played *played, Error *error);
