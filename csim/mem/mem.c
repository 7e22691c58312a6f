#include "csim/mem/mem.h"

#include "csim/mem/delivery.h"
#include "csim/mem/fence.h"
#include "csim/mem/l1_array.h"
#include "csim/mem/l2.h"
#include "csim/mem/protocol.h"
#include "csim/mem/store_buffer.h"

Mem *mem_create(const GpuConfig *config, DeviceMemory *memory, Counters *counters, MemClient client,
                Dram *dram) {
  Mem *mem = xcalloc(1, sizeof *mem);
  mem->config = config;
  mem->sms = (int)config->gpu_sms;
  mem->protocol = config->l1_coherence == COHERENCE_DENOVO ? &denovo_protocol : &gpu_protocol;
  mem->private_protocol = &private_protocol;
  mem->counters = counters;
  mem->device = memory;
  mem->memory = device_bytes(memory, DEVICE_BASE);
  mem->client = client;
  if (!client.perform) mem->client.perform = access_perform;
  mem->own_dram = dram ? NULL : dram_create(config);
  mem->dram = dram ? dram : mem->own_dram;
  wheel_init(&mem->wheel);
  network_init(&mem->network, config, counters);
  mem->senders = xcalloc(config->gpu_sms + config->l2_banks, sizeof *mem->senders);
  l2_init(&mem->l2, config);

  mem->l1_lines = config->l1_size_kb * (1024 / LINE_BYTES);
  mem->l1_ways = config->l1_ways;
  mem->l1_sets = mem->l1_lines / mem->l1_ways;
  mem->l1_hash = config->l1_hashed ? UINT32_MAX : 0;
  mem->l1 = xcalloc(config->gpu_sms, sizeof *mem->l1);
  for (int sm = 0; sm < mem->sms; sm++) {
    L1 *l1 = &mem->l1[sm];
    l1_init(l1, sm, mem->l1_lines);
    l1->free_mshrs = (int)config->l1_mshrs;
    l1->drain_timer = packet_new(mem, l1, 0, 0);
  }
  return mem;
}

void mem_destroy(Mem *mem) {
  if (!mem) return;
  for (int sm = 0; sm < mem->sms; sm++) l1_free(&mem->l1[sm]);
  free(mem->l1);
  for (size_t i = 0; i < arrlenu(mem->packets); i++) free(mem->packets[i]);
  arrfree(mem->packets);
  intervals_free(&mem->read_only);
  network_free(&mem->network);
  free(mem->senders);
  l2_free(&mem->l2);
  dram_destroy(mem->own_dram);
  free(mem);
}

void mem_advance(Mem *mem, uint64_t now) {
  while (mem->wheel.next <= now) {
    mem->now = mem->wheel.next;
    Event *next;
    for (Event *event = wheel_take(&mem->wheel); event; event = next) {
      next = event->next;
      Packet *packet = (Packet *)event;
      if (event->time == mem->now)
        packet->step(mem, packet);
      else
        wheel_add(&mem->wheel, event, mem->now);
    }
  }
  mem->now = MAX(mem->now, now);
}

uint64_t mem_next_event(const Mem *mem) { return mem->wheel.next; }

static void serve_fetch(Mem *mem, Packet *packet) {
  unsigned sectors = sectors_touched(packet->words);
  L2Visit visit = l2_visit(mem, packet, sector_count(sectors));
  l2_read(mem, &visit, sectors);
  packet_answer(mem, packet, sectors, visit.ready);
}

static MemOutcome fetch(Mem *mem, L1 *l1, const MemRequest *request) {
  Packet *packet = packet_new(mem, l1, request->line, request->words);
  packet_add_waiter(packet, request);
  packet_send(mem, packet, 0, serve_fetch);
  return MEM_MISS;
}

static MemOutcome load(Mem *mem, Lookup *lookup) {
  MemOutcome outcome = protocol_for(mem, lookup->request->line)->load(mem, lookup);
  mem->counters->l1_hits += outcome == MEM_HIT;
  mem->counters->l1_misses += outcome == MEM_MISS || outcome == MEM_MERGED;
  return outcome;
}

static MemOutcome modify(Mem *mem, Lookup *lookup) {
  const MemRequest *request = lookup->request;
  const Protocol *protocol = protocol_for(mem, request->line);
  bool is_atomic = request->kind == MEM_ATOMIC;
  /* Other L1s' copies then go at their next fence or launch, like any others. */
  read_only_end(&mem->read_only, request->line, LINE_BYTES);
  MemOutcome outcome = (is_atomic ? protocol->atomic : protocol->store)(mem, lookup);
  *(is_atomic ? &mem->counters->l1_atomics : &mem->counters->l1_stores) += outcome <= MEM_MERGED;
  return outcome;
}

MemReply mem_offer(Mem *mem, int sm, const MemRequest *request) {
  L1 *l1 = &mem->l1[sm];
  if (request->kind == MEM_FETCH) return (MemReply){.outcome = fetch(mem, l1, request)};
  Lookup lookup = l1_look_up(mem, l1, request);
  lookup.reply.outcome = request->kind == MEM_LOAD ? load(mem, &lookup) : modify(mem, &lookup);
  l1->refused |= lookup.reply.outcome > MEM_MERGED;
  return lookup.reply;
}

bool mem_fence(Mem *mem, int sm, uint32_t token) {
  store_buffer_drain_all(mem, &mem->l1[sm]);
  return fence_start(mem, &mem->l1[sm], token);
}

int mem_free_mshrs(const Mem *mem, int sm) { return mem->l1[sm].free_mshrs; }

void mem_begin_kernel(Mem *mem) {
  for (int sm = 0; sm < mem->sms; sm++) fence_launch(mem, &mem->l1[sm]);
}

void mem_drain(Mem *mem) {
  for (int sm = 0; sm < mem->sms; sm++) store_buffer_drain_all(mem, &mem->l1[sm]);
}

void mem_abandon(Mem *mem) {
  mem->abandoned = true;
  mem_drain(mem);
  while (mem->wheel.next != MEM_NEVER) mem_advance(mem, mem->wheel.next);
  mem->abandoned = false;
}
