#include "csim/mem/l2.h"

#include <string.h>

enum { TICKS_PER_CYCLE = 256 };

void l2_init(L2 *l2, const GpuConfig *config, Arena *arena) {
  size_t lines = (size_t)config->l2_size_kb * 1024 / LINE_BYTES;
  *l2 = (L2){
      .tags = tags_create(arena, lines),
      .lines = arena_take(arena, lines * sizeof *l2->lines),
      .owners = xcalloc(lines, sizeof *l2->owners),
      .bank_free = xcalloc(config->l2_banks, sizeof *l2->bank_free),
      .banks = config->l2_banks,
      .sets = (uint32_t)lines / (config->l2_banks * config->l2_ways),
      .ways = config->l2_ways,
      .interleave = (uint32_t)__builtin_ctz(config->l2_interleave_bytes),
      .sector_ticks = TICKS_PER_CYCLE * SECTOR_BYTES / config->l2_bank_bytes,
      .dirty_ways = MAX(config->l2_ways * config->l2_dirty_percent / 100, 1),
      .partition_banks = config->l2_banks / config->l2_partitions,
      .is_hashed = config->l2_hashed,
      .is_partitioned = config->l2_partitions > 1,
  };
  unsigned together = config->l2_fetch_bytes / SECTOR_BYTES;
  for (unsigned missed = 0; missed <= ALL_SECTORS; missed++)
    for (unsigned group = (1U << together) - 1; group <= ALL_SECTORS; group <<= together)
      if (missed & group) l2->fetched[missed] |= (uint8_t)group;
}

void l2_free(L2 *l2) {
  free(l2->owners);
  free(l2->bank_free);
}

void l2_empty(L2 *l2) {
  size_t lines = (size_t)l2->banks * l2->sets * l2->ways;
  memset(l2->tags.tags, 0, lines * sizeof(Tag));
  memset(l2->lines, 0, lines * sizeof *l2->lines);
}

void l2_copy(L2 *l2, const L2 *from) {
  l2->clock = from->clock;
  for (size_t i = 0; i < (size_t)l2->banks * l2->sets * l2->ways; i++) {
    l2->tags.tags[i] = from->tags.tags[i];
    l2->tags.hashes[i] = from->tags.hashes[i];
    l2->lines[i] = (L2Line){.valid = from->lines[i].valid, .dirty = from->lines[i].dirty};
  }
}

static L2Line *search(const L2 *l2, size_t set, uint64_t address) {
  int way = tags_find(&l2->tags, set, l2->ways, address);
  return way < 0 ? NULL : &l2->lines[set + (size_t)way];
}

L2Line *l2_find(const L2 *l2, uint64_t address) {
  return search(l2, l2_place(l2, address).set, address);
}

/* Gives the least recently used way to `address`. Its old dirty sectors stay marked, and `evicted`
 * says whose they are. */
static L2Line *replace(Mem *mem, size_t set, uint64_t address, uint64_t *evicted) {
  L2 *l2 = &mem->l2;
  size_t index = set + (size_t)tags_victim(&l2->tags.tags[set], l2->ways);
  L2Line *victim = &l2->lines[index];
  *evicted = l2->tags.tags[index].address;
  if (victim->registered) mem->protocol->recall(mem, victim, *evicted);
  tags_give(&l2->tags, &l2->tags.tags[index], address);
  victim->valid = 0;
  return victim;
}

/* Writes a line back. Returns when DRAM's queue has room for it, which is what holds stores to
 * DRAM's pace. */
static uint64_t clean(Mem *mem, L2Line *line, uint64_t address, uint64_t now) {
  uint64_t written = mem->dram->access(mem->dram, (DramRequest){address, line->dirty, true}, now);
  uint64_t depth = mem->config->l2_write_back_cycles;
  mem->counters->dram_sector_writes += sector_count(line->dirty);
  line->dirty = 0;
  return depth && written > now + depth ? written - depth : now;
}

static inline L2Visit visit_place(Mem *mem, const Packet *packet, L2Place place, unsigned sectors) {
  L2 *l2 = &mem->l2;
  uint64_t *bank_free = &l2->bank_free[place.bank];
  uint64_t address = packet->address, tick = MAX(*bank_free, mem->now * TICKS_PER_CYCLE), evicted;
  uint64_t start = tick / TICKS_PER_CYCLE;
  *bank_free = tick + (uint64_t)sectors * l2->sector_ticks;

  L2Line *line = search(l2, place.set, address);
  if (!line) {
    line = replace(mem, place.set, address, &evicted);
    if (line->dirty) start = clean(mem, line, evicted, start);
  }
  Tag *tag = &l2->tags.tags[line - l2->lines];
  tag_touch(tag, &l2->clock);
  if (packet->evict_first && mem->config->l2_evict_first) tag_demote(tag);
  return (L2Visit){.address = address, .ready = start, .line = line, .set = place.set};
}

/* The place in the SM's own partition that matches the packet's. */
static L2Place near_place(const Mem *mem, const Packet *packet) {
  const L2 *l2 = &mem->l2;
  L2Place home = packet->place;
  uint32_t partition = (uint32_t)packet->sm % mem->config->l2_partitions;
  uint32_t bank = partition * l2->partition_banks + home.bank % l2->partition_banks;
  return (L2Place){home.set + (bank - home.bank) * l2->sets * l2->ways, bank};
}

static bool is_far(const Mem *mem, const Packet *packet) {
  return mem->l2.is_partitioned && near_place(mem, packet).bank != packet->place.bank;
}

L2Visit l2_visit(Mem *mem, const Packet *packet, unsigned sectors) {
  L2Visit visit = visit_place(mem, packet, packet->place, sectors);
  if (is_far(mem, packet)) visit.ready += mem->config->l2_partition_latency;
  return visit;
}

