/* What a variant is told of its design's state, so that it can show it (see shim.h): which
 * variables are registers, their fields, and where Verilator keeps the value of each 'x. */
#pragma once

#include <stdio.h>

#include "tb/cosim/verilator/design.h"

/* Before Verilator runs: writes fields.def in `folder`, and to `config` the lines that keep each
 * register from being optimised away. */
bool anatomy_write_fields(const Design *design, const char *folder, FILE *config, Error *error);

/* After it has run there with `--decorations node`: writes state.def. */
bool anatomy_write_state(const Design *design, const char *folder, Error *error);
