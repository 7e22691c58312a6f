/* The cache of lowered kernels, since lowering can be half of a short run. A program only reads it.
 * It sends new entries through the journal, and heddle run writes them. */
#pragma once

#include "sw/passes/compiler.h"
#include "sw/run/journal.h"

/* Lowers a kernel, and what it can call, with PASS_AUTO. The journal may be NULL. */
bool lowered_get(PtxModule *module, PtxFunction **functions, const GpuConfig *config,
                 Journal *journal, Error *error);

/* heddle run's side. `pieces` is an stb_ds array, at first NULL. */
void lowered_add(char **pieces, const Record *record);
