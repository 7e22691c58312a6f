#include "csim/mem/fence.h"

#include "csim/mem/l1_array.h"

static void drop_if_unsafe(Mem *mem, L1Line *line, const void *context) {
  (void)context;
  uint64_t address = l1_address(line);
  if (address < MEM_UNBACKED && !read_only_has(&mem->read_only, address))
    l1_invalidate(line, ALL_WORDS);
}

static void self_invalidate(Mem *mem, L1 *l1) { l1_visit(mem, l1, 0, drop_if_unsafe, NULL); }

void fence_note_write(L1 *l1, Packet *packet) {
  packet->write_number = ++l1->writes_sent;
  l1->writes_pending++;
}

void fence_note_acknowledged(Mem *mem, L1 *l1, uint64_t write_number) {
  l1->writes_pending--;
  bool acquires = false;
  size_t passed = 0; /* an older fence waits for a subset of a newer one's writes */
  for (size_t i = 0; i < arrlenu(l1->fences); i++) {
    Fence *fence = &l1->fences[i];
    if (write_number > fence->last_write || --fence->writes_left) continue;
    report_done(mem, l1, fence->token);
    acquires |= fence->acquires;
    passed++;
  }
  if (!passed) return;
  arrdeln(l1->fences, 0, passed);
  if (acquires) self_invalidate(mem, l1);
}

bool fence_start(Mem *mem, L1 *l1, uint32_t token, bool acquires) {
  if (!l1->writes_pending) {
    if (acquires) self_invalidate(mem, l1);
    return true;
  }
  Fence fence = {l1->writes_sent, l1->writes_pending, token, acquires};
  arrput(l1->fences, fence);
  return false;
}

static void inherit(Mem *mem, L1Line *line, const void *is_alone) {
  uint64_t address = l1_address(line);
  if (address >= MEM_UNBACKED && !*(const bool *)is_alone) return;
  if (address >= MEM_UNBACKED) line->owned = 0; /* local memory dies with its kernel */
  line->inherited = line->valid;
  if (!read_only_has(&mem->read_only, address)) l1_invalidate(line, ALL_WORDS);
}

void fence_launch(Mem *mem, L1 *l1, bool is_alone) { l1_visit(mem, l1, 0, inherit, &is_alone); }
