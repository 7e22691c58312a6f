#include "csim/mem/mem.h"

#include "csim/mem/delivery.h"
#include "csim/mem/fence.h"
#include "csim/mem/l1.h"
#include "csim/mem/l2.h"
#include "csim/mem/protocol.h"
#include "csim/mem/store_buffer.h"

static void leave_alone(const Access *access, LaneMask lanes, uint8_t *line) {
  (void)access, (void)lanes, (void)line;
}

Mem *mem_create(const GpuConfig *config, DeviceMemory *memory, Arena *arena, Counters *counters,
                MemClient client, Dram *dram) {
  Mem *mem = arena_take(arena, sizeof *mem);
  mem->config = config;
  mem->arena = arena;
  mem->sms = (int)config->gpu_sms;
  mem->protocol = config->l1_coherence == COHERENCE_DENOVO ? &denovo_protocol : &gpu_protocol;
  mem->private_protocol = &private_protocol;
  mem->payers = mem->counters = counters;
  mem->device = memory;
  mem->memory = device_bytes(memory, DEVICE_BASE);
  mem->client = client;
  if (!client.perform) mem->client.perform = access_perform;
  if (!client.commit) mem->client.commit = access_commit;
  if (config->ideal_barriers) {
    mem->client.perform = mem->client.commit = leave_alone;
    mem->stand_in = arena_take(arena, LINE_BYTES);
  }
  mem->own_dram = dram ? NULL : dram_create(config);
  mem->dram = dram ? dram : mem->own_dram;
  wheel_init(&mem->wheel);
  network_init(&mem->network, config, counters);
  mem->senders = arena_take(arena, (config->gpu_sms + config->l2_banks) * sizeof *mem->senders);
  mem->ports = arena_take(arena, config->gpu_sms * sizeof *mem->ports);
  l2_init(&mem->l2, config, arena);

  mem->l1_open_ways = mem->l1_ways = config->l1_ways;
  mem->l1_sets = config->l1_size_kb * (1024 / LINE_BYTES) / mem->l1_ways;
  bool keeps_stores = config->l1_store_buffer || config->l1_coherence == COHERENCE_DENOVO;
  mem->l1_line_bytes = keeps_stores ? sizeof(L1Line) : offsetof(L1Line, written);
  mem->l1 = arena_take(arena, config->gpu_sms * sizeof *mem->l1);
  for (int sm = 0; sm < mem->sms; sm++) {
    L1 *l1 = &mem->l1[sm];
    l1->sm = sm;
    l1->payers = counters;
    l1->free_mshrs = (int)config->l1_mshrs;
  }
  return mem;
}

void mem_destroy(Mem *mem) {
  if (!mem) return;
  for (int sm = 0; sm < mem->sms; sm++) {
    l1_free(&mem->l1[sm]);
    arrfree(mem->ports[sm].requests);
    arrfree(mem->ports[sm].answers);
  }
  arrfree(mem->sorted);
  intervals_free(&mem->read_only);
  network_free(&mem->network);
  l2_free(&mem->l2);
  dram_destroy(mem->own_dram);
}

/* A cycle's packets are independent, so the host can look for the next one's lines meanwhile. */
static void prefetch_for(const Mem *mem, const Packet *packet) {
  __builtin_prefetch(packet->event.next);
  if (packet->served) return;
  __builtin_prefetch(mem->l2.tags.hashes + packet->place.set);
  tags_prefetch(&mem->l2.tags, packet->place.set, mem->l2.ways);
  prefetch_line(&mem->l2.lines[packet->place.set]);
  if (packet->address < ALIAS_BASE) prefetch_line(backing(mem, packet->address));
}

void mem_advance(Mem *mem, uint64_t now) {
  while (mem->wheel.next <= now) {
    mem->now = mem->wheel.next;
    Event *next;
    for (Event *event = wheel_take(&mem->wheel); event; event = next) {
      next = event->next;
      Packet *packet = (Packet *)event;
      if (next) prefetch_for(mem, (const Packet *)next);
      charge(mem, packet->payer);
      packet->step(mem, packet);
    }
  }
  mem->now = MAX(mem->now, now);
}

uint64_t mem_changes(const Mem *mem) { return mem->changes; }

uint64_t mem_next_event(const Mem *mem) { return mem->wheel.next; }

static void serve_fetch(Mem *mem, Packet *packet) {
  unsigned sectors = sectors_touched(packet->words);
  packet_answer(mem, packet, sectors, l2_fetch(mem, packet, sectors));
}

static MemOutcome fetch(Mem *mem, L1 *l1, const MemRequest *request) {
  Packet *packet = packet_new(mem, l1, request->line, request->words);
  packet_add_waiter(mem, packet, request);
  packet_send(mem, packet, 0, serve_fetch);
  return MEM_MISS;
}

static MemOutcome load(Mem *mem, Lookup *lookup) {
  const Protocol *protocol = protocol_for(mem, lookup->request->line);
  bool is_plain = protocol == &gpu_protocol && !lookup->request->coherent; /* so, to be inlined */
  MemOutcome outcome = is_plain ? l1_load(mem, lookup) : protocol->load(mem, lookup);
  Counters *counters = l1_counters(lookup->l1);
  counters->l1_hits += outcome == MEM_HIT;
  counters->l1_misses += outcome == MEM_MISS || outcome == MEM_MERGED;
  return outcome;
}

