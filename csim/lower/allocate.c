/* Registers are counted rather than named, since only their number shows in a run. */
#include "csim/lower/budget.h"
#include "csim/lower/code.h"
#include "csim/lower/lower.h"
#include "csim/lower/spill.h"
#include "csim/ptx/liveness.h"

/* A load or store reads its operands some time after it issues, so ptxas leaves them alone for
 * about so many instructions. Nor does it close the gaps that aligned pairs and quads leave. */
enum { ACCESS_SHADOW = 5, GAPS = 1 };

static void hold_operands(PtxLiveSet *live, int at) {
  const PtxInstruction *code = live->function->instructions;
  if (code[at].is_folded || !address_of(&code[at])) return;
  PtxUses uses;
  do {
    ptx_uses(&code[at--], &uses);
    ptx_live_add(live, uses.reads, uses.read_count);
  } while (at >= 0 && code[at].is_folded);
}

static int loose_pressure(const PtxBlock *block, PtxLiveSet *live) {
  const PtxInstruction *code = live->function->instructions;
  int peak = 0;
  for (int i = block->end - 1, held = i, shadow = 0; i >= block->first; i--) {
    for (; held >= block->first && shadow < ACCESS_SHADOW; held--) {
      hold_operands(live, held);
      shadow += !code[held].is_folded;
    }
    peak = MAX(peak, live->pressure);
    ptx_live_step_back(live, &code[i]);
    shadow -= !code[i].is_folded;
  }
  return peak;
}

/* What ptxas takes where packing the values more tightly would win no warps. */
static int loose_registers(const PtxFunction *function) {
  PtxFlow flow = ptx_flow_build(function);
  PtxLiveness liveness = ptx_liveness_build(function, &flow);
  PtxLiveSet live = ptx_live_create(function);
  int peak = 0;
  for (int b = 0; b < flow.block_count; b++) {
    ptx_live_start(&live, &liveness, b);
    int pressure = loose_pressure(&flow.blocks[b], &live);
    peak = MAX(peak, pressure);
  }
  ptx_live_free(&live);
  ptx_liveness_free(&liveness);
  ptx_flow_free(&flow);
  return registers_for(peak + GAPS);
}

void lower_allocate(const Lowering *lowering) {
  PtxFunction *function = lowering->function;
  if (!function->is_lowered) return;
  int limit = register_limit(lowering), bytes = spill(lowering, pressure_within(limit));
  if (bytes) {
    lower_schedule(lowering); /* to move the new loads away from their uses */
    lower_explain(lowering, function->line, "%s: spilled %d bytes to stay within %d registers",
                  function->name, bytes, limit);
  }
  if (!function->is_kernel) return;
  int tight = registers_for(ptx_peak_registers(lowering->module, function));
  int step = occupancy_step(lowering, tight, limit), launchable = launchable_registers(lowering);
  function->register_limit = (unsigned)limit;
  if (tight <= launchable) step = MIN(step, launchable);
  int loose = loose_registers(function);
  function->registers_taken = (unsigned)MIN(loose, step);
}

/* What is still over the limit is the operands of one instruction, or a call's arguments. */
int lower_registers(const PtxModule *module, const PtxFunction *kernel) {
  int peak = ptx_peak_registers(module, kernel);
  if (!kernel->register_limit) return peak;
  return MIN(MAX(registers_for(peak), (int)kernel->registers_taken), (int)kernel->register_limit);
}
