#include "csim/mem/l1.h"

#include "csim/mem/delivery.h"
#include "csim/mem/l2.h"
#include "csim/mem/store_buffer.h"

/* The least recently used line that is free to go, or NULL. Draining a line may pin it. */
static L1Line *find_victim(Mem *mem, L1 *l1, unsigned set) {
  L1Line *line;
  while ((line = l1_victim(mem, l1, set)) && l1_address(line) && line->buffered)
    store_buffer_drain(mem, l1, line);
  return line;
}

bool l1_claim(Mem *mem, Lookup *lookup) {
  L1 *l1 = lookup->l1;
  if (!lookup->line) {
    L1Line *line = find_victim(mem, l1, lookup->reply.set);
    if (!line) return false;
    Tag *tag = line->tag;
    if (tag->address) {
      if (line->owned) protocol_for(mem, tag->address)->write_back(mem, l1, line);
      lookup->reply.victim = tag->address;
      lookup->reply.victim_warp = line->warp;
    }
    tags_give(&l1->tags, tag, lookup->request->line);
    memset(line, 0, offsetof(L1Line, data));
    line->tag = tag;
    line->warp = lookup->request->warp;
    lookup->line = line;
  }
  tag_touch(lookup->line->tag, &l1->clock);
  return true;
}

bool l1_load_hit(Mem *mem, Lookup *lookup) {
  const MemRequest *request = lookup->request;
  L1Line *line = lookup->line;
  if (!line || request->words & ~line->valid) return false;
  if (request->access) mem->client.perform(request->access, request->lanes, line->data);
  tag_touch(line->tag, &lookup->l1->clock);
  l1_counters(lookup->l1)->l1_reuse_hits += !(request->words & ~line->inherited);
  return true;
}

MemOutcome l1_merge(Mem *mem, Lookup *lookup) {
  Packet *miss = lookup->line->miss;
  if (lookup->line->stale || miss->waiter_count == mem->config->l1_mshr_merges) return MEM_NO_MSHR;
  packet_add_waiter(mem, miss, lookup->request);
  tag_touch(lookup->line->tag, &lookup->l1->clock);
  return MEM_MERGED;
}

/* The L2 serves a line's fills in order, so the newest vouches for those that it has overtaken. */
static void finish_miss(Mem *mem, Packet *packet) {
  L1Line *line = packet->line;
  uint32_t words = packet->words;
  packet_perform(mem, packet, line->data);
  if (line->miss == packet) {
    line->miss = NULL;
    words |= line->coming;
  }
  line->coming &= ~words;
  line->fills--;
  line->tag->rank -= TAG_PIN;
  packet->l1->free_mshrs++;
  if (line->stale)
    l1_invalidate(line, 0);
  else
    line->valid |= words;
}

static inline Packet *send_miss(Mem *mem, const Lookup *lookup, uint32_t words, PacketStep *serve,
                                PacketStep *finish) {
  Packet *packet = packet_new(mem, lookup->l1, lookup->request->line, words);
  packet->finish = finish;
  packet->evict_first = lookup->request->evict_first;
  packet_add_waiter(mem, packet, lookup->request);
  lookup->l1->free_mshrs--;
  packet_send(mem, packet, 0, serve);
  return packet;
}

MemOutcome l1_miss(Mem *mem, Lookup *lookup, uint32_t words, PacketStep *serve) {
  L1 *l1 = lookup->l1;
  if (!l1->free_mshrs) return MEM_NO_MSHR;
  if (!l1_claim(mem, lookup)) return MEM_NO_LINE;
  L1Line *line = lookup->line;
  if (line->buffered) store_buffer_drain(mem, l1, line); /* so that the L2 meets the stores first */

  line->miss = send_miss(mem, lookup, words, serve, finish_miss);
  line->miss->line = line;
  line->fills++;
  line->tag->rank += TAG_PIN;
  return MEM_MISS;
}

static void serve_fill(Mem *mem, Packet *packet) {
  unsigned sectors = sectors_touched(packet->words);
  uint64_t ready = l2_load(mem, packet, sectors);
  if (packet->address < MEM_UNBACKED)
    copy_words(packet->line->data, backing_image(mem, packet->address), packet->words);
  packet_answer(mem, packet, sectors, ready);
}