static MemOutcome modify(Mem *mem, Lookup *lookup) {
  const MemRequest *request = lookup->request;
  const Protocol *protocol = protocol_for(mem, request->line);
  bool is_atomic = request->kind == MEM_ATOMIC;
  /* Other L1s' copies then go at their next fence or launch, like any others. */
  read_only_end(&mem->read_only, request->line, LINE_BYTES);
  MemOutcome outcome = (is_atomic ? protocol->atomic : protocol->store)(mem, lookup);
  Counters *counters = l1_counters(lookup->l1);
  *(is_atomic ? &counters->l1_atomics : &counters->l1_stores) += outcome <= MEM_MERGED;
  return outcome;
}

void mem_expect(const Mem *mem, int sm, uint64_t line, uint32_t words) {
  l1_prefetch(mem, &mem->l1[sm], line, words);
}

MemReply mem_offer(Mem *mem, int sm, const MemRequest *request) {
  L1 *l1 = &mem->l1[sm];
  l1->payer = request->payer;
  if (request->kind == MEM_FETCH) return (MemReply){.outcome = fetch(mem, l1, request)};
  Lookup lookup = l1_look_up(mem, l1, request);
  MemOutcome outcome = request->kind == MEM_LOAD ? load(mem, &lookup) : modify(mem, &lookup);
  if (request->evict_first && mem->config->l1_evict_first && lookup.line && l1_address(lookup.line))
    tag_demote(lookup.line->tag);
  l1->refused |= outcome > MEM_MERGED;
  return (MemReply){lookup.reply.victim, outcome, lookup.reply.set, lookup.reply.victim_warp};
}

static void drain(Mem *mem, L1 *l1) {
  if (!l1->drain_timer) return;
  l1->payer = l1->drain_timer->payer;
  store_buffer_drain_all(mem, l1);
}

bool mem_fence(Mem *mem, int sm, uint32_t token) {
  drain(mem, &mem->l1[sm]);
  return fence_start(mem, &mem->l1[sm], token, true);
}

bool mem_flush(Mem *mem, int sm, uint32_t token) {
  drain(mem, &mem->l1[sm]);
  return fence_start(mem, &mem->l1[sm], token, false);
}

int mem_free_mshrs(const Mem *mem, int sm) { return mem->l1[sm].free_mshrs; }

static void empty_caches(Mem *mem) {
  mem_host(mem, MEM_HOST_TAKE, 0, MEM_UNBACKED);
  l2_empty(&mem->l2);
}

void mem_begin_kernel(Mem *mem) {
  if (mem->config->l2_cold) empty_caches(mem);
  for (int sm = 0; sm < mem->sms; sm++) fence_launch(mem, &mem->l1[sm], true);
}

void mem_copy_l2(Mem *mem, const Mem *from) { l2_copy(&mem->l2, &from->l2); }

/* NVIDIA's steps are 8, 16, 32 and 64 KB, and then every 32 KB, counted down from the most. */
static uint32_t carve_out(const GpuConfig *config, uint32_t needed) {
  enum { SMALLEST = 8 << 10, LARGEST_DOUBLED = 64 << 10, STEP = 32 << 10 };
  uint32_t most = config->sm_shared_bytes, bytes = SMALLEST;
  if (needed == 0) return 0;
  if (needed > LARGEST_DOUBLED) return most - (most - MIN(needed, most)) / STEP * STEP;
  while (bytes < needed) bytes *= 2;
  return MIN(bytes, most);
}

static void give_up(Mem *mem, L1Line *line, const void *context) {
  (void)context;
  l1_give_up(mem, line);
}

/* Empties the closed ways, as far as their lines are free to go. */
void mem_set_shared(Mem *mem, uint32_t bytes) {
  if (!mem->config->l1_unified) return;
  unsigned way_bytes = mem->l1_sets * LINE_BYTES;
  unsigned taken = (carve_out(mem->config, bytes) + way_bytes - 1) / way_bytes;
  mem->l1_open_ways = mem->l1_ways - MIN(taken, mem->l1_ways - 1);
  for (L1 *l1 = mem->l1; l1 < mem->l1 + mem->sms; l1++)
    l1_visit(mem, l1, mem->l1_open_ways, give_up, NULL);
}

void mem_join_kernel(Mem *mem, uint32_t shared_bytes) {
  for (int sm = 0; sm < mem->sms; sm++) fence_launch(mem, &mem->l1[sm], false);
  mem_set_shared(mem, shared_bytes);
}

void mem_drain(Mem *mem) {
  for (int sm = 0; sm < mem->sms; sm++) drain(mem, &mem->l1[sm]);
}

void mem_abandon(Mem *mem) {
  mem->abandoned = true;
  mem_drain(mem);
  while (mem->wheel.next != MEM_NEVER) mem_advance(mem, mem->wheel.next);
  mem->abandoned = false;
}
