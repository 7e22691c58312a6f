#include "csim/exec/pages.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "base/alloc.h"
#include "base/huge_pages.h"

#define CHUNK_BYTES (UINT64_C(8) << 20)
#define CHUNKS (DEVICE_SPAN / CHUNK_BYTES)

enum {
  HUGE_CHUNKS = 4,            /* only the first few, since memory may be touched sparsely */
  MAX_MEMORIES = 256,         /* in one process */
  HEADROOM_BYTES = 128 << 20, /* left for the simulator by a program that takes all it can */
  HOST_PAGE_BYTES = 64 << 10  /* at most */
};

static void *map(void *where, uint64_t bytes) {
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (where ? MAP_FIXED_NOREPLACE : 0);
  void *start = mmap(where, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (start == MAP_FAILED) return NULL;
  if (!where || start == where) return start;
  munmap(start, bytes); /* before Linux 4.17, `where` is only a hint */
  errno = EEXIST;
  return NULL;
}

/* The first chunk stays, as the claim on the span. */
bool pages_open(Pages *pages, bool is_unified, Error *error) {
  uint64_t place = is_unified ? 0 : 1, last = is_unified ? 0 : MAX_MEMORIES;
  while (!(pages->start = map((void *)(DEVICE_BASE + place * DEVICE_SPAN), CHUNK_BYTES)))
    if (errno != EEXIST || place++ == last)
      return fail(error, "cannot reserve addresses for device memory: %s", strerror(errno));
  huge_pages_advise(pages->start, CHUNK_BYTES);
  pages->users = xcalloc(CHUNKS, sizeof *pages->users);
  pages->users[0] = 1;
  return true;
}

void pages_close(Pages *pages) {
  for (uint64_t i = 0; i < CHUNKS; i++)
    if (pages->users[i]) munmap(pages->start + i * CHUNK_BYTES, CHUNK_BYTES);
  free(pages->users);
}

static uint64_t chunk_of(uint64_t address) { return (address - DEVICE_BASE) / CHUNK_BYTES; }

static void release(Pages *pages, uint64_t first, uint64_t end) {
  for (uint64_t i = first; i < end; i++)
    if (--pages->users[i] == 0) munmap(pages->start + i * CHUNK_BYTES, CHUNK_BYTES);
}

bool pages_hold(Pages *pages, Allocation range) {
  uint64_t first = chunk_of(range.base), end = chunk_of(range.base + range.bytes - 1) + 1;
  uint64_t i = first;
  void *headroom = NULL;
  for (; i < end; pages->users[i++]++) {
    if (pages->users[i]) continue;
    if (!headroom) headroom = map(NULL, HEADROOM_BYTES);
    if (!headroom || !map(pages->start + i * CHUNK_BYTES, CHUNK_BYTES)) break;
    if (i < HUGE_CHUNKS) huge_pages_advise(pages->start + i * CHUNK_BYTES, CHUNK_BYTES);
  }
  if (headroom) munmap(headroom, HEADROOM_BYTES);
  if (i < end) release(pages, first, i);
  return i == end;
}

void pages_release(Pages *pages, Allocation range) {
  release(pages, chunk_of(range.base), chunk_of(range.base + range.bytes - 1) + 1);
}

/* Whole pages go back to the system, which also clears them. The rest is written only if it must
 * be, so that a page which nothing touched still costs nothing. */
static void clear_bytes(uint8_t *start, size_t bytes) {
  if (bytes && (*start || memcmp(start, start + 1, bytes - 1) != 0)) memset(start, 0, bytes);
}

void pages_clear(const Pages *pages, Allocation range) {
  uint8_t *start = pages->start + (range.base - DEVICE_BASE);
  size_t head = MIN(-(uintptr_t)start % HOST_PAGE_BYTES, range.bytes);
  size_t whole = (range.bytes - head) / HOST_PAGE_BYTES * HOST_PAGE_BYTES;
  clear_bytes(start, head);
  if (whole && madvise(start + head, whole, MADV_DONTNEED) != 0) memset(start + head, 0, whole);
  clear_bytes(start + head + whole, range.bytes - head - whole);
}
