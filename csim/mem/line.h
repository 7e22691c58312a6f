/* Masks over a 128-byte line, at three grains: 128 bytes, 32 words and 4 sectors. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "csim/exec/access.h"

enum { LINE_BYTES = ACCESS_LINE_BYTES, LINE_WORDS = 32, SECTOR_BYTES = 32, ALL_SECTORS = 0xf };

#define ALL_WORDS UINT32_MAX

__extension__ typedef unsigned __int128 ByteMask;

/* The words of which any, or every, byte is in the mask. */
uint32_t words_touched(ByteMask bytes);
uint32_t words_covered(ByteMask bytes);
ByteMask bytes_of_words(uint32_t words);

static inline unsigned sectors_touched(uint32_t words) {
  uint32_t any = (words | ((words & 0x7f7f7f7f) + 0x7f7f7f7f)) & 0x80808080;
  return any * 0x00204081 >> 28; /* gathers bits 7, 15, 23 and 31 */
}

static inline unsigned sectors_covered(uint32_t words) {
  return ALL_SECTORS & ~sectors_touched(~words);
}

static inline uint32_t words_of_sectors(unsigned sectors) {
  return (sectors * 0x00204081 & 0x01010101) * 0xff;
}

/* All the words of the sectors that some words touch. */
static inline uint32_t whole_sectors(uint32_t words) {
  return words_of_sectors(sectors_touched(words));
}

static inline unsigned sector_count(unsigned sectors) {
  return (unsigned)(UINT64_C(0x4332322132212110) >> 4 * sectors & 0xf);
}

/* Has the host start to load 128 bytes that will be needed later. */
static inline void prefetch_line(const void *line) {
  __builtin_prefetch(line);
  __builtin_prefetch((const char *)line + LINE_BYTES / 2);
}

/* Copies the masked part of a line. */
void copy_words(uint8_t *to, const uint8_t *from, uint32_t words);
void copy_bytes(uint8_t *to, const uint8_t *from, ByteMask bytes);
bool change_bytes(uint8_t *to, const uint8_t *from, ByteMask bytes); /* returns whether any did */
