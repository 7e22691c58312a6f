/* The calls of gpu.h: the GPU's life, preparing a launch, and handing it to an engine. */
#include <fenv.h>
#include <inttypes.h>

#include "base/bits.h"
#include "csim/gpu/ideal.h"
#include "csim/gpu/notes.h"
#include "csim/gpu/seats.h"
#include "csim/gpu/timed.h"
#include "csim/gpu/untimed.h"
#include "csim/gpu/warming.h"
#include "csim/gpu/windows.h"

static uint64_t cycle_at(const Gpu *gpu, const Site *site) {
  return gpu->is_in_windows ? site->moment.cycle : gpu->moment.cycle;
}

/* In a window, the SM's own thread calls these two, and the rest hears of it afterwards. */
static void note_answer(Gpu *gpu, int sm) {
  Site *site = &gpu->sites[sm];
  site->wake = cycle_at(gpu, site);
  if (gpu->is_in_windows) return;
  sm_mask_set(&gpu->awake, (unsigned)sm, true);
  if (arrlenu(site->notes)) notes_pass_on(gpu, site);
}

static void memory_done(void *context, int sm, uint32_t token) {
  Gpu *gpu = context;
  unsigned flushed = sm_memory_done(gpu->sms[sm], token, cycle_at(gpu, &gpu->sites[sm]));
  if (flushed)
    gpu->chip.kernels[flushed].flushes--;
  else
    note_answer(gpu, sm);
}

static void memory_unblocked(void *context, int sm) {
  Gpu *gpu = context;
  sm_memory_unblocked(gpu->sms[sm], cycle_at(gpu, &gpu->sites[sm]));
  note_answer(gpu, sm);
}

Gpu *gpu_create(const GpuParts *parts) {
  Arena *arena = arena_create();
  Gpu *gpu = arena_take(arena, sizeof *gpu);
  Chip *chip = &gpu->chip;
  gpu->parts = *parts;
  gpu->moment = (GpuMoment){.kernel = ""};
  chip->config = *parts->config;
  ideal_resize(&chip->config);
  chip->arena = arena;
  chip->observer = parts->observer;
  unsigned sms = chip->config.gpu_sms;
  gpu->team = team_create(MIN(parts->threads, sms + 1));
  gpu->books = arena_take(arena, team_size(gpu->team) * sizeof *gpu->books);
  gpu->books_used = 1;
  gpu->sites = arena_take(arena, sms * sizeof *gpu->sites);
  MemClient client = {.context = gpu, .done = memory_done, .unblocked = memory_unblocked};
  chip->mem =
      mem_create(&chip->config, parts->memory, arena, gpu->books->counters, client, parts->dram);
  for (unsigned i = 0; i < sms; i++) {
    gpu->sites[i].moment = gpu->moment;
    gpu->sms[i] = sm_create(chip, i, gpu->books, &gpu->sites[i].notes);
  }
  return gpu;
}

Gpu *gpu_create_alike(Gpu *gpu) {
  Gpu *copy = gpu_create(
      &(GpuParts){&gpu->chip.config, gpu->parts.memory, .max_cycles = gpu->parts.max_cycles});
  mem_host(gpu->chip.mem, MEM_HOST_TAKE, 0, MEM_UNBACKED);
  mem_copy_l2(copy->chip.mem, gpu->chip.mem);
  copy->moment.cycle = gpu->moment.cycle;
  copy->code_bytes = gpu->code_bytes;
  for (size_t i = 0; i < hmlenu(gpu->code_addresses); i++)
    hmputs(copy->code_addresses, gpu->code_addresses[i]);
  return copy;
}

