/* A built-in scheduler's Verilog and C reference, clocked together. An expected output that a test
 * works out from the specification is thereby checked on both. */
#pragma once

#include "tb/cosim/lockstep/unit.h"

typedef struct {
  Dut dut;
  SchedulerUnit unit;
  PortIn in;
  uint64_t cycle;
} Duet;

/* Without `verilog` the reference plays alone, and nothing has to be compiled. */
void duet_start(Duet *duet, const PortParams *params, bool verilog);
void duet_end(Duet *duet);

/* One clock on duet->in. The test fails on a mismatch or a broken port rule. */
const PortOut *duet_step(Duet *duet);
