/* Proves a harness's assertions for all time, from any power-up state, and shows that each of its
 * covers can be reached, so that the assumptions leave something to prove. */
#pragma once

#include "tb/formal/prove/list.h"

typedef struct {
  const char *rtl;       /* the folder of the Verilog to prove */
  const char *checkers;  /* the folder of the ports' rules */
  unsigned seconds;      /* for each run of the solver */
  unsigned cover_cycles; /* within which each cover must be reached */
} Solver;

/* On failure the message is a verdict of docs/signoff.md. `folder` gets the logs and traces. */
bool proof_solve(const Proof *proof, const Solver *solver, const char *folder, Error *error);

/* Verilator's lint of the harness, with the proof's settings. */
bool proof_lint(const Proof *proof, const Solver *solver, Error *error);