void gpu_destroy(Gpu *gpu) {
  if (!gpu) return;
  Chip *chip = &gpu->chip;
  while (gpu_abort(gpu)) continue;
  if (gpu->dispatch.port) gpu->dispatch.port->destroy(gpu->dispatch.port);
  team_destroy(gpu->team);
  for (unsigned i = 0; i < chip->config.gpu_sms; i++) {
    sm_destroy(gpu->sms[i]);
    arrfree(gpu->sites[i].notes);
    arrfree(gpu->sites[i].deliveries);
  }
  mem_destroy(chip->mem);
  arrfree(gpu->deliveries);
  arrfree(gpu->queue);
  arrfree(gpu->ended);
  arrfree(gpu->untimed);
  arrfree(gpu->code_uses);
  stage_destroy(gpu->stage);
  crew_destroy(gpu->crew);
  free(gpu->handed_profile);
  hmfree(gpu->code_addresses);
  arena_destroy(chip->arena);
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

static void note_change(Gpu *gpu) {
  FOR_EACH_BIT(seat, gpu->running) launch_note_change(gpu->chip.kernels[seat].launch);
  untimed_note_change(gpu);
}

void gpu_host(Gpu *gpu, MemHostAction action, uint64_t address, uint64_t size) {
  mem_host(gpu->chip.mem, action, address, size);
  if (action == MEM_HOST_WRITE) note_change(gpu);
}

static void gather(void *context, uint64_t address, uint64_t bytes) {
  gpu_host(context, MEM_HOST_TAKE, address, bytes);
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

static bool refuse_block(const Gpu *gpu, const KernelRun *run, const char *limit, Error *error) {
  const Launch *launch = run->launch;
  uint64_t shared = (uint64_t)launch->kernel->shared_bytes + launch->dynamic_shared_bytes;
  return fail(error,
              "a block of kernel %s does not fit an SM of %s: it has %" PRIu64
              " threads of %u registers and %" PRIu64
              " bytes of shared memory, and %s is too small",
              launch->kernel->name, gpu->chip.config.name, dim3_count(launch->block),
              run->registers, shared, limit);
}

static bool refuse_grid(const Launch *launch, Error *error) {
  return fail(error, "kernel %s has %" PRIu64 " blocks, and the dispatcher takes at most %d",
              launch->kernel->name, dim3_count(launch->grid), BLOCK_MAX_GRID);
}

static Occupancy occupancy_for(const Gpu *gpu, const KernelRun *run) {
  const Launch *launch = run->launch;
  return gpu_occupancy(gpu, launch->kernel, (uint32_t)dim3_count(launch->block), run->registers,
                       launch->dynamic_shared_bytes);
}

bool gpu_admits(const Gpu *gpu, KernelRun *run, Error *error) {
  run->registers = registers_in_effect(gpu, run->registers);
  Occupancy occupancy = occupancy_for(gpu, run);
  run->blocks_per_sm = occupancy.blocks;
  if (occupancy.blocks == 0) return refuse_block(gpu, run, occupancy.limit, error);
  bool is_too_large = run->timed && dim3_count(run->launch->grid) > BLOCK_MAX_GRID;
  return !is_too_large || refuse_grid(run->launch, error);
}

GpuOutcome gpu_submit(Gpu *gpu, KernelRun *run, Error *error) {
  const GpuConfig *config = &gpu->chip.config;
  Launch *launch = run->launch;
  const Kernel *kernel = launch->kernel;
  if (!gpu_admits(gpu, run, error)) return GPU_NO_ROOM;
  run->start = gpu->moment.cycle;
  run->was_held = false;
  run->counters = (Counters){0};
  launch->memory = gpu->parts.memory;
  launch->sm_count = config->gpu_sms;
  launch->warps_per_sm = config->sm_warps;
  launch->gather_context = gpu;
  launch->gather = gather;
  launch->arena = run->timed ? gpu->chip.arena : NULL;
  Job job = {
      .run = run,
      .kernel = {.launch = launch, .first_block = NEVER, .occupancy = occupancy_for(gpu, run)}};
  if (run->timed) {
    job.kernel.op_count = kernel->op_count;
    job.kernel.has_parts = windows_length(gpu) && !kernel->is_exclusive;
    job.profile = xcalloc(kernel->op_count, sizeof(PcProfile));
    job.kernel.code_address = code_address(gpu, kernel);
    job.kernel.barriers = count_barriers(kernel);
    warming_before_timed(gpu);
    timed_submit(gpu, job);
  } else {
    untimed_submit(gpu, job);
  }
  return GPU_DONE;
}

/* Untimed kernels go first, since they take no time, unless they wait for the timed ones. */
static GpuOutcome run_engines(Gpu *gpu, uint64_t until, Error *error) {
  if (!arrlenu(gpu->untimed)) return timed_advance(gpu, until, error);
  GpuOutcome outcome = untimed_advance(gpu, error);
  if (outcome != GPU_WAITING || !holds_timed_kernel(gpu)) return outcome;
  error_clear(error);
  untimed_note_change(gpu);
  return timed_advance(gpu, until, error);
}

static KernelRun *hand_back(Gpu *gpu, size_t place) {
  Job job = gpu->ended[place];
  arrdel(gpu->ended, place);
  free(gpu->handed_profile);
  job.run->profile = gpu->handed_profile = job.profile;
  return job.run;
}

GpuOutcome gpu_advance(Gpu *gpu, uint64_t until, KernelRun **ended, Error *error) {
  GpuOutcome outcome = GPU_DONE;
  if (!arrlenu(gpu->ended)) {
    fenv_t host_environment;
    fegetenv(&host_environment);
    fesetenv(FE_DFL_ENV);
    outcome = run_engines(gpu, until, error);
    fesetenv(&host_environment);
  }
  gpu->is_interrupted = false;
  FOR_EACH_BIT(seat, taken_seats(gpu)) launch_collect(gpu->chip.kernels[seat].launch);
  if (outcome == GPU_WAITING) note_change(gpu); /* what follows may end the wait */
  *ended = outcome == GPU_DONE ? hand_back(gpu, 0) : NULL;
  return outcome;
}

void gpu_interrupt(Gpu *gpu) { gpu->is_interrupted = true; }

KernelRun *gpu_abort(Gpu *gpu) {
  seats_abandon(gpu);
  untimed_abandon(gpu);
  for (size_t i = 0; i < arrlenu(gpu->ended); i++)
    if (gpu->ended[i].run->launch->fault.kind != FAULT_NONE) return hand_back(gpu, i);
  return arrlenu(gpu->ended) ? hand_back(gpu, 0) : NULL;
}

GpuOutcome gpu_run(Gpu *gpu, KernelRun *run, Error *error) {
  GpuOutcome outcome = gpu_submit(gpu, run, error);
  if (outcome != GPU_DONE) return outcome;
  for (KernelRun *ended = NULL; ended != run;) {
    outcome = gpu_advance(gpu, UINT64_MAX, &ended, error);
    if (outcome == GPU_DONE || outcome == GPU_PAUSED) continue;
    gpu_abort(gpu);
    return outcome == GPU_WAITING ? GPU_STUCK : outcome;
  }
  return GPU_DONE;
}

const GpuMoment *gpu_moment(const Gpu *gpu) { return &gpu->moment; }

const GpuMoment *gpu_sm_moment(const Gpu *gpu, unsigned sm) { return &gpu->sites[sm].moment; }

void gpu_view_sm(const Gpu *gpu, unsigned sm, const WarpOut *out, SmView *view) {
  WarpMask states[STATE_COUNT];
  sm_states(gpu->sms[sm], out, states);
  for (WarpState state = 0; state < STATE_COUNT; state++)
    FOR_EACH_BIT(w, states[state]) {
      view->state[w] = (uint8_t)state;
      view->pc[w] = sm_warp_pc(gpu->sms[sm], w);
    }
}
