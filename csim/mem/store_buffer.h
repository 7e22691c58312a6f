/* The store buffer gathers an SM's stores to a line, so that the L2 hears of them in one message.
 * An entry is drained when the buffer overflows, when its line is evicted or misses, at a fence, at
 * the end of the kernel, and after l1.store_buffer_cycles at the latest. */
#pragma once

#include "csim/mem/system.h"

/* Adds a line that has no entry. */
void store_buffer_enter(Mem *mem, L1 *l1, L1Line *line);

/* Hands a buffered line's dirty bytes to the protocol. */
void store_buffer_drain(Mem *mem, L1 *l1, L1Line *line);
void store_buffer_drain_all(Mem *mem, L1 *l1);
