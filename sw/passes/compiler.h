/* The compiler passes, which rewrite a PTX module in place. Each keeps the code that it was given
 * wherever it finds nothing better. */
#pragma once

#include "sw/passes/options.h"

/* Fails only if aco's back end cannot run. */
bool compiler_run(PtxModule *module, const CompilerOptions *options, Error *error);

/* The same for some of the module's functions, given as an stb_ds array. */
bool compiler_run_on(PtxModule *module, PtxFunction **functions, const CompilerOptions *options,
                     Error *error);
