#include "csim/mem/l2.h"

void l2_init(L2 *l2, const GpuConfig *config) {
  size_t lines = (size_t)config->l2_size_kb * 1024 / LINE_BYTES;
  *l2 = (L2){
      .tags = xcalloc(lines, sizeof *l2->tags),
      .lines = xcalloc(lines, sizeof *l2->lines),
      .owners = xcalloc(lines, sizeof *l2->owners),
      .bank_free = xcalloc(config->l2_banks, sizeof *l2->bank_free),
      .banks = config->l2_banks,
      .sets = (uint32_t)lines / (config->l2_banks * config->l2_ways),
      .ways = config->l2_ways,
      .interleave = (uint32_t)__builtin_ctz(config->l2_interleave_bytes),
  };
}

void l2_free(L2 *l2) {
  free(l2->tags);
  free(l2->lines);
  free(l2->owners);
  free(l2->bank_free);
}

static L2Line *search(const L2 *l2, size_t set, uint64_t address) {
  int way = tags_find(&l2->tags[set], l2->ways, address);
  return way < 0 ? NULL : &l2->lines[set + (size_t)way];
}

L2Line *l2_find(const L2 *l2, uint64_t address) {
  return search(l2, l2_place(l2, address).set, address);
}

/* Gives the least recently used way to `address`. Its old dirty sectors stay marked, and `evicted`
 * says whose they are. */
static L2Line *replace(Mem *mem, size_t set, uint64_t address, uint64_t *evicted) {
  L2 *l2 = &mem->l2;
  size_t index = set + (size_t)tags_victim(&l2->tags[set], l2->ways);
  L2Line *victim = &l2->lines[index];
  *evicted = l2->tags[index].address;
  if (victim->registered) mem->protocol->recall(mem, victim, *evicted);
  l2->tags[index].address = address;
  victim->valid = 0;
  return victim;
}

L2Visit l2_visit(Mem *mem, const Packet *packet, unsigned cycles) {
  L2 *l2 = &mem->l2;
  uint64_t *bank_free = &l2->bank_free[packet->place.bank];
  uint64_t address = packet->address, start = MAX(*bank_free, mem->now), evicted;
  *bank_free = start + cycles;

  size_t set = packet->place.set;
  L2Line *line = search(l2, set, address);
  if (!line) {
    line = replace(mem, set, address, &evicted);
    if (line->dirty) mem->dram->access(mem->dram, (DramRequest){evicted, line->dirty, true}, start);
    mem->counters->dram_sector_writes += sector_count(line->dirty);
    line->dirty = 0;
  }
  tag_touch(&l2->tags[line - l2->lines], &l2->clock);
  return (L2Visit){.address = address, .ready = start, .line = line};
}

bool l2_read(Mem *mem, L2Visit *visit, unsigned sectors) {
  L2Line *line = visit->line;
  unsigned missing = sectors & ~(unsigned)line->valid;
  mem->counters->l2_sectors += sector_count(sectors);
  if (missing) {
    DramRequest request = {.line = visit->address, .sectors = missing};
    uint64_t filled = mem->dram->access(mem->dram, request, visit->ready);
    line->filled = MAX(line->filled, filled);
    line->valid |= (uint8_t)missing;
    mem->counters->dram_sector_reads += sector_count(missing);
  }
  if (!sectors || line->filled <= visit->ready) return !missing;
  visit->ready = line->filled;
  return false;
}

void l2_write(Mem *mem, const L2Visit *visit, uint32_t touched_words, uint32_t covered_words) {
  visit->line->dirty |= (uint8_t)sectors_touched(touched_words);
  visit->line->valid |= (uint8_t)sectors_covered(covered_words);
  mem->counters->l2_sectors += sector_count(sectors_touched(touched_words));
}

void l2_preload(Mem *mem, uint64_t address, uint64_t size) {
  L2 *l2 = &mem->l2;
  uint64_t capacity = (uint64_t)l2->banks * l2->sets * l2->ways * LINE_BYTES;
  uint64_t end = address + size, start = end - MIN(size, capacity), evicted;
  for (uint64_t at = start - start % LINE_BYTES; at < end; at += LINE_BYTES) {
    size_t set = l2_place(l2, at).set;
    L2Line *line = search(l2, set, at);
    if (!line) line = replace(mem, set, at, &evicted);
    line->valid = ALL_SECTORS;
    line->dirty = 0;
    tag_touch(&l2->tags[line - l2->lines], &l2->clock);
  }
}
