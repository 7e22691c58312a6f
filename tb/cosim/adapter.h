/* Adapters: units plugged into the GPU model's ports. Each records its inputs, feeds its probe, and
 * on a failure leaves what is needed to explain it. One with no probe writes only its own memory
 * and its verdict, so several may be stepped at once. */
#pragma once

#include "tb/cosim/findings.h"
#include "tb/cosim/wave/probe.h"
#include "tb/cosim/wave/window.h"

typedef struct {
  UnitSetup unit;
  const Gpu *gpu;
  unsigned sm;
  Verdict *verdict;
  Probe *probe; /* NULL outside the waveform */
  const Window *window;
  size_t record_bytes; /* 0 for no record */
} AdapterSetup;

WarpPort *adapter_for_warps(const AdapterSetup *setup);
BlockPort *adapter_for_blocks(const AdapterSetup *setup);
