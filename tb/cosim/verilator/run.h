/* Running Verilator on a design. What it says is translated back from the design's links. */
#pragma once

#include "tb/cosim/verilator/links.h"
#include "tb/cosim/verilator/tool.h"

/* Runs it in `folder`, an empty one, with `arguments` besides the design's own, and frees those.
 * Returns its warnings, which the caller frees, or NULL with its errors in `error`. */
char *verilator_run_with(Verilator which, const Design *design, const char *folder,
                         Process *arguments, Error *error);

static inline char *verilator_run(const Design *design, const char *folder, Process *arguments,
                                  Error *error) {
  return verilator_run_with(VERILATOR_BUNDLED, design, folder, arguments, error);
}
