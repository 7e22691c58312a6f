/* Registers are counted rather than named, since only their number shows in a run. */
#include "base/alloc.h"
#include "csim/lower/budget.h"
#include "csim/lower/lower.h"
#include "csim/lower/spill.h"
#include "csim/ptx/liveness.h"

void lower_allocate(const Lowering *lowering) {
  PtxFunction *function = lowering->function;
  if (!function->is_lowered) return;
  int limit = register_limit(lowering);
  function->register_limit = (unsigned)limit;
  int bytes = spill(lowering, pressure_within(limit));
  if (!bytes) return;
  lower_schedule(lowering); /* to move the new loads away from their uses */
  lower_explain(lowering, function->line, "%s: spilled %d bytes to stay within %d registers",
                function->name, bytes, limit);
}

/* What is still over the limit is the operands of one instruction, or a call's arguments. */
int lower_registers(const PtxModule *module, const PtxFunction *kernel) {
  int peak = ptx_peak_registers(module, kernel);
  return kernel->register_limit ? MIN(registers_for(peak), (int)kernel->register_limit) : peak;
}
