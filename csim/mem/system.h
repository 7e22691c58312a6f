/* The memory system's state, as its parts see it. Nothing outside csim/mem and its tests
 * includes this. */
#pragma once

#include "base/alloc.h"
#include "csim/config/config.h"
#include "csim/counters/counters.h"
#include "csim/exec/mappings.h"
#include "csim/exec/memory.h"
#include "csim/mem/dram.h"
#include "csim/mem/network.h"
#include "csim/mem/read_only.h"
#include "csim/mem/state.h"

struct Mem {
  /* These stand still while the L1s run apart. */
  const GpuConfig *config;
  const Protocol *protocol, *private_protocol; /* below MEM_UNBACKED, and from there up */
  Arena *arena;
  DeviceMemory *device;
  uint8_t *memory;   /* the byte at DEVICE_BASE */
  uint8_t *stand_in; /* for every line, if the caches are to hold no values */
  MemClient client;
  bool abandoned; /* the kernel's requests are no longer wanted */
  bool is_apart;
  int sms;
  L1 *l1; /* by SM */
  unsigned l1_sets, l1_ways;
  unsigned l1_line_bytes; /* an L1Line ends before `written`, unless l1_store is used */
  unsigned l1_open_ways;  /* those that shared memory leaves */
  ReadOnly read_only;

  /* The rest is the network's, the L2's and DRAM's. */
  L2 l2;
  uint64_t now;
  Counters *payers, *counters; /* all of them, and those of the packet in hand */
  uint64_t changes;            /* writes that changed a value at the L2 */
  Network network;
  Sender *senders;         /* by network end */
  SmPort *ports;           /* by SM */
  SmMask asking, answered; /* those with requests, or answers, in the port */
  Letter *sorted;          /* stb_ds array */
  Dram *dram, *own_dram;
  Wheel wheel;
  uint8_t mapped_line[LINE_BYTES]; /* for backing_image */
};

static inline void charge(Mem *mem, uint8_t payer) {
  mem->network.counters = mem->counters = &mem->payers[payer];
}

static inline Counters *l1_counters(const L1 *l1) { return &l1->payers[l1->payer]; }

static inline ByteMask l1_written(const L1Line *line) {
  return line->is_written ? line->written : 0;
}

static inline void l1_note_written(L1Line *line, ByteMask bytes) {
  line->written = l1_written(line) | bytes;
  line->is_written = true;
}

static inline uint64_t l1_address(const L1Line *line) { return line->tag->address; }

static inline const Protocol *protocol_for(const Mem *mem, uint64_t address) {
  return address < MEM_UNBACKED ? mem->protocol : mem->private_protocol;
}

/* A line's values behind the L2. Its other bytes may be the host's, so touch only the kernel's. */
static inline uint8_t *backing(const Mem *mem, uint64_t address) {
  if (mem->stand_in) return mem->stand_in;
  if (address >= ALIAS_BASE) return mappings_bytes(device_mappings(mem->device), address);
  return mem->memory + (address - DEVICE_BASE);
}

/* The same, to read any of it, until the next call. */
static inline const uint8_t *backing_image(Mem *mem, uint64_t address) {
  if (address < ALIAS_BASE) return backing(mem, address);
  mappings_read(device_mappings(mem->device), address, mem->mapped_line, LINE_BYTES);
  return mem->mapped_line;
}

/* Brings device memory up to date with some words that a line owns. */
static inline void backing_update(const Mem *mem, const L1Line *line, uint32_t words) {
  if (words && words & ~words_covered(l1_written(line)))
    copy_bytes(backing(mem, l1_address(line)), line->data,
               l1_written(line) & bytes_of_words(words));
  else if (words)
    copy_words(backing(mem, l1_address(line)), line->data, words);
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
