/* A Dut with no Verilog: a built-in reference whose outputs a test spoils. */
#pragma once

#include "csim/sched/sharing_core.h"
#include "tb/stimulus/bench.h"

typedef void Spoiler(const PortIn *in, PortOut *out);

/* gto or rr, at the odd size. There is one such Dut, which each call replaces. */
const Dut *faulty_dut(PortKind kind, Spoiler *spoil);

/* The state of its rr, for a spoiler that makes it forget something. */
SharingCore *faulty_core(void);
