#include "csim/mem/l1_array.h"

#include "csim/mem/spread.h"

void l1_init(L1 *l1, int sm, size_t lines) {
  /* Aligned by hand, since calloc alone leaves the pages of an unused cache untouched. */
  uint8_t *storage = xcalloc(lines + 1, LINE_BYTES + sizeof(L1Line) + sizeof(Tag));
  *l1 = (L1){.sm = sm, .storage = storage};
  l1->data = (void *)(storage + -(uintptr_t)storage % LINE_BYTES);
  l1->lines = (L1Line *)(l1->data + lines);
  l1->tags = (Tag *)(l1->lines + lines);
}

void l1_free(L1 *l1) {
  free(l1->storage);
  arrfree(l1->store_buffer);
  arrfree(l1->fences);
}

/* Fermi's hash folds address bits 13, 14, 15, 17 and 19 into the index (Nugteren et al., "A
 * Detailed GPU Cache Model Based on Reuse Distance Theory", doi:10.1109/HPCA.2014.6835955). */
static inline unsigned set_of(const Mem *mem, uint64_t address) {
  uint64_t line = address / LINE_BYTES, fold = 0;
  if (mem->config->l1_hashed == L1_HASH_FERMI)
    fold = (address >> 13 & 7) | (address >> 14 & 8) | (address >> 15 & 16);
  else if (mem->config->l1_hashed == L1_HASH_ALL)
    fold = spread_start(line >> __builtin_ctz(mem->l1_sets), mem->l1_sets);
  return (unsigned)(line ^ fold) & (mem->l1_sets - 1);
}

static L1Line *search(const Mem *mem, const L1 *l1, unsigned set, uint64_t address) {
  unsigned first = set * mem->l1_ways;
  int way = tags_find(&l1->tags[first], mem->l1_used_ways, address);
  return way < 0 ? NULL : &l1->lines[first + (unsigned)way];
}

L1Line *l1_find(const Mem *mem, const L1 *l1, uint64_t address) {
  return search(mem, l1, set_of(mem, address), address);
}

Lookup l1_look_up(const Mem *mem, L1 *l1, const MemRequest *request) {
  unsigned set = set_of(mem, request->line);
  return (Lookup){l1, search(mem, l1, set, request->line), request, {.set = (uint16_t)set}};
}

void l1_invalidate(L1Line *line, uint32_t words) {
  line->valid &= ~words | line->owned | (line->dirty ? words_covered(line->dirty) : 0);
  line->inherited &= line->valid;
  line->stale = line->fills > 0;
  if (line->valid || line->dirty || line->buffered || line->tag->rank >= TAG_PIN) return;
  *line->tag = (Tag){0};
}

void l1_give_up(Mem *mem, L1Line *line) {
  if (l1_address(line) >= MEM_UNBACKED) line->owned = 0; /* it has no values to hand over */
  if (line->owned) mem->protocol->surrender(mem, line);
  l1_invalidate(line, ALL_WORDS);
}
