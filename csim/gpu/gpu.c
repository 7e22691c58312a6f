/* The GPU's life, and what the two engines share: preparing a launch and finding its occupancy. */
#include <fenv.h>
#include <inttypes.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "csim/gpu/timed.h"

enum { FUNCTIONAL_STRIDE = 1 << 22 }; /* warp instructions between reports of progress */

static void memory_done(void *context, int sm, uint32_t token) {
  Gpu *gpu = context;
  sm_memory_done(gpu->sms[sm], token, gpu->moment.cycle);
}

static void memory_unblocked(void *context, int sm) {
  Gpu *gpu = context;
  sm_memory_unblocked(gpu->sms[sm], gpu->moment.cycle);
}

Gpu *gpu_create(const GpuParts *parts) {
  Gpu *gpu = xaligned(sizeof *gpu);
  Chip *chip = &gpu->chip;
  gpu->parts = *parts;
  gpu->moment = (GpuMoment){.kernel = ""};
  chip->config = *parts->config;
  chip->observer = parts->observer;
  for (OpClass op = 0; op < OP_CLASS_COUNT; op++) chip->costs[op] = op_cost(&chip->config, op);
  MemClient client = {.context = gpu, .done = memory_done, .unblocked = memory_unblocked};
  chip->mem = mem_create(&chip->config, parts->memory, &chip->counters, client, parts->dram);
  for (unsigned i = 0; i < chip->config.gpu_sms; i++) gpu->sms[i] = sm_create(chip, i);
  return gpu;
}

void gpu_destroy(Gpu *gpu) {
  if (!gpu) return;
  Chip *chip = &gpu->chip;
  if (gpu->dispatch.port) gpu->dispatch.port->destroy(gpu->dispatch.port);
  for (unsigned i = 0; i < chip->config.gpu_sms; i++) sm_destroy(gpu->sms[i]);
  mem_destroy(chip->mem);
  for (size_t i = 0; i < arrlenu(chip->ops); i++) free(chip->ops[i]);
  arrfree(chip->ops);
  arrfree(chip->free_ops);
  free(chip->profile);
  hmfree(gpu->code_addresses);
  free(gpu);
}

/* The highest barrier that the kernel names, plus one; all of them if a register names one. */
static unsigned count_barriers(const Kernel *kernel) {
  unsigned count = 1;
  for (unsigned pc = 0; pc < kernel->op_count; pc++) {
    if (kernel->timing[pc].op_class != OP_BARRIER) continue;
    const PtxInstruction *instruction = kernel->origins[pc].instruction;
    if (ptx_has(instruction, PTX_MOD_WARP)) continue;
    const PtxOperand *number = &instruction->operands[instruction->operands[0].is_written];
    bool is_known = number->kind == PTX_OPERAND_IMMEDIATE && number->value < BLOCK_BARRIERS;
    count = MAX(count, is_known ? (unsigned)number->value + 1 : BLOCK_BARRIERS);
  }
  return count;
}

static uint32_t registers_in_effect(const Gpu *gpu, uint32_t own) {
  return gpu->chip.config.kernel_registers ? gpu->chip.config.kernel_registers : own;
}

Occupancy gpu_occupancy(const Gpu *gpu, const Kernel *kernel, uint32_t threads, uint32_t registers,
                        uint64_t dynamic_shared_bytes) {
  BlockDemand demand = {threads, registers_in_effect(gpu, registers),
                        kernel->shared_bytes + dynamic_shared_bytes, count_barriers(kernel)};
  return occupancy_of(&gpu->chip.config, demand);
}

void gpu_skip_to(Gpu *gpu, uint64_t cycle) { gpu->moment.cycle = MAX(gpu->moment.cycle, cycle); }

void gpu_host(Gpu *gpu, MemHostAction action, uint64_t address, uint64_t size) {
  mem_host(gpu->chip.mem, action, address, size);
}

static void gather(void *context, uint64_t address, uint64_t bytes) {
  gpu_host(context, MEM_HOST_TAKE, address, bytes);
}

static GpuOutcome run_untimed(Gpu *gpu, Error *error) {
  Chip *chip = &gpu->chip;
  Launch *launch = chip->launch;
  const Observer *observer = chip->observer;
  gpu_host(gpu, MEM_HOST_TAKE, 0, MEM_UNBACKED);
  Functional *engine = functional_create(launch, chip->occupancy.blocks * chip->config.gpu_sms);
  FunctionalStatus status;
  while ((status = functional_run(engine, FUNCTIONAL_STRIDE)) == FUNCTIONAL_PAUSED)
    if (observer && observer->progress)
      observer->progress(observer->context, 0, launch->warp_instructions);
  functional_destroy(engine);
  chip->counters = (Counters){.warp_instructions = launch->warp_instructions,
                              .thread_instructions = launch->thread_instructions,
                              .blocks = dim3_count(launch->grid)};
  if (status == FUNCTIONAL_DONE) return GPU_DONE;
  if (launch->fault.kind != FAULT_ENDLESS_WAIT) return GPU_FAULT;
  fail_with(error, STATUS_STUCK, "%s", launch->fault.text);
  return GPU_STUCK;
}

