/* The two Verilators. The bundled one takes a team's SystemVerilog and assertions, and does all
 * but one job. The system's, the first on PATH, compiles the built-in schedulers for runs, which so
 * need nothing beyond Debian. */
#pragma once

#include "base/digest.h"
#include "base/process.h"

typedef enum { VERILATOR_BUNDLED, VERILATOR_SYSTEM } Verilator;

/* Makes it the program of `process`, which has a folder and no arguments yet. */
bool verilator_program(Verilator verilator, Process *process, Error *error);

/* The folder of its runtime's sources, for the caller to free; or NULL. */
char *verilator_include_folder(Verilator verilator, Error *error);

/* Adds what tells this Verilator and this C++ compiler from any other. It is quick enough for every
 * run: only a Verilator behind someone's own script has to be started. */
bool verilator_digest(Verilator verilator, Digest *digest, Error *error);
