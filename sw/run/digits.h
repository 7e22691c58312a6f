/* Writing numbers quickly. A million launches have fifty million of them, and a short run's detail
 * twenty thousand, over which fprintf would take longer than the model. */
#pragma once

#include <stdint.h>
#include <stdio.h>

static inline void put_bytes(FILE *stream, const char *text) {
  while (*text) putc_unlocked(*text++, stream);
}

static inline void put_digits(FILE *stream, uint64_t value) {
  char text[24], *start = text + sizeof text - 1;
  *start = '\0';
  do *--start = (char)('0' + value % 10);
  while (value /= 10);
  put_bytes(stream, start);
}
