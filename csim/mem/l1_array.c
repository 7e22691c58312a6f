#include "csim/mem/l1_array.h"

#include "csim/mem/spread.h"

void l1_free(L1 *l1) {
  arrfree(l1->store_buffer);
  arrfree(l1->fences);
  arrfree(l1->inbox);
  arrfree(l1->outbox);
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

static inline L1Line *line_at(const Mem *mem, const L1 *l1, unsigned way, unsigned set) {
  return (L1Line *)(l1->ways[way] + (size_t)set * mem->l1_line_bytes);
}

static inline L1Line *search(const Mem *mem, const L1 *l1, unsigned set, uint64_t address) {
  int way = tags_find(&l1->tags, set * mem->l1_ways, l1->used_ways, address);
  return way < 0 ? NULL : line_at(mem, l1, (unsigned)way, set);
}

L1Line *l1_find(const Mem *mem, const L1 *l1, uint64_t address) {
  return search(mem, l1, set_of(mem, address), address);
}

Lookup l1_look_up(const Mem *mem, L1 *l1, const MemRequest *request) {
  unsigned set = set_of(mem, request->line);
  return (Lookup){l1, search(mem, l1, set, request->line), request, {.set = (uint16_t)set}};
}

void l1_prefetch(const Mem *mem, const L1 *l1, uint64_t address, uint32_t words) {
  if (!l1->used_ways) return;
  unsigned set = set_of(mem, address), first = set * mem->l1_ways;
  uint64_t likely = tags_likely(&l1->tags, first, l1->used_ways, address);
  if (!likely) {
    tags_prefetch(&l1->tags, first, l1->used_ways);
    return;
  }
  const L1Line *line = line_at(mem, l1, bits_first(likely), set);
  __builtin_prefetch(&l1->tags.tags[first + bits_first(likely)]);
  __builtin_prefetch(line);
  __builtin_prefetch(line->data + 4 * (size_t)bits_first(words));
}

/* An empty way is taken before any other, the lowest first. */
L1Line *l1_victim(Mem *mem, L1 *l1, unsigned set) {
  if (!l1->tags.tags) l1->tags = tags_create(mem->arena, (size_t)mem->l1_sets * mem->l1_ways);
  Tag *tags = &l1->tags.tags[set * mem->l1_ways];
  int way = tags_victim(tags, MIN(mem->l1_open_ways, l1->used_ways + 1));
  if (way < 0) return NULL;
  if (!l1->ways[way])
    l1->ways[way] = arena_take(mem->arena, (size_t)mem->l1_sets * mem->l1_line_bytes);
  l1->used_ways = MAX(l1->used_ways, (unsigned)way + 1);
  L1Line *line = line_at(mem, l1, (unsigned)way, set);
  if (!tags[way].address) line->tag = &tags[way];
  return line;
}

void l1_visit(Mem *mem, L1 *l1, unsigned first_way, L1Visitor *visit, const void *context) {
  unsigned used = MIN(first_way, l1->used_ways);
  for (unsigned set = 0; first_way < l1->used_ways && set < mem->l1_sets; set++) {
    const Tag *tags = &l1->tags.tags[set * mem->l1_ways];
    for (unsigned way = first_way; way < l1->used_ways; way++) {
      if (tags[way].address) visit(mem, line_at(mem, l1, way, set), context);
      if (tags[way].address) used = MAX(used, way + 1);
    }
  }
  l1->used_ways = used;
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
