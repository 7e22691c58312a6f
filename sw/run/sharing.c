#include "sw/run/sharing.h"

#include "base/alloc.h"

void sharing_add(Sharing *sharing, const KernelRecord *kernel) {
  if (!kernel_has_cycles(kernel)) return;
  sharing->alone_cycles += kernel->alone_cycles;
  sharing->lacks_one |= !kernel->alone_cycles;
  if (kernel->alone_cycles)
    sharing->worst_slowdown =
        MAX(sharing->worst_slowdown, (double)kernel->cycles / (double)kernel->alone_cycles);

  const Passage *passage = &kernel->passage;
  sharing->has_urgent |= sharing->has_any && passage->priority != sharing->urgent_priority;
  if (!sharing->has_any || passage->priority < sharing->urgent_priority) {
    sharing->urgent_priority = passage->priority;
    sharing->urgent_wait = 0;
  }
  sharing->has_any = true;
  if (passage->priority == sharing->urgent_priority)
    sharing->urgent_wait = MAX(sharing->urgent_wait, passage->start - passage->ready);
}

double sharing_throughput(const Sharing *sharing, uint64_t cycles) {
  return sharing->lacks_one || !cycles ? 0 : (double)sharing->alone_cycles / (double)cycles;
}
