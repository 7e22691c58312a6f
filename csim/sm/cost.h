/* What each class of instruction costs on a GPU. The pipeline and the compiler both go by this. */
#pragma once
#include "csim/config/config.h"
#include "csim/exec/program.h"

typedef enum { UNIT_SP, UNIT_SFU, UNIT_LSU } UnitClass;

typedef struct {
  UnitClass unit;
  uint32_t latency;  /* from its issue to a dependent's, with no queue, conflict or miss */
  uint32_t interval; /* until its unit takes the next */
  WarpUnit kind;     /* as the warp scheduler is told it */
} OpCost;

OpCost op_cost(const GpuConfig *config, OpClass op_class);
