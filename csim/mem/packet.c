#include "csim/mem/packet.h"

#include "csim/mem/l2.h"

static Packet *allocate(Mem *mem) {
  size_t waiters = mem->config->l1_mshr_merges * sizeof(Waiter);
  Packet *packet = xaligned(sizeof(Packet) + MAX(waiters, sizeof(Waiter) + sizeof(Payload)));
  arrput(mem->packets, packet);
  return packet;
}

Packet *packet_new(Mem *mem, L1 *l1, uint64_t address, uint32_t words) {
  Packet *packet = mem->spare ? mem->spare : allocate(mem);
  mem->spare = (Packet *)packet->event.next;
  *packet = (Packet){.l1 = l1,
                     .address = address,
                     .words = words,
                     .payer = mem->payer,
                     .place = l2_place(&mem->l2, address)};
  return packet;
}

void packet_perform(const Mem *mem, Packet *packet, uint8_t *image) {
  if (mem->abandoned) return;
  for (Waiter *waiter = packet->waiters; waiter < packet->waiters + packet->waiter_count;
       waiter++) {
    if (waiter->access) mem->client.perform(waiter->access, waiter->lanes, image);
    waiter->access = NULL;
  }
}

void packet_schedule(Mem *mem, Packet *packet, uint64_t time, PacketStep *step) {
  packet->event.time = time;
  packet->step = step;
  wheel_add(&mem->wheel, &packet->event, mem->now);
}
