/* A transaction between an L1 and the L2. One pooled record makes the whole round trip: it is
 * served when it reaches its bank, and finished when the answer is back. */
#pragma once

#include "csim/mem/system.h"

Packet *packet_new(Mem *mem, L1 *l1, uint64_t address, uint32_t words);

static inline void packet_free(L1 *l1, Packet *packet) {
  packet->next_spare = l1->spare;
  l1->spare = packet;
}

static inline Waiter *packet_waiter(Packet *packet, unsigned index) {
  if (!index) return &packet->waiter;
  return index <= INLINE_WAITERS ? &packet->waiters[index - 1]
                                 : &packet->more_waiters[index - 1 - INLINE_WAITERS];
}

void packet_add_waiter(Mem *mem, Packet *packet, const MemRequest *request);

/* At the L2: keeps its words as they are now, for its waiter to have when the answer is back. */
void packet_take_image(const Mem *mem, Packet *packet);

/* Performs the waiters' accesses, in order, against an image of the line. */
void packet_perform(const Mem *mem, Packet *packet, uint8_t *image);

/* Runs `step` at a later cycle. */
void packet_schedule(Mem *mem, Packet *packet, uint64_t time, PacketStep *step);
