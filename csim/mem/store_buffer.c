#include "csim/mem/store_buffer.h"

#include "csim/mem/packet.h"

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
  timer->l1->payer = timer->payer;
  store_buffer_drain_all(mem, timer->l1);
}

void store_buffer_enter(Mem *mem, L1 *l1, L1Line *line) {
  line->buffered = true;
  arrput(l1->store_buffer, line);
  if (arrlenu(l1->store_buffer) > mem->config->l1_store_buffer)
    store_buffer_drain(mem, l1, l1->store_buffer[0]);
  if (l1->timer_runs) return;
  if (!l1->drain_timer) l1->drain_timer = packet_new(mem, l1, 0, 0);
  l1->timer_runs = true;
  l1->drain_timer->payer = l1->payer;
  packet_schedule(mem, l1->drain_timer, mem->now + mem->config->l1_store_buffer_cycles, expire);
}
