/* The steps of an L1 that all protocols share: claiming lines, hits, misses and stores. */
#pragma once

#include "csim/mem/l1_array.h"

/* Makes sure of lookup->line, evicting another if need be. False if every way is in use. */
bool l1_claim(Mem *mem, Lookup *lookup);

/* Completes a load from the line if it holds the words. */
bool l1_load_hit(Mem *mem, Lookup *lookup);

/* Adds the request to its line's MSHR, which must exist. */
MemOutcome l1_merge(Mem *mem, Lookup *lookup);

/* Takes a line and an MSHR, and asks the L2 for `words`. `serve` must leave in packet->words those
 * that it put in the line; they become valid when the answer is back. */
MemOutcome l1_miss(Mem *mem, Lookup *lookup, uint32_t words, PacketStep *serve);

/* A hit, a merge, or a miss that brings from device memory every word that the line lacks. */
MemOutcome l1_load(Mem *mem, Lookup *lookup);

/* Writes a store into its line. Bytes outside the words that the line owns become dirty, and are
 * buffered. */
MemOutcome l1_store(Mem *mem, Lookup *lookup);

/* A packet that holds no MSHR. Check l1_is_congested() first, where a request can be refused. */
Packet *l1_new_uncached(Mem *mem, L1 *l1, uint64_t address, uint32_t words);
bool l1_is_congested(const Mem *mem, const L1 *l1);

/* Sends written words to the L2. This is their timing: the values have moved already. */
void l1_send_write_back(Mem *mem, L1 *l1, uint64_t address, uint32_t words);
