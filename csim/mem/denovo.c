/* DeNovo. A word in an L1 is Invalid, Valid, or Registered (`owned`); the L2 holds each word's
 * value or its owner's number. A store or an atomic registers its words, a miss on a registered
 * word is forwarded to its owner, and self-invalidation spares what is registered.
 *
 * A transaction changes all state at once, when its bank serves it, and its messages then take
 * their time. So there are no transient states, and a word has at most one owner at every step. */
#include "csim/mem/delivery.h"
#include "csim/mem/fence.h"
#include "csim/mem/l1.h"
#include "csim/mem/l2.h"
#include "csim/mem/protocol.h"

/* The words of a line that one L1 owns. */
typedef struct {
  L1 *l1;
  L1Line *line;
  uint32_t words;
} Holding;

/* The holding that includes the lowest of `words`, which are registered. */
static Holding find_holding(Mem *mem, const L2Line *entry, uint64_t address, uint32_t words) {
  L1 *l1 = &mem->l1[l2_owners(&mem->l2, entry)[__builtin_ctz(words)]];
  L1Line *line = l1_find(mem, l1, address);
  return (Holding){l1, line, line->owned};
}

/* Copies words into a line, around the bytes that its own SM has stored since. */
static void deposit(L1Line *line, const uint8_t *from, uint32_t words) {
  if (line->dirty)
    copy_bytes(line->data, from, bytes_of_words(words) & ~line->dirty);
  else
    copy_words(line->data, from, words);
}

/* Passes the request on to an owner, which answers the requester with `words`, or with no data.
 * Returns when that answer arrives. */
static uint64_t forward(Mem *mem, Packet *packet, Holding holding, uint32_t words, uint64_t ready) {
  uint64_t asked = network_send(&mem->network, bank_end(mem, packet->place), holding.l1->sm,
                                flits_for(mem, 0), mem->now, ready);
  uint64_t read = MAX(asked, holding.line->settled) + mem->config->l1_remote_latency;
  deposit(packet->line, holding.line->data, words);
  mem->counters->l1_forwards++;
  return packet_book_answer(mem, packet, holding.l1->sm, sectors_touched(words), read);
}

/* The bank's own part of the answer. Returns when it arrives. */
static uint64_t supply(Mem *mem, Packet *packet, L2Visit visit, uint32_t words) {
  deposit(packet->line, backing_image(mem, packet->address), words);
  return packet_book_answer(mem, packet, bank_end(mem, packet->place), sectors_touched(words),
                            visit.ready);
}

/* The bank sends every word that it can. Only the owners of words really asked for are troubled,
 * and each sends all that it has. */
static void serve_read(Mem *mem, Packet *packet) {
  uint32_t asked = packet->words & ~packet->line->valid;
  uint32_t lacking = l1_fill_words(mem, asked) & ~packet->line->valid;
  L2Visit visit = l2_visit(mem, packet, sector_count(sectors_touched(lacking)));
  uint64_t looked_up = visit.ready;
  uint32_t registered = visit.line->registered, brought = lacking & ~registered;
  if (!(asked & brought)) brought &= words_of_sectors(visit.line->valid);
  count_l2_load(mem, l2_read(mem, &visit, sectors_touched(brought)));

  uint64_t arrival = brought || !(asked & registered) ? supply(mem, packet, visit, brought) : 0;
  while (asked & registered & ~brought) {
    Holding holding = find_holding(mem, visit.line, packet->address, asked & registered & ~brought);
    uint64_t answered = forward(mem, packet, holding, holding.words & lacking, looked_up);
    arrival = MAX(arrival, answered);
    brought |= holding.words & lacking;
  }
  packet->words = brought;
  packet_return(mem, packet, arrival);
}

static void become_owner(Mem *mem, Packet *packet, L2Line *entry, uint32_t words) {
  L1Line *line = packet->line;
  line->owned |= words;
  line->valid |= words;
  if (line->dirty) line->dirty &= ~bytes_of_words(words);
  entry->registered |= words;
  uint8_t *owners = l2_owners(&mem->l2, entry);
  for (; words; words &= words - 1) owners[__builtin_ctz(words)] = (uint8_t)packet->l1->sm;
}

/* Moves the packet's words to its L1. A word that was stored whole needs no data. */
static void serve_registration(Mem *mem, Packet *packet) {
  L1Line *line = packet->line;
  L2Visit visit = l2_visit(mem, packet, 1);
  uint64_t looked_up = visit.ready;
  uint32_t wanted = packet->words & ~line->owned, needed = wanted & ~words_covered(line->dirty);
  uint32_t taken = wanted & visit.line->registered;
  l2_read(mem, &visit, sectors_touched(needed & ~taken));

  uint64_t arrival = wanted != taken || !taken ? supply(mem, packet, visit, needed & ~taken) : 0;
  while (taken) {
    Holding holding = find_holding(mem, visit.line, packet->address, taken);
    uint32_t words = holding.words & taken;
    uint64_t answered = forward(mem, packet, holding, words & needed, looked_up);
    arrival = MAX(arrival, answered);
    backing_update(mem, holding.line, words & ~words_covered(l1_written(line)));
    holding.line->owned &= ~words;
    l1_invalidate(holding.line, words);
    taken &= ~words;
  }
  become_owner(mem, packet, visit.line, wanted);
  line->settled = arrival;
  packet_perform(mem, packet, line->data); /* at once, or the words could be taken away first */
  packet->words = 0;
  packet_return(mem, packet, arrival);
}

