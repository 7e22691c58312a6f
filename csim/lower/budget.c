#include "csim/lower/budget.h"

#include "base/alloc.h"
#include "csim/exec/row.h"
#include "csim/occupancy.h"

/* ptxas raises a lower bound than LEAST_LIMIT to that, too. */
enum { RESERVED = 3, LEAST_LIMIT = 16, MOST_THREADS = 1024 };

int registers_for(int pressure) { return pressure + RESERVED; }

int pressure_within(int registers) { return registers - RESERVED; }

/* The threads in a block at most, or 0 if the kernel does not say. */
static uint32_t bounded_threads(const PtxFunction *kernel) {
  const unsigned *extents =
      kernel->required_threads[0] ? kernel->required_threads : kernel->max_threads;
  uint64_t threads = 1;
  for (int i = 0; i < 3; i++) threads = MIN(threads * extents[i], MOST_THREADS);
  return (uint32_t)threads;
}

static uint32_t blocks_with(const GpuConfig *config, uint32_t threads, int registers) {
  return occupancy_of(config, (BlockDemand){threads, .registers = (uint32_t)registers}).blocks;
}

/* A demand for more blocks than any count gives is ignored, as it is by ptxas. */
static int limit_for(const GpuConfig *config, uint32_t threads, uint32_t blocks) {
  if (!blocks || blocks_with(config, threads, LEAST_LIMIT) < blocks) blocks = 1;
  int limit = (int)config->sm_thread_registers;
  while (limit > LEAST_LIMIT && blocks_with(config, threads, limit) < blocks) limit--;
  return limit;
}

static int kernel_limit(const GpuConfig *config, const PtxFunction *kernel) {
  uint32_t threads = bounded_threads(kernel);
  uint32_t limit = threads ? (uint32_t)limit_for(config, threads, kernel->min_blocks)
                           : config->sm_thread_registers;
  if (kernel->max_registers) limit = MIN(limit, kernel->max_registers);
  return MAX((int)limit, LEAST_LIMIT);
}

/* A call through a pointer may reach anything. Uses up `is_seen`, which is by function. */
static bool can_call(const PtxFunction *kernel, const PtxFunction *callee, bool *is_seen) {
  const PtxFunction **callers = NULL;
  bool is_found = false;
  for (arrput(callers, kernel); !is_found && arrlen(callers);) {
    const PtxInstruction *code = arrpop(callers)->instructions;
    for (int i = 0; !is_found && i < arrlen(code); i++) {
      if (code[i].opcode != PTX_OP_CALL) continue;
      const PtxOperand *target = &code[i].operands[1];
      is_found = target->kind != PTX_OPERAND_FUNCTION || target->function->index == callee->index;
      if (is_found || is_seen[target->function->index]) continue;
      is_seen[target->function->index] = true;
      arrput(callers, target->function);
    }
  }
  arrfree(callers);
  return is_found;
}

int register_limit(const Lowering *lowering) {
  if (lowering->function->is_kernel) return kernel_limit(lowering->config, lowering->function);
  PtxFunction **functions = lowering->module->functions;
  int limit = (int)lowering->config->sm_thread_registers;
  for (int i = 0; i < arrlen(functions); i++) {
    int own = functions[i]->is_kernel ? kernel_limit(lowering->config, functions[i]) : limit;
    if (own >= limit) continue;
    bool *is_seen = xcalloc(arrlenu(functions), sizeof *is_seen);
    if (can_call(functions[i], lowering->function, is_seen)) limit = own;
    free(is_seen);
  }
  return limit;
}

int launchable_registers(const Lowering *lowering) {
  uint32_t threads = bounded_threads(lowering->function);
  return limit_for(lowering->config, threads ? threads : MOST_THREADS, 1);
}

/* Each issue slot has its own part of the register file. */
int resident_warps(const Lowering *lowering, int registers) {
  const GpuConfig *config = lowering->config;
  BlockDemand demand = {WARP_LANES, .registers = (uint32_t)registers};
  uint32_t each = config->sm_registers / config->sm_slots / occupancy_of(config, demand).registers;
  uint32_t warps = MIN(config->sm_warps, each * config->sm_slots);
  demand.threads = bounded_threads(lowering->function);
  if (!demand.threads) return (int)warps;
  PtxVariable **variables = lowering->function->variables;
  for (int i = 0; i < arrlen(variables); i++)
    if (variables[i]->space == PTX_SPACE_SHARED) demand.shared_bytes += variables[i]->bytes;
  Occupancy occupancy = occupancy_of(config, demand);
  return (int)MIN(warps, occupancy.blocks * occupancy.warps);
}

int occupancy_step(const Lowering *lowering, int registers, int limit) {
  int warps = resident_warps(lowering, registers);
  while (registers < limit && resident_warps(lowering, registers + 1) == warps) registers++;
  return MIN(registers, limit);
}
