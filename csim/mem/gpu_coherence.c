/* GPU coherence. The L2 always holds the current value: stores write through to it, and atomics and
 * coherent loads go past the L1 and run there. */
#include <string.h>

#include "csim/mem/delivery.h"
#include "csim/mem/fence.h"
#include "csim/mem/l1.h"
#include "csim/mem/l2.h"
#include "csim/mem/protocol.h"
#include "csim/mem/store_buffer.h"

static void serve_write(Mem *mem, Packet *packet) {
  const Payload *payload = &packet->payload;
  ByteMask bytes = byte_mask(payload->bytes);
  L2Visit visit = l2_visit(mem, packet, sector_count(sectors_touched(packet->words)));
  l2_write(mem, &visit, packet->words, words_covered(bytes));
  mem->changes += change_bytes(backing(mem, packet->address), payload->data, bytes);
  packet_acknowledge(mem, packet, visit.ready);
}

/* Sends a write on its way. The caller fills in its data. */
static Packet *write_through(Mem *mem, L1 *l1, uint64_t address, ByteMask bytes) {
  Packet *packet = l1_new_uncached(mem, l1, address, words_touched(bytes));
  Payload *payload = &packet->payload;
  payload->bytes[0] = (uint64_t)bytes;
  payload->bytes[1] = (uint64_t)(bytes >> 64);
  fence_note_write(l1, packet);
  packet_send(mem, packet, sectors_touched(packet->words), serve_write);
  return packet;
}

static void publish(Mem *mem, L1 *l1, L1Line *line) {
  Packet *packet = write_through(mem, l1, l1_address(line), line->dirty);
  memcpy(packet->payload.data, line->data, LINE_BYTES);
  line->dirty = 0;
}

/* Keeps what a store has written in `image`. The store makes valid only the sectors that it fills.
 */
static void update_line(Mem *mem, Lookup *lookup, const uint8_t *image, ByteMask bytes) {
  const MemRequest *request = lookup->request;
  L1Line *line = lookup->line;
  /* The loads that wait for a fill are older, and must not see the store. */
  if (request->skips_l1 || request->coherent || (line && line->fills)) {
    if (line) l1_invalidate(line, request->words);
    return;
  }
  uint32_t filled = words_of_sectors(sectors_covered(words_covered(bytes)));
  if (!(line || filled) || !l1_claim(mem, lookup)) return;
  line = lookup->line;
  copy_bytes(line->data, image, bytes);
  line->valid |= filled;
  line->inherited &= ~request->words;
}

/* With no store buffer, a store goes straight on. One that evicts its line is complete when it is
 * acknowledged, and one that updates it, at once. */
static MemOutcome store(Mem *mem, Lookup *lookup) {
  if (mem->config->l1_store_buffer) return l1_store(mem, lookup);
  const MemRequest *request = lookup->request;
  if (l1_is_congested(mem, lookup->l1)) return MEM_QUEUE_FULL;
  ByteMask bytes = byte_mask(request->bytes);
  Packet *packet = write_through(mem, lookup->l1, request->line, bytes);
  packet->evict_first = request->evict_first;
  uint8_t *image = packet->payload.data;
  request->access->changes = &lookup->l1->unheeded_changes; /* only the L2 has the old values */
  mem->client.perform(request->access, request->lanes, image);
  if (mem->config->l1_stores == STORES_UPDATE) {
    update_line(mem, lookup, image, bytes);
    return MEM_HIT;
  }
  if (lookup->line) l1_invalidate(lookup->line, ALL_WORDS);
  packet_add_waiter(mem, packet, &(MemRequest){.token = request->token});
  return MEM_MISS;
}

static void serve_atomic(Mem *mem, Packet *packet) {
  unsigned sectors = sectors_touched(packet->words);
  L2Visit visit = l2_visit(mem, packet, sector_count(sectors));
  l2_read(mem, &visit, sectors);
  l2_write(mem, &visit, packet->words, 0);
  packet_take_image(mem, packet);
  if (packet->has_image)
    mem->client.commit(packet->waiter.access, packet->waiter.lanes, backing(mem, packet->address));
  packet_answer(mem, packet, sectors, visit.ready + mem->config->l2_atomic_latency);
}

static MemOutcome run_at_l2(Mem *mem, Lookup *lookup) {
  const MemRequest *request = lookup->request;
  L1 *l1 = lookup->l1;
  if (l1_is_congested(mem, l1)) return MEM_QUEUE_FULL;
  if (lookup->line) {
    /* The SM's earlier stores go first, and its later loads follow. */
    if (lookup->line->buffered) store_buffer_drain(mem, l1, lookup->line);
    l1_invalidate(lookup->line, request->words);
  }
  Packet *packet = l1_new_uncached(mem, l1, request->line, request->words);
  packet_add_waiter(mem, packet, request);
  if (request->kind == MEM_ATOMIC) {
    fence_note_write(l1, packet);
    packet_send(mem, packet, sectors_touched(request->words), serve_atomic);
  } else {
    packet_send(mem, packet, 0, l1_serve_uncached_load);
  }
  return MEM_MISS;
}

static MemOutcome load(Mem *mem, Lookup *lookup) {
  return lookup->request->coherent ? run_at_l2(mem, lookup) : l1_load(mem, lookup);
}

const Protocol gpu_protocol = {
    .load = load, .store = store, .atomic = run_at_l2, .publish = publish};
