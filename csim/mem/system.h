/* The memory system's parts, as they see one another. Nothing outside csim/mem and its tests
 * includes this. */
#pragma once

#include "base/alloc.h"
#include "csim/config/config.h"
#include "csim/counters.h"
#include "csim/exec/memory.h"
#include "csim/mem/fence.h"
#include "csim/mem/network.h"
#include "csim/mem/protocol.h"
#include "csim/mem/read_only.h"
#include "csim/mem/store_buffer.h"

struct Mem {
  uint64_t now;
  const GpuConfig *config;
  const Protocol *protocol;
  Counters *counters;
  uint8_t *memory; /* the byte at DEVICE_BASE */
  MemClient client;
  bool abandoned; /* the kernel's requests are no longer wanted */

  int sms;
  L1 *l1; /* by SM */
  unsigned l1_sets, l1_ways, l1_lines;
  unsigned l1_hash; /* the index bits that are hashed */
  ReadOnly read_only;
  Network network;
  Sender *senders; /* by network end */
  L2 l2;
  Dram *dram, *own_dram;

  Packet *spare;    /* a list, through event.next */
  Packet **packets; /* stb_ds array of all that were ever made */
  Wheel wheel;
};

static inline const Protocol *protocol_for(const Mem *mem, uint64_t address) {
  return address < MEM_UNBACKED ? mem->protocol : &private_protocol;
}

/* The values behind the L2. */
static inline uint8_t *backing(const Mem *mem, uint64_t address) {
  return mem->memory + (address - DEVICE_BASE);
}

static inline ByteMask byte_mask(const uint64_t halves[2]) {
  return (ByteMask)halves[1] << 64 | halves[0];
}

/* A bank's number among the network's ends. */
static inline int bank_end(const Mem *mem, L2Place place) { return mem->sms + (int)place.bank; }

static inline unsigned flits_for(const Mem *mem, unsigned sectors) {
  return mem->network.flits[sector_count(sectors)];
}

static inline void count_l2_load(Mem *mem, bool hit) {
  mem->counters->l2_hits += hit;
  mem->counters->l2_misses += !hit;
}

static inline void report_done(const Mem *mem, const L1 *l1, uint32_t token) {
  if (!mem->abandoned) mem->client.done(mem->client.context, l1->sm, token);
}
