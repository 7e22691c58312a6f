#include "csim/sm/coalesce.h"

#include "base/alloc.h"
#include "base/bits.h"

enum { WORD_BYTES = 4, MAX_BANKS = 64 };

static uint64_t line_of(uint64_t address) { return address & -(uint64_t)ACCESS_LINE_BYTES; }
static unsigned word_of(uint64_t address) { return address % ACCESS_LINE_BYTES / WORD_BYTES; }
static unsigned words_per_lane(const Access *access) { return MAX(access->bytes / WORD_BYTES, 1); }

/* Consecutive words are in one line, or straddle two. */
static unsigned coalesce_linear_words(const Access *access, Line *lines) {
  unsigned first = first_lane(access->lanes), word = word_of(access->address[first]);
  uint64_t address = line_of(access->address[first]);
  uint64_t words = (uint64_t)(access->lanes >> first) << word;
  LaneMask in_first = (uint32_t)words >> word << first;
  lines[0] = (Line){address, in_first, (uint32_t)words};
  lines[1] = (Line){address + ACCESS_LINE_BYTES, access->lanes ^ in_first, (uint32_t)(words >> 32)};
  return lines[1].lanes ? 2 : 1;
}

/* The entry for a line, which is added if it is new. `highest` is the greatest address so far, and
 * spares the search for addresses that rise. */
static Line *entry_for(uint64_t address, Line *lines, unsigned *count, uint64_t *highest) {
  if (address <= *highest)
    for (unsigned i = *count; i-- > 0;)
      if (lines[i].address == address) return &lines[i];
  *highest = MAX(*highest, address);
  lines[*count] = (Line){address, 0, 0};
  return &lines[(*count)++];
}

/* Atomics on one word take turns, each in a request of its own. */
static unsigned coalesce_atomic(const Access *access, Line *lines) {
  unsigned count = 0;
  FOR_LANES(lane, access->lanes) {
    uint64_t address = access->address[lane];
    uint32_t words = (uint32_t)bits_below(words_per_lane(access)) << word_of(address);
    Line *line = lines;
    while (line < lines + count && (line->address != line_of(address) || line->words & words))
      line++;
    if (line == lines + count) lines[count++] = (Line){line_of(address), 0, 0};
    line->lanes |= 1u << lane;
    line->words |= words;
  }
  return count;
}

unsigned coalesce(const Access *access, Line *lines) {
  if (access->kind == ACCESS_ATOMIC) return coalesce_atomic(access, lines);
  if (access->shape == SHAPE_LINEAR && access->bytes == WORD_BYTES)
    return coalesce_linear_words(access, lines);
  uint32_t words = (uint32_t)bits_below(words_per_lane(access));
  if (access->shape == SHAPE_UNIFORM) {
    uint64_t address = access->address[first_lane(access->lanes)];
    lines[0] = (Line){line_of(address), access->lanes, words << word_of(address)};
    return 1;
  }
  unsigned count = 0;
  uint64_t highest = 0;
  FOR_LANES(lane, access->lanes) {
    Line *line = entry_for(line_of(access->address[lane]), lines, &count, &highest);
    line->lanes |= 1u << lane;
    line->words |= words << word_of(access->address[lane]);
  }
  return count;
}

unsigned coalesce_local(const Access *access, uint64_t base, Line *lines) {
  unsigned count = 0;
  uint64_t highest = 0;
  FOR_LANES(lane, access->lanes)
    for (unsigned word = 0; word < words_per_lane(access); word++) {
      uint64_t address = base + (access->address[lane] / WORD_BYTES + word) * ACCESS_LINE_BYTES;
      Line *line = entry_for(address, lines, &count, &highest);
      line->words = line->lanes |= 1u << lane;
    }
  return count;
}

ByteMask coalesce_bytes(const Access *access, const Line *line) {
  if (access->bytes >= WORD_BYTES || access->space == SPACE_LOCAL)
    return bytes_of_words(line->words);
  ByteMask bytes = 0;
  FOR_LANES(lane, line->lanes)
    bytes |= (ByteMask)bits_below(access->bytes) << access->address[lane] % ACCESS_LINE_BYTES;
  return bytes;
}

/* The common cases, cheaply: one address, consecutive words, all within one row of the banks, or
 * each in a bank of its own. */
static bool is_plainly_conflict_free(const Access *access, unsigned banks) {
  if (access->shape == SHAPE_UNIFORM) return true;
  if (access->shape == SHAPE_LINEAR && access->bytes <= WORD_BYTES && banks >= WARP_LANES)
    return true;
  if (access->lanes != ALL_LANES) return false;
  uint64_t differences = 0, used = 0;
  for (unsigned lane = 0; lane < WARP_LANES; lane++) {
    differences |= access->address[lane] ^ access->address[0];
    used |= UINT64_C(1) << (access->address[lane] / WORD_BYTES & (banks - 1));
  }
  return differences < banks * WORD_BYTES ||
         (access->bytes <= WORD_BYTES && bits_count(used) == WARP_LANES);
}

unsigned shared_passes(const Access *access, unsigned banks) {
  bool shares_words = access->kind != ACCESS_ATOMIC; /* atomics on one word take turns */
  unsigned words = words_per_lane(access);
  unsigned turns = words > banks ? words / banks : 1; /* for one lane */
  if (shares_words && is_plainly_conflict_free(access, banks)) return turns;

  /* A wide access takes a group of neighbouring banks. */
  unsigned groups = MAX(banks / words, 1), shift = bits_first(words * WORD_BYTES), passes = 1;
  uint32_t wanted[MAX_BANKS][WARP_LANES];
  uint8_t counts[MAX_BANKS] = {0};
  FOR_LANES(lane, access->lanes) {
    uint32_t item = (uint32_t)(access->address[lane] >> shift), group = item & (groups - 1);
    unsigned place = shares_words ? 0 : counts[group];
    while (place < counts[group] && wanted[group][place] != item) place++;
    if (place < counts[group]) continue;
    wanted[group][counts[group]++] = item;
    passes = MAX(passes, place + 1);
  }
  return passes * turns;
}
