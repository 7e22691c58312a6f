/* Fences, and the self-invalidation that they share with a launch. No L1 is ever told that a copy
 * is stale: each drops its own at these two points. */
#pragma once

#include "csim/mem/system.h"

/* Numbers a packet as a write, which later fences will wait for. */
void fence_note_write(L1 *l1, Packet *packet);
void fence_note_acknowledged(Mem *mem, L1 *l1, uint64_t write_number);

/* mem_fence or mem_flush, once the store buffer is drained. */
bool fence_start(Mem *mem, L1 *l1, uint32_t token, bool acquires);

/* Drops every copy that may be stale. What stays is marked as inherited. */
void fence_launch(Mem *mem, L1 *l1, bool is_alone);
