/* Lowers a PTX module in place (csim/lower), with the schedulers that are named. list, trace and
 * aco keep the order that they were given wherever they find nothing better. */
#pragma once

#include "sw/passes/options.h"

/* Fails only if aco's back end cannot run. */
bool compiler_run(PtxModule *module, const CompilerOptions *options, Error *error);

/* The same for some of the module's functions, given as an stb_ds array. */
bool compiler_run_on(PtxModule *module, PtxFunction **functions, const CompilerOptions *options,
                     Error *error);
