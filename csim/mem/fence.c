#include "csim/mem/fence.h"

#include "csim/mem/l1_array.h"

static void self_invalidate(Mem *mem, L1 *l1) {
  for (size_t i = 0; i < mem->l1_lines; i++) {
    uint64_t address = l1->tags[i].address;
    if (address && address < MEM_UNBACKED && !read_only_has(&mem->read_only, address))
      l1_invalidate(&l1->lines[i], ALL_WORDS);
  }
}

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

void fence_launch(Mem *mem, L1 *l1, bool is_alone) {
  for (size_t i = 0; i < mem->l1_lines; i++) {
    uint64_t address = l1->tags[i].address;
    if (!address || (address >= MEM_UNBACKED && !is_alone)) continue;
    L1Line *line = &l1->lines[i];
    if (address >= MEM_UNBACKED) line->owned = 0; /* local memory dies with its kernel */
    line->inherited = line->valid;
    if (!read_only_has(&mem->read_only, address)) l1_invalidate(line, ALL_WORDS);
  }
}
