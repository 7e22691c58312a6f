/* What is under test behind one port: a design, and the reference that it must agree with. */
#pragma once

#include "tb/cosim/lockstep/reference.h"
#include "tb/cosim/verilator/variant.h"

typedef struct {
  Design design;
  Reference reference;
  bool reference_is_policy;
  /* For each of the design's counters, its place in the reference's out->stats, or -1. */
  int reference_stat[PORT_MAX_STATS];
} Dut;

/* Each of these leaves a Dut to be freed, even when it fails. Neither builds a variant. The
 * design's port has the inputs that the Verilog or the reference reads. */
bool dut_built_in(Dut *dut, const PortParams *params, Error *error);

/* The file picks its port, as in design_from_file. Its reference is the policy of that port's
 * `params` if the user has `named` it, else the C file beside the Verilog, else none. */
bool dut_from_file(Dut *dut, const char *path, const PortParams params[PORT_KINDS],
                   const bool named[PORT_KINDS], Error *error);

void dut_free(Dut *dut);

/* The policy, or the name of the user's file without its folder. */
const char *dut_name(const Dut *dut);