/* Waits for the line's fills. Returns whether there was no need. */
static bool await_fills(L2Visit *visit) {
  if (visit->line->filled <= visit->ready) return true;
  visit->ready = visit->line->filled;
  return false;
}

static inline bool read_sectors(Mem *mem, L2Visit *visit, unsigned sectors) {
  L2Line *line = visit->line;
  unsigned missing = sectors & ~(unsigned)line->valid;
  mem->counters->l2_sectors += sector_count(sectors);
  if (missing) {
    missing = mem->l2.fetched[missing] & ~(unsigned)line->valid;
    DramRequest request = {.line = visit->address, .sectors = missing};
    uint64_t filled = mem->dram->access(mem->dram, request, visit->ready);
    line->filled = MAX(line->filled, filled);
    line->valid |= (uint8_t)missing;
    mem->counters->dram_sector_reads += sector_count(missing);
  }
  return !sectors || (await_fills(visit) && !missing);
}

bool l2_read(Mem *mem, L2Visit *visit, unsigned sectors) {
  mem->counters->l2_read_sectors += sector_count(sectors);
  return read_sectors(mem, visit, sectors);
}

/* Brings what a copy lacks from the line's home. Returns whether DRAM was spared. */
static bool fill_copy(Mem *mem, const Packet *packet, L2Line *copy, unsigned missing) {
  L2Visit home = visit_place(mem, packet, packet->place, sector_count(missing));
  bool hit = read_sectors(mem, &home, missing);
  copy->valid |= (uint8_t)missing;
  copy->filled = MAX(copy->filled, home.ready + mem->config->l2_partition_latency);
  return hit;
}

/* Reads through the SM's own partition. Returns whether DRAM was spared. */
static inline bool read_near(Mem *mem, const Packet *packet, unsigned sectors, uint64_t *ready) {
  bool is_copy = is_far(mem, packet);
  L2Place place = is_copy ? near_place(mem, packet) : packet->place;
  L2Visit near = visit_place(mem, packet, place, sector_count(sectors));
  unsigned missing = is_copy ? sectors & ~(unsigned)near.line->valid : 0;
  bool home_hit = missing && fill_copy(mem, packet, near.line, missing);
  bool hit = read_sectors(mem, &near, sectors);
  *ready = near.ready;
  return hit || home_hit;
}

uint64_t l2_load(Mem *mem, const Packet *packet, unsigned sectors) {
  uint64_t ready;
  count_l2_load(mem, read_near(mem, packet, sectors, &ready));
  mem->counters->l2_read_sectors += sector_count(sectors);
  return ready;
}

uint64_t l2_fetch(Mem *mem, const Packet *packet, unsigned sectors) {
  uint64_t ready;
  read_near(mem, packet, sectors, &ready);
  return ready;
}

/* The way to write back before one more line of the set may be dirty, or -1. */
static int excess_dirty_way(const L2 *l2, size_t set) {
  const Tag *tags = &l2->tags.tags[set];
  const L2Line *lines = &l2->lines[set];
  uint64_t oldest = UINT64_MAX;
  unsigned count = 0;
  for (unsigned way = 0; way < l2->ways; way++) {
    count += lines[way].dirty != 0;
    oldest = MIN(oldest, lines[way].dirty ? tags[way].rank + way : UINT64_MAX);
  }
  return count < l2->dirty_ways ? -1 : (int)(oldest % MAX_WAYS);
}

static void limit_dirty(Mem *mem, L2Visit *visit) {
  int way = excess_dirty_way(&mem->l2, visit->set);
  if (way < 0) return;
  size_t index = visit->set + (size_t)way;
  uint64_t room = clean(mem, &mem->l2.lines[index], mem->l2.tags.tags[index].address, mem->now);
  visit->ready = MAX(visit->ready, room);
}

void l2_write(Mem *mem, L2Visit *visit, uint32_t touched_words, uint32_t covered_words) {
  unsigned sectors = sectors_touched(touched_words);
  if (mem->l2.dirty_ways < mem->l2.ways && !visit->line->dirty) limit_dirty(mem, visit);
  visit->line->dirty |= (uint8_t)sectors;
  visit->line->valid |= (uint8_t)sectors_covered(covered_words);
  mem->counters->l2_sectors += sector_count(sectors);
  mem->counters->l2_write_sectors += sector_count(sectors);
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
    tag_touch(&l2->tags.tags[line - l2->lines], &l2->clock);
  }
}

static void warm_copies(L2 *l2, L2Place home, uint64_t address) {
  for (uint32_t bank = home.bank % l2->partition_banks; bank < l2->banks;
       bank += l2->partition_banks) {
    const L2Line *copy = search(l2, home.set + (bank - home.bank) * l2->sets * l2->ways, address);
    if (copy) tag_touch(&l2->tags.tags[copy - l2->lines], &l2->clock);
  }
}

void l2_warm(Mem *mem, uint64_t address, unsigned sectors, bool writes) {
  L2 *l2 = &mem->l2;
  L2Place place = l2_place(l2, address);
  uint64_t evicted;
  L2Line *line = search(l2, place.set, address);
  if (!line) (line = replace(mem, place.set, address, &evicted))->dirty = 0;
  tag_touch(&l2->tags.tags[line - l2->lines], &l2->clock);
  line->valid |= writes ? (uint8_t)sectors : l2->fetched[sectors & ~(unsigned)line->valid];
  if (l2->is_partitioned && !writes) warm_copies(l2, place, address);
  if (!writes) return;
  int way = l2->dirty_ways < l2->ways && !line->dirty ? excess_dirty_way(l2, place.set) : -1;
  if (way >= 0) l2->lines[place.set + (size_t)way].dirty = 0;
  line->dirty |= (uint8_t)sectors;
}