void l1_serve_uncached_load(Mem *mem, Packet *packet) {
  unsigned sectors = sectors_touched(packet->words);
  uint64_t ready = l2_load(mem, packet, sectors);
  if (packet->address < MEM_UNBACKED) packet_take_image(mem, packet);
  packet_answer(mem, packet, sectors, ready);
}

static void finish_streamed(Mem *mem, Packet *packet) {
  (void)mem;
  packet->l1->free_mshrs++;
}

static MemOutcome fill(Mem *mem, Lookup *lookup, uint32_t lacking) {
  if (lookup->line && lookup->line->stale) return MEM_NO_MSHR;
  uint32_t words = l1_fill_words(mem, lacking);
  MemOutcome outcome = l1_miss(mem, lookup, words, serve_fill);
  if (outcome != MEM_MISS) return outcome;
  lookup->line->coming |= words;
  lookup->line->miss->words &= ~lookup->line->valid;
  return outcome;
}

/* A load joins the fills under way, or adds one for what they do not bring. With no room to join,
 * it waits even in a streaming L1: each SM's repeats would swamp the one bank that has the line. */
MemOutcome l1_load(Mem *mem, Lookup *lookup) {
  if (l1_load_hit(mem, lookup)) return MEM_HIT;
  const L1Line *line = lookup->line;
  uint32_t lacking = lookup->request->words & ~(line ? line->valid | line->coming : 0);
  bool merges = line && !lacking && !line->stale;
  MemOutcome outcome = merges ? l1_merge(mem, lookup) : fill(mem, lookup, lacking);
  bool may_stream = merges ? mem->config->ideal_mshrs : mem->config->l1_streaming;
  if (outcome <= MEM_MERGED || !may_stream || !lookup->l1->free_mshrs) return outcome;
  send_miss(mem, lookup, lookup->request->words, l1_serve_uncached_load, finish_streamed);
  return MEM_MISS;
}

MemOutcome l1_store(Mem *mem, Lookup *lookup) {
  const MemRequest *request = lookup->request;
  L1 *l1 = lookup->l1;
  if (l1_is_congested(mem, l1)) return MEM_QUEUE_FULL;
  /* The loads that wait for this line are older, and must not see the store. */
  if (lookup->line && lookup->line->fills) return MEM_NO_MSHR;
  if (!l1_claim(mem, lookup)) return MEM_NO_LINE;

  L1Line *line = lookup->line;
  mem->client.perform(request->access, request->lanes, line->data);
  line->inherited &= ~request->words;
  l1_note_written(line, byte_mask(request->bytes));
  if (!(request->words & ~line->owned)) return MEM_HIT;

  line->dirty |= byte_mask(request->bytes) & ~bytes_of_words(line->owned);
  line->valid |= words_covered(line->dirty);
  if (!line->buffered) store_buffer_enter(mem, l1, line);
  if (line->buffered && request->coherent) store_buffer_drain(mem, l1, line);
  return MEM_HIT;
}

static void finish_uncached(Mem *mem, Packet *packet) {
  (void)mem;
  packet->l1->uncached--;
  if (packet->line) packet->line->tag->rank -= TAG_PIN;
}

Packet *l1_new_uncached(Mem *mem, L1 *l1, uint64_t address, uint32_t words) {
  Packet *packet = packet_new(mem, l1, address, words);
  packet->finish = finish_uncached;
  l1->uncached++;
  return packet;
}

bool l1_is_congested(const Mem *mem, const L1 *l1) {
  return l1->uncached >= mem->config->l1_uncached_requests;
}

static void serve_write_back(Mem *mem, Packet *packet) {
  L2Visit visit = l2_visit(mem, packet, sector_count(sectors_touched(packet->words)));
  l2_write(mem, &visit, packet->words, packet->words);
  packet_acknowledge(mem, packet, visit.ready);
}

void l1_send_write_back(Mem *mem, L1 *l1, uint64_t address, uint32_t words) {
  Packet *packet = l1_new_uncached(mem, l1, address, words);
  packet_send(mem, packet, sectors_touched(words), serve_write_back);
}
