/* What every step of lowering is given. */
#pragma once

#include "csim/config/config.h"
#include "csim/ptx/ptx.h"

typedef struct {
  PtxModule *module;
  PtxFunction *function; /* defined; it is rewritten in place */
  const GpuConfig *config;
  FILE *explanation; /* receives what was done, or NULL */
} Lowering;

/* Adds a line to the explanation. `line` is in the PTX that was read. */
void lower_explain(const Lowering *lowering, int line, const char *format, ...) PRINTF_LIKE(3);
