/* The banked, sectored, write-back L2. It holds tags alone: its values are device memory's, except
 * for the words that an L1 has registered, whose owners it records.
 *
 * A bank acts on requests in the order of their arrival, which makes it the point of coherence.
 * Waiting for the bank or for DRAM delays only the answer.
 *
 * The banks may be split into partitions, to which the SMs are dealt in turn. A line's bank is its
 * home; the matching bank of another partition keeps a copy for that one's SMs. Writes keep the
 * copies current at no cost. */
#pragma once

#include "csim/mem/spread.h"
#include "csim/mem/system.h"

/* One request's stay at its bank. */
typedef struct {
  uint64_t address;
  uint64_t ready; /* when the answer can leave */
  L2Line *line;
  uint32_t set;
} L2Visit;

void l2_init(L2 *l2, const GpuConfig *config, Arena *arena);
void l2_free(L2 *l2);
void l2_empty(L2 *l2);
void l2_copy(L2 *l2, const L2 *from);
/* but no L1 owns a word of the copy */ /* no word may be registered */

/* A bank numbers its lines as if its stripes lay side by side. */
static inline L2Place l2_place(const L2 *l2, uint64_t address) {
  uint32_t stripe = (uint32_t)(address >> l2->interleave);
  uint32_t bank = spread(stripe, l2->banks, l2->is_hashed);
  uint32_t offset = (uint32_t)address & ((1U << l2->interleave) - 1);
  uint32_t set = (stripe / l2->banks << l2->interleave | offset) / LINE_BYTES;
  if (l2->is_hashed) set ^= spread_start(~(set >> __builtin_ctz(l2->sets)), l2->sets);
  set &= l2->sets - 1;
  return (L2Place){(bank * l2->sets + set) * l2->ways, bank};
}

static inline uint8_t *l2_owners(const L2 *l2, const L2Line *line) {
  return l2->owners[line - l2->lines];
}

/* NULL if the line is absent. */
L2Line *l2_find(const L2 *l2, uint64_t address);

/* Finds the packet's line or makes room for it, and books its bank for a number of sectors. */
L2Visit l2_visit(Mem *mem, const Packet *packet, unsigned sectors);

/* Fetches the missing sectors. Returns whether all were there already. */
bool l2_read(Mem *mem, L2Visit *visit, unsigned sectors);

/* A visit and a read, for a load or for a miss in an instruction or constant cache. Each returns
 * when the answer can leave. The SM's own partition answers if it has a copy. */
uint64_t l2_load(Mem *mem, const Packet *packet, unsigned sectors);
uint64_t l2_fetch(Mem *mem, const Packet *packet, unsigned sectors);

/* A sector written in part is not fetched until it is read. */
void l2_write(Mem *mem, L2Visit *visit, uint32_t touched_words, uint32_t covered_words);

/* Leaves a range in the cache, as a copy from the host does. */
void l2_preload(Mem *mem, uint64_t address, uint64_t size);

/* As mem_warm. A copy in another partition is kept, but none is made. */
void l2_warm(Mem *mem, uint64_t address, unsigned sectors, bool writes);
