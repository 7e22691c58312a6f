#include "sw/session/optimizer.h"

#include <string.h>

#include "base/alloc.h"
#include "csim/lower/budget.h"
#include "csim/lower/lower.h"
#include "csim/ptx/edit.h"
#include "sw/run/lowered.h"
#include "sw/session/membership.h"

typedef struct {
  PtxModule *module;    /* it borrows all but the arena and `copies` from the original */
  PtxFunction **copies; /* stb_ds array: the kernel, and what it can call */
  Kernel *kernel;
  uint32_t registers;
} Build;

typedef struct Optimized {
  const Kernel *key;
  uint64_t launches, most_threads; /* the latter of those that were tried */
  Profile profile;
  Build plain; /* with PASS_AUTO alone */
  Build build; /* with the passes that were asked for, if they are others */
} Optimized;

#define COPY_ARRAY(array)                                                \
  do {                                                                   \
    typeof(array) from = (array);                                        \
    (array) = NULL;                                                      \
    for (size_t n = 0; n < arrlenu(from); n++) arrput((array), from[n]); \
  } while (0)

static PtxFunction *copy_function(PtxModule *module, const PtxFunction *original) {
  PtxFunction *copy = ptx_allocate(module, sizeof *copy);
  *copy = *original;
  COPY_ARRAY(copy->parameters);
  COPY_ARRAY(copy->results);
  COPY_ARRAY(copy->variables);
  COPY_ARRAY(copy->registers);
  COPY_ARRAY(copy->labels);
  copy->instructions = NULL;
  for (size_t i = 0; i < arrlenu(original->instructions); i++)
    arrput(copy->instructions, ptx_copy_instruction(module, &original->instructions[i]));
  return copy;
}

static void point_at_copies(const PtxModule *module, PtxFunction *function) {
  for (size_t i = 0; i < arrlenu(function->instructions); i++)
    for (int n = 0; n < function->instructions[i].operand_count; n++) {
      PtxOperand *operand = &function->instructions[i].operands[n];
      if (operand->kind == PTX_OPERAND_FUNCTION)
        operand->function = module->functions[operand->function->index];
    }
}

static Build copy_code(const Kernel *kernel) {
  PtxModule *module = xmalloc(sizeof *module);
  *module = *kernel->module;
  module->arena = NULL;
  COPY_ARRAY(module->functions);
  COPY_ARRAY(module->variables);
  Build build = {.module = module};
  for (unsigned pc = 0; pc < kernel->op_count; pc++) {
    const PtxFunction *function = kernel->origins[pc].function;
    if (module->functions[function->index] != function) continue;
    module->functions[function->index] = copy_function(module, function);
    arrput(build.copies, module->functions[function->index]);
  }
  for (size_t i = 0; i < arrlenu(build.copies); i++) point_at_copies(module, build.copies[i]);
  return build;
}

static void build_free(Build *build) {
  if (!build->module) return;
  kernel_free(build->kernel);
  arrfree(build->module->functions);
  arrfree(build->module->variables);
  *build->module = (PtxModule){.functions = build->copies, .arena = build->module->arena};
  ptx_free(build->module);
}

/* The GPU knows code by its Kernel's address. Keeping that leaves the instruction caches as warm as
 * they would be had the code been compiled before the run. */
static void replace_build(Build *old, Build fresh) {
  if (old->kernel) {
    Kernel *home = old->kernel, retired = *home;
    *home = *fresh.kernel;
    *fresh.kernel = retired;
    old->kernel = fresh.kernel;
    fresh.kernel = home;
  }
  build_free(old);
  *old = fresh;
}

static Optimized *entry_of(Optimizer *optimizer, const Kernel *kernel) {
  if (hmgeti(optimizer->kernels, kernel) < 0)
    hmputs(optimizer->kernels, ((Optimized){.key = kernel}));
  return hmgetp(optimizer->kernels, kernel);
}

static PtxFunction *kernel_of(const Build *build) { return build->copies[0]; }

static bool link_build(Build *build, const Program *program, Error *error) {
  build->kernel = program_link(program, build->module, kernel_of(build), error);
  build->registers = (uint32_t)lower_registers(build->module, kernel_of(build));
  return build->kernel;
}

