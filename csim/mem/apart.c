/* Running the L1s apart from one another and from the rest. */
#include <string.h>

#include "csim/mem/delivery.h"
#include "csim/mem/mem.h"

enum { PREFETCH_DISTANCE = 8, PREFETCHED_HASHES = 2048 };

/* DeNovo and a store buffer's timer reach into the L1s at any time. On a mesh, and in queues at a
 * crossbar's inputs, it matters whether a request or an answer of one cycle comes first. With a
 * stand-in, the SMs write device memory themselves. */
uint32_t mem_lookahead(const Mem *mem) {
  const GpuConfig *config = mem->config;
  if (config->l1_coherence != COHERENCE_GPU || config->l1_store_buffer || !mem->own_dram ||
      mem->stand_in || config->noc_topology != TOPOLOGY_CROSSBAR || mem->network.queues_at_inputs)
    return 0;
  uint32_t nearest_bank = config->l2_latency - config->l2_latency_spread / 2;
  return 1 + config->noc_latency + config->noc_hop_latency + nearest_bank;
}

/* A store may end a range's advice, which every L1 goes by. */
bool mem_can_part(const Mem *mem) { return !mem->read_only.root; }

void mem_part(Mem *mem) { mem->is_apart = true; }

static uint64_t next_answer(const L1 *l1) {
  return l1->received < arrlenu(l1->inbox) ? l1->inbox[l1->received].cycle : MEM_NEVER;
}

uint64_t mem_attend(Mem *mem, int sm, const uint64_t *cycle, Counters *counters) {
  L1 *l1 = &mem->l1[sm];
  l1->cycle = cycle;
  l1->payers = counters;
  for (size_t at = 0;
       l1->used_ways && at < MIN((size_t)mem->l1_sets * mem->l1_ways, PREFETCHED_HASHES); at += 64)
    __builtin_prefetch(l1->tags.hashes + at);
  for (size_t i = l1->received; i < MIN(arrlenu(l1->inbox), PREFETCH_DISTANCE); i++)
    prefetch_line(l1->inbox[i].packet);
  return next_answer(l1);
}

static void prefetch_for(const Packet *packet) {
  if (packet->line) {
    __builtin_prefetch(packet->line);
    prefetch_line(packet->line->data);
  }
  if (packet->waiter.access) {
    __builtin_prefetch(packet->waiter.access);
    __builtin_prefetch(&packet->waiter.access->op);
  }
}

uint64_t mem_receive(Mem *mem, int sm) {
  L1 *l1 = &mem->l1[sm];
  do {
    if (l1->received + PREFETCH_DISTANCE < arrlenu(l1->inbox))
      prefetch_line(l1->inbox[l1->received + PREFETCH_DISTANCE].packet);
    if (l1->received + 2 < arrlenu(l1->inbox)) prefetch_for(l1->inbox[l1->received + 2].packet);
    packet_complete(mem, l1->inbox[l1->received++].packet);
  } while (next_answer(l1) == *l1->cycle);
  return next_answer(l1);
}

/* Hands a list over, and leaves in its place the other's, emptied. */
static void hand_over(Letter **from, Letter **to) {
  Letter *used = *to;
  *to = *from;
  *from = used;
  if (used) arrdeln(used, 0, arrlenu(used));
}

SmMask mem_exchange(Mem *mem, const SmMask *attended) {
  SmMask answered = mem->answered;
  mem->answered = (SmMask){0};
  FOR_EACH_SM_IN(sm, attended) {
    if (!arrlenu(mem->l1[sm].outbox)) continue;
    hand_over(&mem->l1[sm].outbox, &mem->ports[sm].requests);
    sm_mask_set(&mem->asking, sm, true);
  }
  FOR_EACH_SM_IN(sm, &answered) {
    hand_over(&mem->ports[sm].answers, &mem->l1[sm].inbox);
    mem->l1[sm].received = 0;
  }
  return answered;
}

/* Into mem->sorted, by cycle and then by SM, as they would have been sent one by one. */
static void sort_requests(Mem *mem) {
  uint64_t first = MEM_NEVER, last = 0;
  FOR_EACH_SM_IN(sm, &mem->asking) {
    first = MIN(first, mem->ports[sm].requests[0].cycle);
    last = MAX(last, arrlast(mem->ports[sm].requests).cycle);
  }
  uint32_t places[MEM_MOST_APART + 1];
  memset(places, 0, (last - first + 2) * sizeof *places);
  FOR_EACH_SM_IN(sm, &mem->asking) {
    const Letter *letters = mem->ports[sm].requests;
    for (size_t i = 0; i < arrlenu(letters); i++) places[letters[i].cycle - first + 1]++;
  }
  for (uint64_t i = 0; i <= last - first; i++) places[i + 1] += places[i];
  arrsetlen(mem->sorted, places[last - first + 1]);
  FOR_EACH_SM_IN(sm, &mem->asking) {
    const Letter *letters = mem->ports[sm].requests;
    for (size_t i = 0; i < arrlenu(letters); i++)
      mem->sorted[places[letters[i].cycle - first]++] = letters[i];
  }
}

static void post_requests(Mem *mem) {
  if (!sm_mask_any(&mem->asking)) return;
  sort_requests(mem);
  mem->asking = (SmMask){0};
  for (size_t i = 0, count = arrlenu(mem->sorted); i < count; i++) {
    if (i + PREFETCH_DISTANCE < count)
      __builtin_prefetch(mem->sorted[i + PREFETCH_DISTANCE].packet, 1);
    packet_post(mem, mem->sorted[i].packet, mem->sorted[i].cycle);
  }
}

void mem_run_ahead(Mem *mem, uint64_t end, Counters *counters) {
  mem->payers = counters;
  post_requests(mem);
  mem_advance(mem, end - 1);
}

void mem_rejoin(Mem *mem) {
  post_requests(mem);
  mem->is_apart = false;
}

void mem_drop_answers(Mem *mem) {
  mem->abandoned = true;
  for (L1 *l1 = mem->l1; l1 < mem->l1 + mem->sms; l1++)
    while (l1->received < arrlenu(l1->inbox))
      packet_complete(mem, l1->inbox[l1->received++].packet);
  mem->abandoned = false;
}
