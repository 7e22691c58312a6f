/* A design synthesized by Yosys and ABC into AND gates and flip-flops, and a simulator for them.
 * It runs 64 copies at once, each with its own random power-on state. */
#pragma once

#include "tb/cosim/replay/trace.h"
#include "tb/cosim/verilator/design.h"

enum { GATES_COPIES = 64 };

typedef struct Gates Gates;

/* A design that is no hardware, such as one with a latch, fails with status 123. */
Gates *gates_synthesize(const Design *design, uint64_t seed, Error *error);
void gates_free(Gates *gates);

size_t gates_count(const Gates *gates);
size_t gates_flip_flops(const Gates *gates);

/* As Shim.create: new random states, and one clock of reset. */
void gates_power_on(Gates *gates);

/* One clock. If a copy's outputs are not `expected`, returns false with them in `actual`, and the
 * number of copies that are wrong in `wrong`. In reset, nothing is compared. */
bool gates_step(Gates *gates, const Step *step, const PortOut *expected, PortOut *actual,
                unsigned *wrong);
