#include "csim/mem/store_buffer.h"

#include "csim/mem/system.h"

void store_buffer_drain(Mem *mem, L1 *l1, L1Line *line) {
  size_t entry = 0;
  while (l1->store_buffer[entry] != line) entry++;
  arrdel(l1->store_buffer, entry);
  line->buffered = false;
  if (line->dirty) mem->protocol->publish(mem, l1, line);
}

void store_buffer_drain_all(Mem *mem, L1 *l1) {
  while (arrlenu(l1->store_buffer)) store_buffer_drain(mem, l1, l1->store_buffer[0]);
  if (l1->timer_runs) wheel_remove(&mem->wheel, &l1->drain_timer->event, mem->now);
  l1->timer_runs = false;
}

static void expire(Mem *mem, Packet *timer) {
  timer->l1->timer_runs = false;
  store_buffer_drain_all(mem, timer->l1);
}

static void enter(Mem *mem, L1 *l1, L1Line *line) {
  line->buffered = true;
  arrput(l1->store_buffer, line);
  if (arrlenu(l1->store_buffer) > mem->config->l1_store_buffer)
    store_buffer_drain(mem, l1, l1->store_buffer[0]);
  if (l1->timer_runs) return;
  l1->timer_runs = true;
  packet_schedule(mem, l1->drain_timer, mem->now + mem->config->l1_store_buffer_cycles, expire);
}

MemOutcome store_buffer_store(Mem *mem, Lookup *lookup) {
  const MemRequest *request = lookup->request;
  L1 *l1 = lookup->l1;
  if (l1_is_congested(mem, l1)) return MEM_QUEUE_FULL;
  /* The loads that wait for this line are older, and must not see the store. */
  if (lookup->line && lookup->line->miss) return MEM_NO_MSHR;
  if (!l1_claim(mem, lookup)) return MEM_NO_LINE;

  L1Line *line = lookup->line;
  mem->client.perform(request->access, request->lanes, line->data);
  line->inherited &= ~request->words;
  line->written |= byte_mask(request->bytes);
  if (!(request->words & ~line->owned)) return MEM_HIT;

  line->dirty |= byte_mask(request->bytes) & ~bytes_of_words(line->owned);
  line->valid |= words_covered(line->dirty);
  if (!line->buffered) enter(mem, l1, line);
  if (line->buffered && request->coherent) store_buffer_drain(mem, l1, line);
  return MEM_HIT;
}