/* ptxas counts for sm_75, and so ignores launch bounds that only a larger SM can meet. */
static uint32_t within_bounds(const Optimizer *optimizer, const Build *build, int registers) {
  int limit = register_limit(
      &(Lowering){build->module, kernel_of(build), .config = optimizer->options.config});
  return (uint32_t)MAX(MIN(registers, limit), 1);
}

const Kernel *optimizer_lower(Optimizer *optimizer, const Program *program, const Kernel *kernel,
                              uint32_t *registers, Error *error) {
  Build *plain = &entry_of(optimizer, kernel)->plain;
  if (!plain->kernel) {
    *plain = copy_code(kernel);
    if (!lowered_get(plain->module, plain->copies, optimizer->options.config, membership_journal(),
                     error) ||
        !link_build(plain, program, error)) {
      build_free(plain);
      *plain = (Build){0};
      return NULL;
    }
  }
  *registers = *registers ? within_bounds(optimizer, plain, (int)*registers) : plain->registers;
  return plain->kernel;
}

bool optimizer_wants_trial(Optimizer *optimizer, const Launch *launch) {
  const Passes *passes = &optimizer->options.passes;
  if (passes->count == 1 && passes->passes[0] == PASS_AUTO) return false;
  Optimized *entry = entry_of(optimizer, launch->kernel);
  uint64_t number = ++entry->launches;
  uint64_t threads = dim3_count(launch->grid) * dim3_count(launch->block);
  if ((number & (number - 1)) != 0 && threads / 2 < entry->most_threads) return false;
  entry->most_threads = MAX(entry->most_threads, threads);
  return true;
}

static void add_counts(Profile *profile, const Launch *launch) {
  size_t bytes = launch->kernel->op_count * sizeof(BranchCount);
  BranchCount *counts = memcpy(xmalloc(bytes), launch->kernel->branches, bytes);
  profile_add_launch(profile, launch);
  memcpy(launch->kernel->branches, counts, bytes);
  free(counts);
}

bool optimizer_compile(Optimizer *optimizer, const Program *program, const Launch *launch,
                       Error *error) {
  Optimized *entry = entry_of(optimizer, launch->kernel);
  add_counts(&entry->profile, launch);
  CompilerOptions options = optimizer->options;
  options.profile = &entry->profile;
  Build build = copy_code(launch->kernel);
  if (!compiler_run_on(build.module, build.copies, &options, error) ||
      !link_build(&build, program, error))
    return build_free(&build), false;
  replace_build(&entry->build, build);
  return true;
}

static uint32_t blocks_per_sm(const Gpu *gpu, const Launch *launch, const Kernel *kernel,
                              uint32_t registers) {
  uint32_t threads = (uint32_t)dim3_count(launch->block);
  return gpu_occupancy(gpu, kernel, threads, registers, launch->dynamic_shared_bytes).blocks;
}

/* The passes keep the occupancy of the largest launch. One with other blocks may lose some, and the
 * program may depend on it. */
void optimizer_substitute(Optimizer *optimizer, const Gpu *gpu, KernelRun *run) {
  Launch *launch = run->launch;
  const Optimized *entry = entry_of(optimizer, launch->kernel);
  launch->kernel = entry->plain.kernel;
  if (!entry->build.kernel) return;
  const Build *build = &entry->build;
  int change = (int)build->registers - (int)entry->plain.registers;
  uint32_t registers = within_bounds(optimizer, build, (int)run->registers + change);
  if (blocks_per_sm(gpu, launch, build->kernel, registers) <
      blocks_per_sm(gpu, launch, launch->kernel, run->registers))
    return;
  launch->kernel = build->kernel;
  run->registers = registers;
}

void optimizer_reset(Optimizer *optimizer) {
  for (size_t i = 0; i < hmlenu(optimizer->kernels); i++) {
    Optimized *entry = &optimizer->kernels[i];
    build_free(&entry->plain);
    build_free(&entry->build);
    profile_free(&entry->profile);
  }
  hmfree(optimizer->kernels);
}
