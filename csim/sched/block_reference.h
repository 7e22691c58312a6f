/* The C references of the block dispatchers, written from docs/block-policies.md. */
#pragma once
#include "csim/sched/block_port.h"

/* A dispatcher with params->policy, just out of reset. */
BlockPort *block_reference_create(const BlockParams *params);

PortStats block_reference_stats(BlockPolicy policy);
