/* The host's view of device memory. What is buffered or under way belongs to kernels that have not
 * ended, so only owned words and surviving copies need care. */
#include <string.h>

#include "csim/mem/l1_array.h"
#include "csim/mem/l2.h"
#include "csim/mem/mem.h"

typedef struct {
  uint64_t start, end;
  bool drops;
} Settling;

static void settle_line(Mem *mem, L1Line *line, const void *context) {
  const Settling *settling = context;
  if (l1_address(line) < settling->start || l1_address(line) >= settling->end) return;
  if (settling->drops)
    l1_give_up(mem, line);
  else
    backing_update(mem, line, line->owned);
}

/* Brings device memory up to date, and drops the L1s' copies if asked. It walks the range or the
 * cache, whichever is shorter. */
static void settle_all(Mem *mem, uint64_t address, uint64_t size, bool drop) {
  Settling settling = {address - address % LINE_BYTES, address + size, drop};
  if (!drop && !mem->protocol->surrender) return;
  for (L1 *l1 = mem->l1; l1 < mem->l1 + mem->sms; l1++) {
    if (size / LINE_BYTES >= mem->l1_sets) {
      l1_visit(mem, l1, 0, settle_line, &settling);
      continue;
    }
    for (uint64_t at = settling.start; l1->used_ways && at < settling.end; at += LINE_BYTES) {
      L1Line *line = l1_find(mem, l1, at);
      if (line) settle_line(mem, line, &settling);
    }
  }
}

/* Copies made before the advice may be stale already, so they go first. */
static void mark_read_only(Mem *mem, uint64_t address, uint64_t size) {
  settle_all(mem, address, size, true);
  read_only_add(&mem->read_only, address, size);
}

/* The host's own writes are not announced, so the next three go by the L1s' lines: a launch then
 * costs the same however many allocations there are. */
static void visit_lines(Mem *mem, L1Visitor *visit) {
  for (L1 *l1 = mem->l1; l1 < mem->l1 + mem->sms; l1++) l1_visit(mem, l1, 0, visit, NULL);
}

static void take_if_shared(Mem *mem, L1Line *line, const void *context) {
  (void)context;
  uint64_t address = l1_address(line);
  if (line->owned && address < MEM_UNBACKED &&
      (address >= ALIAS_BASE ||
       device_flags(mem->device, address, &(Allocation){0}) & DEVICE_SHARED))
    l1_give_up(mem, line);
}

static void check_copy(Mem *mem, L1Line *line, const void *context) {
  (void)context;
  uint64_t address = l1_address(line);
  if (!read_only_has(&mem->read_only, address)) return;
  uint8_t current[LINE_BYTES];
  memcpy(current, line->data, LINE_BYTES);
  copy_words(current, backing_image(mem, address), line->valid & ~line->owned);
  if (memcmp(current, line->data, LINE_BYTES) != 0)
    read_only_end(&mem->read_only, address, LINE_BYTES);
}

void mem_host(Mem *mem, MemHostAction action, uint64_t address, uint64_t size) {
  if (!size) return;
  charge(mem, 0);
  bool unwritten_is_read_only = mem->config->l1_read_only == READ_ONLY_UNWRITTEN;
  switch (action) {
    case MEM_HOST_READ: settle_all(mem, address, size, false); break;
    case MEM_HOST_WRITE:
      settle_all(mem, address, size, true);
      if (!unwritten_is_read_only) read_only_end(&mem->read_only, address, size);
      if (mem->config->l2_host_fills) l2_preload(mem, address, size);
      break;
    case MEM_HOST_TAKE: settle_all(mem, address, size, true); break;
    case MEM_HOST_ALLOCATE:
      read_only_end(&mem->read_only, address, size);
      if (unwritten_is_read_only) mark_read_only(mem, address, size);
      break;
    case MEM_HOST_READ_MOSTLY: mark_read_only(mem, address, size); break;
    case MEM_HOST_READ_WRITE: read_only_end(&mem->read_only, address, size); break;
    case MEM_HOST_RESUME:
      if (mem->protocol->surrender) visit_lines(mem, take_if_shared);
      break;
    case MEM_HOST_YIELD:
      if (mem->read_only.root) visit_lines(mem, check_copy);
      break;
  }
}
