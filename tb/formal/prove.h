/* Proofs of any design, at its own size: the port's rules, the truth of quiet_o, and every
 * assertion and cover in its Verilog. They hold from any power-on state, with a reset at any
 * moment, and for all inputs that keep the port's promises. docs/proofs.md has the method. */
#pragma once

#include "tb/cosim/lockstep/dut.h"
#include "tb/formal/options.h"
#include "tb/formal/property.h"

typedef struct {
  char *size;           /* as "64 warps, 32 blocks, 4 slots" */
  Property *properties; /* an stb_ds array, each property once */
  double seconds;       /* used */
} Proofs;

/* Fails only if the tools cannot run, or cannot read the design: a property that is false, or that
 * there was no time for, is a result. Leaves `proofs` to be freed either way. */
bool prove_design(Proofs *proofs, const Dut *dut, const ProofOptions *options, Error *error);
void proofs_release(Proofs *proofs);