static uint64_t code_address(Gpu *gpu, const Kernel *kernel) {
  if (hmgeti(gpu->code_addresses, kernel) < 0) {
    hmput(gpu->code_addresses, kernel, CODE_REGION + gpu->code_bytes);
    uint64_t bytes = (uint64_t)kernel->op_count * gpu->chip.config.fetch_instruction_bytes;
    gpu->code_bytes += (bytes / MEM_LINE_BYTES + 1) * MEM_LINE_BYTES;
  }
  return hmget(gpu->code_addresses, kernel);
}

void gpu_forget_kernels(Gpu *gpu) { hmfree(gpu->code_addresses); }

static GpuOutcome run_timed(Gpu *gpu, Error *error) {
  Chip *chip = &gpu->chip;
  const Kernel *kernel = chip->launch->kernel;
  chip->timing = kernel->timing;
  chip->barriers = count_barriers(kernel);
  chip->code_address = code_address(gpu, kernel);
  chip->counters = (Counters){0};
  free(chip->profile);
  chip->profile = xcalloc(kernel->op_count, sizeof *chip->profile);
  return timed_run(gpu, error);
}

static GpuOutcome refuse_block(const Gpu *gpu, const KernelRun *run, Error *error) {
  const Launch *launch = run->launch;
  uint64_t shared = (uint64_t)launch->kernel->shared_bytes + launch->dynamic_shared_bytes;
  fail(error,
       "a block of kernel %s does not fit an SM of %s: it has %" PRIu64
       " threads of %u registers and %" PRIu64 " bytes of shared memory, and %s is too small",
       launch->kernel->name, gpu->chip.config.name, dim3_count(launch->block), run->registers,
       shared, gpu->chip.occupancy.limit);
  return GPU_NO_ROOM;
}

static GpuOutcome refuse_grid(const Launch *launch, Error *error) {
  fail(error, "kernel %s has %" PRIu64 " blocks, and the dispatcher takes at most %d",
       launch->kernel->name, dim3_count(launch->grid), BLOCK_MAX_GRID);
  return GPU_NO_ROOM;
}

GpuOutcome gpu_run(Gpu *gpu, KernelRun *run, Error *error) {
  Chip *chip = &gpu->chip;
  Launch *launch = chip->launch = run->launch;
  run->registers = registers_in_effect(gpu, run->registers);
  chip->occupancy = gpu_occupancy(gpu, launch->kernel, (uint32_t)dim3_count(launch->block),
                                  run->registers, launch->dynamic_shared_bytes);
  run->blocks_per_sm = chip->occupancy.blocks;
  if (run->blocks_per_sm == 0) return refuse_block(gpu, run, error);
  if (run->timed && dim3_count(launch->grid) > BLOCK_MAX_GRID) return refuse_grid(launch, error);

  gpu->moment.launch = launch->number;
  gpu->moment.kernel = launch->kernel->name;
  launch->memory = gpu->parts.memory;
  launch->sm_count = chip->config.gpu_sms;
  launch->warps_per_sm = chip->config.sm_warps;
  launch->gather_context = gpu;
  launch->gather = gather;

  fenv_t host_environment;
  fegetenv(&host_environment);
  fesetenv(FE_DFL_ENV);
  GpuOutcome outcome = run->timed ? run_timed(gpu, error) : run_untimed(gpu, error);
  fesetenv(&host_environment);

  run->counters = chip->counters;
  run->profile = run->timed ? chip->profile : NULL;
  return outcome;
}

const GpuMoment *gpu_moment(const Gpu *gpu) { return &gpu->moment; }

void gpu_view_sm(const Gpu *gpu, unsigned sm, const WarpOut *out, SmView *view) {
  WarpMask states[STATE_COUNT];
  sm_states(gpu->sms[sm], out, states);
  for (WarpState state = 0; state < STATE_COUNT; state++)
    FOR_EACH_BIT(w, states[state]) {
      view->state[w] = (uint8_t)state;
      view->pc[w] = sm_warp_pc(gpu->sms[sm], w);
    }
}
