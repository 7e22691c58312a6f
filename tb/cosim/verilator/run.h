/* Running Verilator on a design.
 *
 * Verilator cuts a path at its first space, and expands a `$` in it. So it is given the design
 * through links with plain names, and what it says is translated back. */
#pragma once

#include "base/process.h"
#include "tb/cosim/verilator/design.h"

/* Runs it in `folder`, an empty one, with `arguments` besides the design's own, and frees those.
 * Returns its warnings, which the caller frees, or NULL with its errors in `error`. */
char *verilator_run(const Design *design, const char *folder, Process *arguments, Error *error);

/* `text` with the real paths in place of the links. The caller frees it. */
char *verilator_real_paths(const Design *design, const char *text);
