/* The tags and data of one SM's L1. */
#pragma once

#include "csim/mem/system.h"

void l1_free(L1 *l1);

L1Line *l1_find(const Mem *mem, const L1 *l1, uint64_t address);
Lookup l1_look_up(const Mem *mem, L1 *l1, const MemRequest *request);

void l1_prefetch(const Mem *mem, const L1 *l1, uint64_t address, uint32_t words);

/* The line of a set that is next to be replaced, which may be empty; NULL if all are pinned. */
L1Line *l1_victim(Mem *mem, L1 *l1, unsigned set);

/* Visits each line that is held in the ways from `first_way` up. */
typedef void L1Visitor(Mem *mem, L1Line *line, const void *context);
void l1_visit(Mem *mem, L1 *l1, unsigned first_way, L1Visitor *visit, const void *context);

/* Gives up copies of some words, but never one that is owned or freshly stored. A fill under way
 * will not bring them back. A line left with nothing is freed. */
void l1_invalidate(L1Line *line, uint32_t words);

/* Frees a line between kernels, in no time. What it owns goes back to the L2. */
void l1_give_up(Mem *mem, L1Line *line);
