#include "csim/mem/line.h"

#include <string.h>

/* Packs bits 0, 4, 8, ... into the low 16. */
static uint32_t gather_fourths(uint64_t bits) {
  bits &= 0x1111111111111111;
  bits = (bits | bits >> 3) & 0x0303030303030303;
  bits = (bits | bits >> 6) & 0x000f000f000f000f;
  bits = (bits | bits >> 12) & 0x000000ff000000ff;
  return (uint16_t)(bits | bits >> 24);
}

static uint64_t scatter_fourths(uint16_t packed) {
  uint64_t bits = packed;
  bits = (bits | bits << 24) & 0x000000ff000000ff;
  bits = (bits | bits << 12) & 0x000f000f000f000f;
  bits = (bits | bits << 6) & 0x0303030303030303;
  return (bits | bits << 3) & 0x1111111111111111;
}

uint32_t words_touched(ByteMask bytes) {
  bytes |= bytes >> 2;
  bytes |= bytes >> 1;
  return gather_fourths((uint64_t)bytes) | gather_fourths((uint64_t)(bytes >> 64)) << 16;
}

uint32_t words_covered(ByteMask bytes) { return ~words_touched(~bytes); }

ByteMask bytes_of_words(uint32_t words) {
  ByteMask high = scatter_fourths((uint16_t)(words >> 16));
  return (high << 64 | scatter_fourths((uint16_t)words)) * 0xf;
}

void copy_words(uint8_t *to, const uint8_t *from, uint32_t words) {
  if (words == ALL_WORDS) {
    memcpy(to, from, LINE_BYTES);
    return;
  }
  unsigned whole = sectors_covered(words);
  for (unsigned sectors = whole; sectors; sectors &= sectors - 1) {
    size_t at = SECTOR_BYTES * (size_t)__builtin_ctz(sectors);
    memcpy(to + at, from + at, SECTOR_BYTES);
  }
  for (words &= ~words_of_sectors(whole); words; words &= words - 1) {
    size_t at = 4 * (size_t)__builtin_ctz(words);
    memcpy(to + at, from + at, 4);
  }
}

static inline bool change(uint8_t *to, const uint8_t *from, size_t at, size_t size) {
  bool differs = memcmp(to + at, from + at, size) != 0;
  memcpy(to + at, from + at, size);
  return differs;
}

bool change_bytes(uint8_t *to, const uint8_t *from, ByteMask bytes) {
  if (!~bytes) return change(to, from, 0, LINE_BYTES);
  bool differs = false;
  uint32_t whole = words_covered(bytes);
  unsigned full = sectors_covered(whole);
  for (unsigned sectors = full; sectors; sectors &= sectors - 1)
    differs |= change(to, from, SECTOR_BYTES * (size_t)__builtin_ctz(sectors), SECTOR_BYTES);
  for (uint32_t words = whole & ~words_of_sectors(full); words; words &= words - 1)
    differs |= change(to, from, 4 * (size_t)__builtin_ctz(words), 4);
  for (uint32_t partial = words_touched(bytes) & ~whole; partial; partial &= partial - 1) {
    size_t first = 4 * (size_t)__builtin_ctz(partial);
    for (size_t at = first; at < first + 4; at++)
      if (bytes >> at & 1) differs |= change(to, from, at, 1);
  }
  return differs;
}

void copy_bytes(uint8_t *to, const uint8_t *from, ByteMask bytes) {
  if (~bytes)
    change_bytes(to, from, bytes);
  else
    memcpy(to, from, LINE_BYTES);
}
