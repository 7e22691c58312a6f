#include "csim/exec/claims.h"

#include <stdatomic.h>
#include <string.h>

#include "base/alloc.h"

enum { PAGE_SHIFT = 12, PAGES = 4096, SLOT_BITS = 13, GROUP_WORDS = 8 };

/* A word's mark is a byte: one of these, or its claimant's for reading, or that plus 1 for writing.
 */
enum { UNCLAIMED, READ_BY_MANY, FIRST_CLAIMANT };

#define EACH_BYTE UINT64_C(0x0101010101010101)

typedef struct {
  _Atomic(uint64_t) groups[(1 << PAGE_SHIFT) / 4 / GROUP_WORDS];
} Page;

/* A slot of the hash table holds an epoch, a page's number and its place in `pages`. One of another
 * epoch is empty. */
enum { NUMBER_SHIFT = 16, EPOCH_SHIFT = 40 };
_Static_assert(DEVICE_SPAN >> PAGE_SHIFT == 1 << (EPOCH_SHIFT - NUMBER_SHIFT), "a number fits");

struct Claims {
  uint64_t epoch;
  Page *pages;
  _Alignas(64) atomic_uint used;
  _Alignas(64) _Atomic(uint64_t) slots[1 << SLOT_BITS];
};

Claims *claims_create(void) {
  Claims *claims = xaligned(sizeof *claims);
  claims->epoch = 1;
  claims->pages = xmalloc(PAGES * sizeof(Page));
  return claims;
}

void claims_destroy(Claims *claims) {
  if (claims) free(claims->pages);
  free(claims);
}

void claims_clear(Claims *claims) {
  claims->used = 0;
  if (++claims->epoch >> (64 - EPOCH_SHIFT) == 0) return;
  claims->epoch = 1;
  memset(claims->slots, 0, sizeof claims->slots);
}

bool claims_are_crowded(const Claims *claims) { return claims->used > PAGES / 2; }

static Page *page_of(Claims *claims, uint64_t number) {
  uint64_t key = claims->epoch << (EPOCH_SHIFT - NUMBER_SHIFT) | number;
  for (uint32_t i = (uint32_t)number * 0x9e3779b9U >> (32 - SLOT_BITS);;) {
    uint64_t slot = atomic_load(&claims->slots[i]);
    if (slot >> NUMBER_SHIFT == key) return &claims->pages[(uint16_t)slot];
    if (slot >> EPOCH_SHIFT == claims->epoch) {
      i = (i + 1) % COUNT_OF(claims->slots);
      continue;
    }
    unsigned place = atomic_fetch_add(&claims->used, 1);
    if (place >= PAGES) return NULL;
    memset(&claims->pages[place], UNCLAIMED, sizeof(Page));
    atomic_compare_exchange_strong(&claims->slots[i], &slot, key << NUMBER_SHIFT | place);
  }
}

/* Returns false on a conflict. */
static bool mark_each(uint64_t *marks, unsigned words, unsigned reader, bool writes) {
  for (unsigned shift = 0; words; words >>= 1, shift += 8) {
    if (!(words & 1)) continue;
    unsigned old = *marks >> shift & 0xff, mark = reader + writes;
    if (old == reader + 1) continue;
    if (old != UNCLAIMED && old != reader) {
      if (writes || (old != READ_BY_MANY && old & 1)) return false;
      mark = READ_BY_MANY;
    }
    *marks ^= (uint64_t)(old ^ mark) << shift;
  }
  return true;
}

static bool take_group(_Atomic(uint64_t) *group, unsigned words, unsigned reader, bool writes) {
  uint64_t old = atomic_load_explicit(group, memory_order_relaxed), marks;
  do {
    marks = old;
    if (words == 0xff && (old == UNCLAIMED || old == reader * EACH_BYTE))
      marks = (reader + writes) * EACH_BYTE;
    else if (!mark_each(&marks, words, reader, writes))
      return false;
  } while (marks != old && !atomic_compare_exchange_weak(group, &old, marks));
  return true;
}

ClaimOutcome claims_take(Claims *claims, unsigned claimant, uint64_t offset, uint32_t words,
                         bool writes) {
  Page *page = page_of(claims, offset >> PAGE_SHIFT);
  if (!page) return CLAIM_NO_ROOM;
  _Atomic(uint64_t) *group = &page->groups[offset % (1 << PAGE_SHIFT) / 4 / GROUP_WORDS];
  for (; words; words >>= GROUP_WORDS, group++)
    if (words & 0xff && !take_group(group, words & 0xff, FIRST_CLAIMANT + 2 * claimant, writes))
      return CLAIM_CONFLICTS;
  return CLAIM_GRANTED;
}
