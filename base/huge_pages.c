#include "base/huge_pages.h"

#include <malloc.h>
#include <stdint.h>

#include <sys/mman.h>
#include <unistd.h>

#include "base/alloc.h"

enum {
  HUGE_PAGE_BYTES = 2 << 20,
  HEAP_BYTES = 64 << 20,
  WEDGE_BYTES = 256 << 10, /* more than a heap usually has free */
  USUAL_TOP_PAD = 128 << 10,
  LARGEST_MMAP_THRESHOLD = 32 << 20
};

void huge_pages_advise(void *start, size_t bytes) { madvise(start, bytes, MADV_HUGEPAGE); }

/* Advice does not pass to what the heap gains later, so it is grown at once and not trimmed. Any
 * mallopt stops glibc from raising its thresholds, so they are set where it would end up. */
void huge_pages_for_heap(void) {
  static char *volatile wedge; /* fills the heap up to its first huge page */
  char *old_end = sbrk(0);
  mallopt(M_MMAP_THRESHOLD, LARGEST_MMAP_THRESHOLD);
  mallopt(M_TRIM_THRESHOLD, 2 * HEAP_BYTES);
  mallopt(M_TOP_PAD, HEAP_BYTES);
  wedge = malloc(WEDGE_BYTES);
  mallopt(M_TOP_PAD, USUAL_TOP_PAD);
  char *end = sbrk(0);
  if (!wedge || end - old_end < HEAP_BYTES) return; /* no room, or the program has its own malloc */
  size_t gap = WEDGE_BYTES + -(uintptr_t)(wedge + WEDGE_BYTES) % HUGE_PAGE_BYTES;
  huge_pages_advise(wedge + gap, (size_t)(end - wedge) - gap);
  wedge = xrealloc(wedge, gap);
}
