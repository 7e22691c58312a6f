/* A transaction between an L1 and the L2. One pooled record makes the whole round trip: it is
 * served when it reaches its bank, and finished when the answer is back. */
#pragma once

#include "csim/mem/system.h"

/* What a write carries, after its one waiter. */
typedef struct {
  uint64_t bytes[2];
  uint8_t data[LINE_BYTES];
} Payload;

static inline Payload *packet_payload(Packet *packet) { return (Payload *)&packet->waiters[1]; }

Packet *packet_new(Mem *mem, L1 *l1, uint64_t address, uint32_t words);

static inline void packet_add_waiter(Packet *packet, const MemRequest *request) {
  packet->waiters[packet->waiter_count++] =
      (Waiter){request->access, request->lanes, request->token};
}

/* Performs the waiters' accesses, in order, against an image of the line. */
void packet_perform(const Mem *mem, Packet *packet, uint8_t *image);

/* Runs `step` at a later cycle. */
void packet_schedule(Mem *mem, Packet *packet, uint64_t time, PacketStep *step);
