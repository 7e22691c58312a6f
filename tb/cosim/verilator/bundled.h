/* The programs that Heddle carries in lib/heddle/tools, at the versions of tools/bundled.mk:
 * "yosys", "yosys-abc" and "verilator_bin". They are never looked for on PATH. */
#pragma once

#include "base/process.h"

/* Makes one the program of `process`, which has no arguments yet. Fails, saying how to get it, in a
 * build that was made without them. The program finds their folder in $HEDDLE_TOOLS. */
bool bundled_program(Process *process, const char *name, Error *error);
