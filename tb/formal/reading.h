/* Reads a design for its proofs: preprocessed, with its assertions rewritten, inside the harness,
 * and with tb/formal/lemmas/MODULE.sv bound to each module of the library that it uses. */
#pragma once

#include "tb/cosim/verilator/design.h"
#include "tb/formal/assertions/assertions.h"

/* The flat RTLIL, for the caller to free; or NULL. An assertion that Yosys refuses gets a
 * `problem`. Lemmas that it refuses are left out, since a user's module may only share their
 * module's name. */
char *read_for_proofs(const Design *design, Assertion **assertions, Error *error);
