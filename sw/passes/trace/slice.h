/* Chooses the loads of a block that are worth hoisting, with the instructions that feed them. */
#pragma once

#include "sw/passes/trace/route.h"

enum { SLICE_REACH = 256 }; /* only the first so many instructions of a block are looked at */

typedef struct {
  bool is_chosen[SLICE_REACH], needs_guard[SLICE_REACH];
  int loads;
} Slice;

/* At most `most` loads, in program order. */
Slice choose_slice(const Cfg *cfg, const Route *route, int most);
