/* The user's program, running as a child of heddle run. */
#pragma once

#include "sw/run/collector.h"

/* Runs an executable on the stand-in, and gathers the results until it has ended, and so has every
 * CUDA program that it started. `arguments` follow its name, and end with NULL. */
bool child_run(const char *executable, char *const *arguments, RunOptions *options,
               Collector *collector, Error *error);

/* The first library that the executable needs and the loader cannot find, or NULL. The caller frees
 * the name. */
char *child_missing_library(const char *executable);
