/* The copy engines. Each does one copy at a time, in the order in which they became ready. A copy
 * takes copy.latency and then its bytes at the link's rate, or within the device at DRAM's; and its
 * bytes all move as it ends. The model's memory system does not see that traffic. */
#pragma once

#include "sw/runtime/work.h"

void copy_engines_add(Work *work);

/* The time at which the next copy ends, or UINT64_MAX. */
uint64_t copy_engines_next_end(void);

/* Finishes a copy whose time has come, or after a fault any. Returns whether there was one. `error`
 * is set if its memory has gone. */
bool copy_engines_finish_one(Error *error);

/* Copies or fills the rows, and tells nobody. */
void copy_move_bytes(const CopyTask *copy);
