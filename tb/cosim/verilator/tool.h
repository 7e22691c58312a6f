/* Which Verilator this is: the first on PATH, whichever Heddle was built beside. */
#pragma once

#include "base/cache.h"

/* 5006 for 5.006, or 0 on failure. */
unsigned verilator_version(Error *error);

/* The folder of its runtime's sources, for the caller to free; or NULL. */
char *verilator_include_folder(Error *error);

/* Adds what tells this Verilator and this C++ compiler from any other. It is quick enough for every
 * run: only a Verilator behind someone's own script has to be started. */
bool verilator_digest(Digest *digest, Error *error);
