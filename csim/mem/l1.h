/* The steps of an L1 that all protocols share: claiming lines, hits, misses and stores. */
#pragma once

#include "csim/mem/l1_array.h"

/* Makes sure of lookup->line, evicting another if need be. False if every way is in use. */
bool l1_claim(Mem *mem, Lookup *lookup);

/* Completes a load from the line if it holds the words. */
bool l1_load_hit(Mem *mem, Lookup *lookup);

/* Adds the request to its line's newest fill, which must bring all that it lacks. */
MemOutcome l1_merge(Mem *mem, Lookup *lookup);

/* Takes a line and an MSHR, and asks the L2 for `words`. `serve` must leave in packet->words those
 * that it put in the line; they become valid when the answer is back. */
MemOutcome l1_miss(Mem *mem, Lookup *lookup, uint32_t words, PacketStep *serve);

/* What a miss on some words fetches. */
static inline uint32_t l1_fill_words(const Mem *mem, uint32_t words) {
  return mem->config->l1_sectored ? whole_sectors(words) : ALL_WORDS;
}

/* A hit, a merge, or a miss that brings from device memory the words that the line lacks: all, or
 * those of the sectors needed. */
MemOutcome l1_load(Mem *mem, Lookup *lookup);

/* Writes a store into its line. Bytes outside the words that the line owns become dirty, and are
 * buffered. */
MemOutcome l1_store(Mem *mem, Lookup *lookup);

/* A packet that holds no MSHR. Check l1_is_congested() first, where a request can be refused. */
Packet *l1_new_uncached(Mem *mem, L1 *l1, uint64_t address, uint32_t words);
bool l1_is_congested(const Mem *mem, const L1 *l1);

/* The step at the L2 for a load that leaves nothing in the L1. */
void l1_serve_uncached_load(Mem *mem, Packet *packet);

/* Sends written words to the L2. This is their timing: the values have moved already. */
void l1_send_write_back(Mem *mem, L1 *l1, uint64_t address, uint32_t words);
