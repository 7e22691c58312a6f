/* Heddle's own GPU model as an accelerator. */
#include <string.h>

#include "base/alloc.h"
#include "csim/gpu.h"
#include "csim/ptx/liveness.h"
#include "sw/passes/aco/accelerator.h"

#define CAPACITY (UINT64_C(1) << 30)

typedef struct {
  Accelerator base;
  bool use_vectors;
  Counters *total;
  DeviceMemory *memory;
  Gpu *gpu;
  PtxModule *module;
  Program *program;
  Allocation buffer;
} Model;

static void unload(Model *model) {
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
    model->program = program_load(model->module, model->memory, model->use_vectors, error);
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

static bool run(Accelerator *self, const AcceleratorJob *job, Error *error) {
  Model *model = (Model *)self;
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
      .registers = (uint32_t)ptx_peak_registers(model->module, kernel->function),
      .timed = model->total != NULL};
  GpuOutcome outcome = gpu_run(model->gpu, &kernel_run, error);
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

Accelerator *accelerator_open_model(const GpuConfig *config, Counters *total, Error *error) {
  DeviceMemory *memory = device_create(CAPACITY, false, error);
  if (!memory) return NULL;
  Model *model = xmalloc(sizeof *model);
  *model = (Model){.base = {"Heddle", load, reserve, write_bytes, read_bytes, run, close_model},
                   .use_vectors = config->sim_vector,
                   .total = total,
                   .memory = memory,
                   .gpu = gpu_create(&(GpuParts){.config = config, .memory = memory})};
  return &model->base;
}
