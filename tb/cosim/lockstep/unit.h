/* A scheduler unit: one instance of a Dut. It clocks the RTL and the reference together, compares
 * every output, and checks the port's rules. */
#pragma once

#include "tb/cosim/lockstep/dut.h"
#include "tb/cosim/port/monitor.h"

typedef struct {
  const Dut *dut;
  const Shim *shim;  /* a variant of its design; NULL runs the reference alone */
  bool no_reference; /* leave the reference out, even if there is one */
  bool no_monitor;
  bool no_contracts; /* pass over the assertions of rtl/, which take time */
  bool silent;       /* drop what the Verilog prints */
  bool skips_quiet;  /* drive() leaves the Verilog unclocked where its quiet_o allows that */
  uint32_t seed;     /* of its registers' values at power-on, and of each 'x */
  uint16_t mutant;
} UnitSetup;

/* What went wrong in a cycle. Each is NULL if it did not. */
typedef struct {
  const Signal *mismatch; /* the first output on which the RTL and the reference differ */
  const char *rule;       /* the port's rule that the RTL broke */
  const char *stop;       /* why the Verilog stopped by itself */
} Failure;

typedef struct {
  UnitSetup setup;
  const Port *port;
  Rtl *rtl;
  void *reference; /* a WarpPort or a BlockPort, or NULL */
  Failure failure;
  bool claims_quiet;     /* its quiet_o in the last cycle, whatever the reference's was */
  bool is_skipped;       /* set by the caller: the step clocks only the reference */
  PortOut out, expected; /* of the last cycle: the unit's, and the reference's */
  Monitor monitor;
} SchedulerUnit;

void unit_start(SchedulerUnit *unit, const UnitSetup *setup);
void unit_end(SchedulerUnit *unit);

/* One clock. After it returns false, `failure` says why and the unit must not be clocked again. */
bool unit_step(SchedulerUnit *unit, const PortIn *in);

/* One clock with the reset held, in which the outputs mean nothing. */
void unit_reset(SchedulerUnit *unit, const PortIn *in);

bool unit_failed(const SchedulerUnit *unit);

/* The grants among the last cycle's outputs: issues, fetches and blocks. */
unsigned unit_decisions(const SchedulerUnit *unit);

/* A failed cycle with its inputs and both answers side by side, as in "WHO disagrees with the
 * reference WHEN". The caller frees it. */
char *unit_explain(const SchedulerUnit *unit, const PortIn *in, const char *who, const char *when);
