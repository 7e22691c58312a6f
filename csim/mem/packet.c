#include "csim/mem/packet.h"

#include <string.h>

#include "csim/mem/l2.h"

enum { PACKETS_AT_ONCE = 16 };

static void add_spares(Mem *mem, L1 *l1) {
  Packet *packets = arena_take(mem->arena, PACKETS_AT_ONCE * sizeof *packets);
  for (size_t i = PACKETS_AT_ONCE; i-- > 0;) packet_free(l1, &packets[i]);
}

Packet *packet_new(Mem *mem, L1 *l1, uint64_t address, uint32_t words) {
  if (!l1->spare) add_spares(mem, l1);
  Packet *packet = l1->spare;
  l1->spare = packet->next_spare;
  prefetch_line(l1->spare);
  memset(packet, 0, offsetof(Packet, more_waiters));
  packet->l1 = l1;
  packet->sm = (uint8_t)l1->sm;
  packet->address = address;
  packet->words = words;
  packet->payer = l1->payer;
  packet->place = l2_place(&mem->l2, address);
  return packet;
}

void packet_add_waiter(Mem *mem, Packet *packet, const MemRequest *request) {
  if (packet->waiter_count > INLINE_WAITERS && !packet->more_waiters)
    packet->more_waiters = arena_take(mem->arena, mem->config->l1_mshr_merges * sizeof(Waiter));
  *packet_waiter(packet, packet->waiter_count++) =
      (Waiter){request->access, request->lanes, request->token};
}

void packet_perform(const Mem *mem, Packet *packet, uint8_t *image) {
  if (mem->abandoned) return;
  for (unsigned i = 0; i < packet->waiter_count; i++) {
    Waiter *waiter = packet_waiter(packet, i);
    if (waiter->access) mem->client.perform(waiter->access, waiter->lanes, image);
    waiter->access = NULL;
  }
}

void packet_take_image(const Mem *mem, Packet *packet) {
  if (mem->abandoned) return;
  copy_words(packet->payload.data, backing(mem, packet->address), packet->words);
  packet->has_image = true;
}

void packet_schedule(Mem *mem, Packet *packet, uint64_t time, PacketStep *step) {
  packet->event.time = time;
  packet->step = step;
  wheel_add(&mem->wheel, &packet->event, mem->now);
}
