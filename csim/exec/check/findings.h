/* The wording of the checker's findings. Each is reported once for its kind and source lines. */
#pragma once

#include "csim/exec/check/order.h"
#include "csim/exec/op.h"

typedef struct {
  void (*report)(void *context, const Kernel *kernel, const char *text);
  void *context;
  struct {
    uint64_t key;
  } *seen; /* stb_ds set, of hashes */
} Findings;

/* An access by one lane of the running instruction. */
typedef struct {
  const Warp *warp;
  const Op *op;
  unsigned lane;
  Space space;
  uint64_t address;
  bool writes;
} Culprit;

void findings_race(Findings *findings, Culprit culprit, Stamp earlier);
void findings_unwritten(Findings *findings, Culprit culprit);
void findings_outside_mask(Findings *findings, const Warp *warp, const Op *op, unsigned lane,
                           LaneMask mask);
void findings_absent(Findings *findings, const Warp *warp, const Op *op, LaneMask absent,
                     const Op *other);
