/* What the checker remembers of a page of memory. */
#pragma once

#include "csim/exec/check/order.h"

enum { SHADOW_PAGE_BYTES = 4096 };

/* The last write, the last read, and an earlier access that a later write may yet race with. */
typedef struct {
  Stamp write, reads[2];
} Cell;

/* Start from {0}. A cell stands for a word, or for less once the page has a narrower access. */
typedef struct ShadowPage {
  Cell *cells;
  uint8_t *unwritten; /* a bit for each byte; NULL if all have been written */
  unsigned shift;     /* from an offset to its cell */
} ShadowPage;

void shadow_free(ShadowPage *page);

/* Makes the cells fine enough for an access of so many bytes. */
void shadow_refine(ShadowPage *page, unsigned bytes);

void shadow_set_unwritten(ShadowPage *page, unsigned offset, unsigned bytes, bool is_unwritten);

/* For an aligned access: whether none of its bytes has been written. */
static inline bool shadow_is_unwritten(const ShadowPage *page, unsigned offset, unsigned bytes) {
  unsigned bits = page->unwritten[offset / 8], all = (1U << (bytes < 8 ? bytes : 8)) - 1;
  if (bytes > 8) bits &= page->unwritten[offset / 8 + 1];
  return (bits >> offset % 8 & all) == all;
}
