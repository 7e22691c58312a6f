/* The built-in dispatchers' constructors. */
#pragma once
#include "csim/sched/block_port.h"

#define BLOCK_POLICY(ID, id, ...) BlockPort *block_##id##_create(const BlockParams *params);
#include "csim/sched/block_policies.def"
