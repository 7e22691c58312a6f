/* Adapters: units plugged into the GPU model's ports. Each records its inputs, feeds its probe, and
 * on a failure leaves what is needed to explain it. */
#pragma once

#include "tb/cosim/replay/evidence.h"
#include "tb/cosim/wave/probe.h"
#include "tb/cosim/wave/window.h"

/* What all the adapters of a run report into. Start from {0}. */
typedef struct {
  uint64_t decisions;
  char *explanation; /* of the first failure, or NULL */
  char *origin, *kernel;
  Evidence evidence; /* its trace has no steps if the record was lost */
} Findings;

void findings_free(Findings *findings);

typedef struct {
  UnitSetup unit;
  const Gpu *gpu;
  unsigned sm;
  Findings *findings;
  Probe *probe; /* NULL outside the waveform */
  const Window *window;
} AdapterSetup;

WarpPort *adapter_for_warps(const AdapterSetup *setup);
BlockPort *adapter_for_blocks(const AdapterSetup *setup);
