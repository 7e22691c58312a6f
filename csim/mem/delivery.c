#include "csim/mem/delivery.h"

#include "csim/mem/fence.h"
#include "csim/mem/noise.h"
#include "csim/mem/spread.h"

/* It is fixed for each SM and bank, which keeps their requests in order. */
static uint32_t bank_latency(const Mem *mem, const Packet *packet) {
  uint32_t mean = mem->config->l2_latency, range = mem->config->l2_latency_spread;
  if (!range) return mean;
  uint64_t pair = (uint64_t)packet->sm * mem->l2.banks + packet->place.bank;
  return mean - range / 2 + spread_start(pair, range + 1);
}

void packet_post(Mem *mem, Packet *packet, uint64_t sent) {
  charge(mem, packet->payer);
  uint64_t arrival = network_send(&mem->network, packet->sm, bank_end(mem, packet->place),
                                  mem->network.request_flits[packet->flits], sent, sent);
  packet->flits = 0;
  packet_schedule(mem, packet, arrival + bank_latency(mem, packet), packet->step);
}

void packet_send(Mem *mem, Packet *packet, unsigned sectors, PacketStep *serve) {
  packet->flits = (uint8_t)sector_count(sectors);
  packet->step = serve;
  if (mem->is_apart)
    arrput(packet->l1->outbox, ((Letter){packet, *packet->l1->cycle}));
  else
    packet_post(mem, packet, mem->now);
}

void packet_complete(Mem *mem, Packet *packet) {
  L1 *l1 = packet->l1;
  if (packet->has_image) packet_perform(mem, packet, packet->payload.data);
  if (packet->finish) packet->finish(mem, packet);
  for (unsigned i = 0; i < packet->waiter_count; i++)
    report_done(mem, l1, packet_waiter(packet, i)->token);
  if (packet->write_number) fence_note_acknowledged(mem, l1, packet->write_number);
  if (l1->refused && !mem->abandoned) mem->client.unblocked(mem->client.context, l1->sm);
  l1->refused = false;
  packet_free(l1, packet);
}

/* The whole answer is in the SM. */
static void arrive(Mem *mem, Packet *packet) {
  if (!mem->is_apart) {
    packet_complete(mem, packet);
    return;
  }
  arrput(mem->ports[packet->sm].answers, ((Letter){packet, mem->now}));
  sm_mask_set(&mem->answered, packet->sm, true);
}

/* Each deliver_ step runs when the answer's last flit would arrive if the port were free. */
static void deliver_from_output(Mem *mem, Packet *packet) {
  SmPort *port = &mem->ports[packet->sm];
  port->free_at = MAX(port->free_at + packet->flits, mem->now);
  if (port->free_at == mem->now)
    arrive(mem, packet);
  else
    packet_schedule(mem, packet, port->free_at, arrive);
}

/* A crossbar may queue at its inputs. While a sender's oldest answer waits for its SM, the answers
 * for other SMs wait behind it, which holds the whole to under 60% of its ports' bandwidth. */

static void finish_crossing(Mem *mem, Packet *packet);

static void start_crossing(Mem *mem, Sender *sender, Packet *packet) {
  SmPort *port = &mem->ports[packet->sm];
  uint64_t start = MAX(sender->free_at, port->free_at);
  /* Rivals for a port take turns flit by flit, so the one that came first is slowed too. */
  if (start > sender->free_at)
    port->last_sender->free_at += MIN(start - sender->free_at, packet->flits) - 1;
  port->last_sender = sender;
  port->free_at = sender->free_at = MAX(start + packet->flits, mem->now);
  sender->is_busy = sender->free_at > mem->now;
  if (sender->is_busy)
    packet_schedule(mem, packet, sender->free_at, finish_crossing);
  else
    arrive(mem, packet);
}

static void finish_crossing(Mem *mem, Packet *packet) {
  Sender *sender = &mem->senders[packet->sender];
  arrive(mem, packet);
  sender->is_busy = false;
  Packet *next = sender->first;
  if (!next) return;
  sender->first = (Packet *)next->event.next;
  start_crossing(mem, sender, next);
}

static void deliver_from_input(Mem *mem, Packet *packet) {
  Sender *sender = &mem->senders[packet->sender];
  if (!sender->is_busy) {
    sender->free_at = MAX(sender->free_at, mem->now - packet->flits);
    start_crossing(mem, sender, packet);
    return;
  }
  packet->event.next = NULL;
  if (sender->first)
    sender->last->event.next = &packet->event;
  else
    sender->first = packet;
  sender->last = packet;
}

uint64_t packet_book_answer(Mem *mem, Packet *packet, int from, unsigned sectors, uint64_t ready) {
  unsigned flits = flits_for(mem, sectors);
  packet->sender = (uint16_t)from;
  packet->flits = (uint8_t)MIN(packet->flits + flits, UINT8_MAX);
  return network_send(&mem->network, from, packet->sm, flits, mem->now, ready);
}

void packet_return(Mem *mem, Packet *packet, uint64_t arrival) {
  packet->served = true;
  arrival = noise_arrival(mem->config->noise_seed, packet->address, mem->now, arrival);
  packet_schedule(mem, packet, arrival,
                  mem->network.queues_at_inputs ? deliver_from_input : deliver_from_output);
}

void packet_answer(Mem *mem, Packet *packet, unsigned sectors, uint64_t ready) {
  int bank = bank_end(mem, packet->place);
  packet_return(mem, packet, packet_book_answer(mem, packet, bank, sectors, ready));
}

void packet_acknowledge(Mem *mem, Packet *packet, uint64_t ready) {
  bool is_by_sector = mem->config->l2_acknowledges == ACKNOWLEDGES_SECTORS;
  for (unsigned more = is_by_sector ? sector_count(sectors_touched(packet->words)) - 1 : 0;
       more > 0; more--)
    packet_book_answer(mem, packet, bank_end(mem, packet->place), 0, ready);
  packet_answer(mem, packet, 0, ready);
}
