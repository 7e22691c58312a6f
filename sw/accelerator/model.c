/* Heddle's own GPU model as an accelerator. */
#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "csim/gpu.h"
#include "csim/lower/lower.h"
#include "csim/ptx/liveness.h"
#include "sw/accelerator/accelerator.h"

#define CAPACITY (UINT64_C(1) << 32)

typedef struct {
  Accelerator base;
  GpuConfig config;
  bool is_card;
  PtxFunction **lowered; /* stb_ds array */
  Counters *total;
  DeviceMemory *memory;
  Gpu *gpu;
  PtxModule *module;
  Program *program;
  Allocation buffer;
} Model;

static void unload(Model *model) {
  arrfree(model->lowered);
  program_free(model->program);
  if (model->module) ptx_free(model->module);
  model->program = NULL;
  model->module = NULL;
}

static bool load(Accelerator *self, const char *ptx, Error *error) {
  Model *model = (Model *)self;
  unload(model);
  model->module = ptx_parse("kernel.ptx", ptx, strlen(ptx), error);
  if (model->module)
    model->program = program_load(model->module, model->memory, model->config.sim_vector, error);
  return model->program != NULL;
}

static bool reserve(Accelerator *self, size_t bytes, uint64_t *address, Error *error) {
  Model *model = (Model *)self;
  if (bytes > model->buffer.bytes) {
    if (model->buffer.base) {
      gpu_host(model->gpu, MEM_HOST_TAKE, model->buffer.base, model->buffer.bytes);
      device_free(model->memory, model->buffer.base);
    }
    model->buffer.base = device_allocate(model->memory, bytes);
    model->buffer.bytes = model->buffer.base ? bytes : 0;
  }
  *address = model->buffer.base;
  return *address || fail(error, "%zu bytes do not fit in the model's memory", bytes);
}

static uint8_t *host_bytes(const Model *model, MemHostAction action, uint64_t address, size_t bytes,
                           Error *error) {
  if (!allocation_holds(model->buffer, address, bytes)) {
    fail(error, "a copy of %zu bytes at 0x%lx is outside the buffer", bytes, address);
    return NULL;
  }
  gpu_host(model->gpu, action, address, bytes);
  return device_bytes(model->memory, address);
}

static bool write_bytes(Accelerator *self, uint64_t address, const void *from, size_t bytes,
                        Error *error) {
  uint8_t *to = host_bytes((Model *)self, MEM_HOST_WRITE, address, bytes, error);
  return to && memcpy(to, from, bytes);
}

static bool read_bytes(Accelerator *self, void *to, uint64_t address, size_t bytes, Error *error) {
  const uint8_t *from = host_bytes((Model *)self, MEM_HOST_READ, address, bytes, error);
  return from && memcpy(to, from, bytes);
}

/* Once, before the kernel is first decoded. */
static void lower_kernel(Model *model, const char *name) {
  for (size_t i = 0; i < arrlenu(model->lowered); i++)
    if (strcmp(model->lowered[i]->name, name) == 0) return;
  for (size_t i = 0; i < arrlenu(model->module->functions); i++) {
    Lowering lowering = {
        .module = model->module, .function = model->module->functions[i], .config = &model->config};
    if (!lowering.function->is_defined || strcmp(lowering.function->name, name) != 0) continue;
    lower_select(&lowering);
    lower_schedule(&lowering);
    lower_allocate(&lowering);
    arrput(model->lowered, lowering.function);
  }
}

static bool run(Accelerator *self, const AcceleratorJob *job, Error *error) {
  Model *model = (Model *)self;
  if (model->is_card) lower_kernel(model, job->kernel);
  const Kernel *kernel = program_kernel(model->program, job->kernel, error);
  if (!kernel) return false;
  if (job->parameter_bytes != kernel->parameter_bytes)
    return fail(error, "%s takes %u bytes of parameters, not %zu", job->kernel,
                kernel->parameter_bytes, job->parameter_bytes);
  Launch launch = {.kernel = kernel,
                   .grid = {job->blocks, 1, 1},
                   .block = {job->threads, 1, 1},
                   .dynamic_shared_bytes = job->shared_bytes,
                   .parameters = job->parameters};
  KernelRun kernel_run = {
      .launch = &launch,
      .registers = (uint32_t)(model->is_card ? lower_registers : ptx_peak_registers)(
          model->module, kernel->function),
      .timed = model->is_card || model->total};
  GpuOutcome outcome = gpu_run(model->gpu, &kernel_run, error);
  self->seconds = (double)kernel_run.counters.cycles / (model->config.gpu_clock_mhz * 1e6);
  if (model->total) counters_add(model->total, &kernel_run.counters);
  if (outcome == GPU_FAULT) return fail(error, "%s", launch.fault.text);
  return outcome == GPU_DONE;
}

static void close_model(Accelerator *self) {
  Model *model = (Model *)self;
  unload(model);
  gpu_destroy(model->gpu);
  device_destroy(model->memory);
  free(model);
}

static DeviceAttributes attributes_of(const GpuConfig *config) {
  enum { SECTOR_WIRES = 128 }; /* that move a sector in one clock */
  return (DeviceAttributes){
      .sms = config->gpu_sms,
      .clock_mhz = config->gpu_clock_mhz,
      .memory_mb = config->gpu_memory_mb,
      .l2_kb = config->l2_size_kb,
      .dram_mhz = config->dram_clock_mhz,
      .dram_bus_bits = config->dram_channels * SECTOR_WIRES / config->dram_read_cycles,
      .warps = config->sm_warps,
      .blocks = config->sm_blocks,
      .registers = config->sm_registers,
      .shared_bytes = config->sm_shared_bytes};
}

Accelerator *accelerator_open_model(const GpuConfig *config, Counters *total, Error *error) {
  DeviceMemory *memory = device_create(CAPACITY, false, error);
  if (!memory) return NULL;
  Model *model = xmalloc(sizeof *model);
  *model = (Model){.base = {"Heddle", load, reserve, write_bytes, read_bytes, run, close_model,
                            .attributes = attributes_of(config)},
                   .config = *config,
                   .total = total,
                   .memory = memory,
                   .gpu = gpu_create(&(GpuParts){.config = config, .memory = memory})};
  return &model->base;
}

Accelerator *accelerator_open_card_model(const GpuConfig *config, Error *error) {
  Accelerator *card = accelerator_open_model(config, NULL, error);
  if (!card) return NULL;
  ((Model *)card)->is_card = true;
  snprintf(card->name, sizeof card->name, "Heddle %s", config->name);
  return card;
}
