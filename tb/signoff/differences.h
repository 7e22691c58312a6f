/* Random runs of a harnessed miter, to see where its two designs differ. */
#pragma once

#include "tb/cosim/replay/trace.h"
#include "tb/signoff/miter.h"

/* Marks each wire that differs as apart. If an output does, it leaves that run in `trace`, which is
 * {0}. The runs all begin with `opening`, which is NULL or a witness of a machine's leaves. */
void differences_find(Miter *miter, const bool *opening, unsigned cycles, Trace *trace);
