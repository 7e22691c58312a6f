/* The tags and data of one SM's L1. */
#pragma once

#include "csim/mem/system.h"

void l1_init(L1 *l1, int sm, size_t lines);
void l1_free(L1 *l1);

L1Line *l1_find(const Mem *mem, const L1 *l1, uint64_t address);
Lookup l1_look_up(const Mem *mem, L1 *l1, const MemRequest *request);

/* Gives up copies of some words, but never one that is owned or freshly stored. A fill under way
 * will not bring them back. A line left with nothing is freed. */
void l1_invalidate(L1Line *line, uint32_t words);

/* Frees a line between kernels, in no time. What it owns goes back to the L2. */
void l1_give_up(Mem *mem, L1Line *line);
