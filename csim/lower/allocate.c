#include "csim/lower/lower.h"
#include "csim/ptx/liveness.h"

void lower_allocate(const Lowering *lowering) { (void)lowering; }

int lower_registers(const PtxModule *module, const PtxFunction *kernel) {
  return ptx_peak_registers(module, kernel);
}