static void publish(Mem *mem, L1 *l1, L1Line *line) {
  Packet *packet = l1_new_uncached(mem, l1, l1_address(line), words_touched(line->dirty));
  packet->line = line;
  line->tag->rank += TAG_PIN;
  fence_note_write(l1, packet);
  packet_send(mem, packet, 0, serve_registration);
}

/* A line has one transaction at a time, which can grow until its bank serves it. */
static MemOutcome merge(Mem *mem, Lookup *lookup) {
  const MemRequest *request = lookup->request;
  Packet *miss = lookup->line->miss;
  bool is_covered = !miss->served || !(request->words & ~(miss->words | lookup->line->valid));
  if (!is_covered || miss->atomic != (request->kind == MEM_ATOMIC)) return MEM_NO_MSHR;
  MemOutcome outcome = l1_merge(mem, lookup);
  if (outcome == MEM_MERGED && !miss->served) miss->words |= request->words;
  return outcome;
}

static MemOutcome load(Mem *mem, Lookup *lookup) {
  const MemRequest *request = lookup->request;
  L1Line *line = lookup->line;
  if (line && line->miss && line->miss->atomic) return MEM_NO_MSHR;
  if (line && request->coherent && request->words & ~line->owned) {
    if (line->miss && line->miss->served) return MEM_NO_MSHR;
    line->valid &= ~request->words | line->owned | words_covered(line->dirty);
    line->inherited &= line->valid;
  }
  if (l1_load_hit(mem, lookup)) return MEM_HIT;
  if (line && line->miss) return merge(mem, lookup);
  return l1_miss(mem, lookup, request->words, serve_read);
}

static MemOutcome offer_atomic(Mem *mem, Lookup *lookup) {
  const MemRequest *request = lookup->request;
  L1Line *line = lookup->line;
  if (line && line->miss) return line->miss->served ? MEM_NO_MSHR : merge(mem, lookup);
  if (line && !(request->words & ~line->owned)) {
    mem->client.perform(request->access, request->lanes, line->data);
    line->inherited &= ~request->words;
    tag_touch(line->tag, &lookup->l1->clock);
    return MEM_HIT;
  }
  MemOutcome outcome = l1_miss(mem, lookup, request->words, serve_registration);
  if (outcome != MEM_MISS) return outcome;
  lookup->line->inherited &= ~request->words;
  lookup->line->miss->atomic = true;
  fence_note_write(lookup->l1, lookup->line->miss);
  return MEM_MISS;
}

static MemOutcome atomic(Mem *mem, Lookup *lookup) {
  MemOutcome outcome = offer_atomic(mem, lookup);
  if (outcome <= MEM_MERGED) l1_note_written(lookup->line, byte_mask(lookup->request->bytes));
  return outcome;
}

/* The words stay Valid. */
static void surrender(Mem *mem, L1Line *line) {
  uint64_t address = l1_address(line);
  L2Line *entry = l2_find(&mem->l2, address);
  backing_update(mem, line, line->owned);
  entry->registered &= ~line->owned;
  entry->dirty |= (uint8_t)sectors_touched(line->owned);
  entry->valid |= (uint8_t)sectors_covered(line->owned);
  line->owned = 0;
}

static void write_back(Mem *mem, L1 *l1, L1Line *line) {
  l1_send_write_back(mem, l1, l1_address(line), line->owned);
  surrender(mem, line);
}

/* The L2 is the only record of who owns a word, so it takes the words back before it evicts. */
static void recall(Mem *mem, L2Line *entry, uint64_t address) {
  int bank = bank_end(mem, l2_place(&mem->l2, address));
  while (entry->registered) {
    Holding holding = find_holding(mem, entry, address, entry->registered);
    unsigned flits = flits_for(mem, sectors_touched(holding.words));
    network_send(&mem->network, bank, holding.l1->sm, flits_for(mem, 0), mem->now, mem->now);
    network_send(&mem->network, holding.l1->sm, bank, flits, mem->now, mem->now);
    surrender(mem, holding.line);
  }
}

const Protocol denovo_protocol = {
    .load = load,
    .store = l1_store,
    .atomic = atomic,
    .publish = publish,
    .write_back = write_back,
    .recall = recall,
    .surrender = surrender,
};
