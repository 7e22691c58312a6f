/* What sampling needs, to bring the caches up to date with launches that were not timed. */
#include "csim/mem/l2.h"
#include "csim/mem/mem.h"

void mem_warm(Mem *mem, uint64_t line, unsigned sectors, bool writes) {
  l2_warm(mem, line, sectors, writes);
}

bool mem_l2_holds(const Mem *mem, uint64_t line) { return l2_find(&mem->l2, line); }

bool mem_l1s_outlive_kernels(const Mem *mem) {
  return mem->protocol->surrender || mem->read_only.root;
}
