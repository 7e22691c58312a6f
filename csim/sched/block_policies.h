/* The constructors of the built-in dispatchers, for block_reference.c. */
#pragma once
#include "csim/sched/block_port.h"

BlockPort *block_rr_create(const BlockParams *params);
BlockPort *block_chunks_create(const BlockParams *params); /* chunk, reset, flip and steal */
