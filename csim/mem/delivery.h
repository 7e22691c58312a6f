/* A packet's way to its bank and back. Answers from all sides meet at the SM's one port, which
 * takes a flit a cycle. */
#pragma once

#include "csim/mem/packet.h"

/* Sends it to its bank with `sectors` of data. `serve` runs there, and must answer. */
void packet_send(Mem *mem, Packet *packet, unsigned sectors, PacketStep *serve);

/* The network's part of that, for a packet that left its L1 in cycle `sent`. */
void packet_post(Mem *mem, Packet *packet, uint64_t sent);

/* The L1's part of the answer's arrival. */
void packet_complete(Mem *mem, Packet *packet);

/* Books one message of the answer, from the network's end `from`. Returns when it arrives. */
uint64_t packet_book_answer(Mem *mem, Packet *packet, int from, unsigned sectors, uint64_t ready);

/* The last message of the answer reaches the SM at `arrival`. The packet is then finished, its
 * waiters are told, and it returns to the pool. */
void packet_return(Mem *mem, Packet *packet, uint64_t arrival);

/* Both, for an answer that comes from the bank alone. */
void packet_answer(Mem *mem, Packet *packet, unsigned sectors, uint64_t ready);

/* Answers a write of packet->words. */
void packet_acknowledge(Mem *mem, Packet *packet, uint64_t ready);
