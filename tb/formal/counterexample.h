/* A broken goal's run as a replay, which the simulator must confirm. */
#pragma once

#include "tb/cosim/lockstep/dut.h"
#include "tb/formal/engine/goals.h"

typedef struct {
  char *failure;   /* what the simulator says of it, for the caller to free; NULL if it passes */
  unsigned cycles; /* of the replay */
} Confirmation;

/* Writes a replay that fails, shrunk, and from a power-on state that shows the fault. Where there
 * is none, it writes the run as it is. */
bool counterexample_write(const Dut *dut, const Goal *goal, const char *origin, const char *path,
                          Confirmation *confirmation, Error *error);
