#include "csim/exec/check/shadow.h"

#include <string.h>

#include "base/alloc.h"

enum { WORD_SHIFT = 2 };

void shadow_free(ShadowPage *page) {
  free(page->cells);
  free(page->unwritten);
  *page = (ShadowPage){0};
}

void shadow_refine(ShadowPage *page, unsigned bytes) {
  Cell *coarse = page->cells;
  unsigned shift = MIN((unsigned)__builtin_ctz(bytes), WORD_SHIFT),
           count = SHADOW_PAGE_BYTES >> shift;
  page->cells = xcalloc(count, sizeof *page->cells);
  for (unsigned i = 0; coarse && i < count; i++) page->cells[i] = coarse[i << shift >> page->shift];
  page->shift = shift;
  free(coarse);
}

void shadow_set_unwritten(ShadowPage *page, unsigned offset, unsigned bytes, bool is_unwritten) {
  if (!is_unwritten && (!page->unwritten || bytes == SHADOW_PAGE_BYTES)) {
    free(page->unwritten);
    page->unwritten = NULL;
    return;
  }
  if (!page->unwritten) page->unwritten = xcalloc(SHADOW_PAGE_BYTES / 8, 1);
  for (unsigned count; bytes; offset += count, bytes -= count) {
    count = MIN(bytes, 8 - offset % 8);
    uint8_t *bits = &page->unwritten[offset / 8],
            mask = (uint8_t)(((1U << count) - 1) << offset % 8);
    *bits = is_unwritten ? *bits | mask : *bits & (uint8_t)~mask;
  }
}
