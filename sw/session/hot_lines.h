/* What the warps did at each source line. */
#pragma once
#include "csim/gpu.h"
#include "sw/run/journal.h"

/* Puts a timed launch's profile in the journal, by line. `name` is the kernel's, for people. */
void hot_lines_record(Journal *journal, const char *name, const KernelRun *run);
