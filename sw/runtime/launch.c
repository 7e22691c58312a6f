/* Launches, and what a program can ask about a kernel. */
#include <inttypes.h>
#include <string.h>

#include "sw/runtime/device.h"
#include "sw/runtime/memory.h"
#include "sw/runtime/module.h"

enum { MAX_NESTED_LAUNCHES = 16, MAX_PARAMETER_BYTES = 32768 };

typedef struct {
  dim3 grid, block;
  size_t shared_bytes;
  cudaStream_t stream;
} Configuration;

/* <<<...>>> pushes its configuration before the arguments are evaluated, and they may launch. */
static _Thread_local Configuration pending[MAX_NESTED_LAUNCHES];
static _Thread_local unsigned pending_count;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
  if (pending_count == MAX_NESTED_LAUNCHES) runtime_unsupported("launches nested over 16 deep");
  pending[pending_count++] = (Configuration){grid, block, shared_bytes, stream};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                       cudaStream_t *stream) {
  bool is_missing = !pending_count;
  Configuration top = is_missing ? (Configuration){0} : pending[--pending_count];
  *grid = top.grid;
  *block = top.block;
  *shared_bytes = top.shared_bytes;
  *stream = top.stream;
  return is_missing ? QUERY_CALL(cudaErrorMissingConfiguration) : cudaSuccess;
}

static bool is_within(Dim3 size, const int limit[3]) {
  return size.x - 1 < (unsigned)limit[0] && size.y - 1 < (unsigned)limit[1] &&
         size.z - 1 < (unsigned)limit[2];
}

static uint64_t thread_limit(const Function *function) {
  const PtxFunction *code = function->kernel->function;
  const unsigned *bound = code->max_threads[0] ? code->max_threads : code->required_threads;
  return bound[0] ? (uint64_t)bound[0] * MAX(bound[1], 1) * MAX(bound[2], 1) : LAUNCH_MAX_THREADS;
}

static size_t dynamic_shared_limit(const Function *function) {
  if (function->max_dynamic_shared >= 0) return (size_t)function->max_dynamic_shared;
  size_t limit = device_properties()->sharedMemPerBlock;
  return limit - MIN(limit, function->kernel->shared_bytes);
}

static cudaError_t check_shape(const Function *function, const Launch *launch, size_t shared_bytes,
                               Error *why) {
  const cudaDeviceProp *device = device_properties();
  Dim3 grid = launch->grid, block = launch->block;
  if (!is_within(grid, device->maxGridSize) || !is_within(block, device->maxThreadsDim) ||
      dim3_count(block) > LAUNCH_MAX_THREADS) {
    fail(why, "a grid of %ux%ux%u blocks of %ux%ux%u threads is empty or too large", grid.x, grid.y,
         grid.z, block.x, block.y, block.z);
    return cudaErrorInvalidConfiguration;
  }
  if (dim3_count(block) > thread_limit(function))
    fail(why, "its launch bounds allow %" PRIu64 " threads in a block, not %" PRIu64,
         thread_limit(function), dim3_count(block));
  else if (shared_bytes > dynamic_shared_limit(function))
    fail(why, "it may have %zu bytes of dynamic shared memory, not %zu",
         dynamic_shared_limit(function), shared_bytes);
  return valid_if(!why->message);
}

/* Many programs never ask whether a launch worked, so say why it did not, once for each kernel. */
static cudaError_t refuse(Function *function, cudaError_t status, Error *why) {
  fail(why, "a launch of %s is refused with %s: %s", function->info.name, cudaGetErrorName(status),
       why->message);
  if (!function->was_refused) fprintf(stderr, "heddle: %s\n", why->message);
  function->was_refused = true;
  return status;
}

static const uint8_t *pack_parameters(const Kernel *kernel, void **arguments) {
  static _Alignas(16) uint8_t packed[MAX_PARAMETER_BYTES];
  if (kernel->parameter_bytes > sizeof packed)
    runtime_unsupported("over 32 KB of kernel arguments");
  memset(packed, 0, kernel->parameter_bytes);
  for (unsigned i = 0; i < kernel->parameter_count; i++) {
    KernelParameter parameter = kernel->parameters[i];
    memcpy(packed + parameter.offset, arguments[i], parameter.bytes);
  }
  return packed;
}

static cudaError_t fault_status(FaultKind kind) {
  switch (kind) {
    case FAULT_ILLEGAL_ADDRESS: return cudaErrorIllegalAddress;
    case FAULT_MISALIGNED: return cudaErrorMisalignedAddress;
    case FAULT_ASSERT: return cudaErrorAssert;
    case FAULT_STACK_OVERFLOW: return cudaErrorHardwareStackError;
    case FAULT_ILLEGAL_INSTRUCTION: return cudaErrorIllegalInstruction;
    default: return cudaErrorLaunchFailure;
  }
}

/* As on a GPU, a fault is not the launch's own error: it is every later call's. */
static cudaError_t run(Function *function, Launch *launch, Error *error) {
  memory_before_launch();
  GpuOutcome outcome = session_launch(runtime.session, launch, &function->info, error);
  memory_after_launch();
  function->has_run = true;
  switch (outcome) {
    case GPU_DONE: return cudaSuccess;
    case GPU_NO_ROOM: return refuse(function, cudaErrorLaunchOutOfResources, error);
    case GPU_FAULT:
      fflush(stdout);
      error_report(error);
      runtime.sticky = fault_status(launch->fault.kind);
      return cudaSuccess;
    default: runtime_stop(error);
  }
}

static cudaError_t launch_kernel(const void *host, Configuration shape, void **arguments,
                                 bool is_from_nvcc, Error *why) {
  Function *function = module_function(host);
  if (!function) return cudaErrorInvalidDeviceFunction;
  if (!arguments && function->kernel->parameter_count) return cudaErrorInvalidValue;
  function->info.is_from_nvcc |= is_from_nvcc;
  Launch launch = {.kernel = function->kernel,
                   .grid = {shape.grid.x, shape.grid.y, shape.grid.z},
                   .block = {shape.block.x, shape.block.y, shape.block.z},
                   .dynamic_shared_bytes = (unsigned)shape.shared_bytes,
                   .parameters = pack_parameters(function->kernel, arguments)};
  cudaError_t status = check_shape(function, &launch, shape.shared_bytes, why);
  return status ? refuse(function, status, why) : run(function, &launch, why);
}

/* Every launch comes through here, so that it is counted whatever refuses it. */
static cudaError_t submit(const void *host, Configuration shape, void **arguments,
                          bool is_from_nvcc) {
  Error why = {0};
  cudaError_t status =
      STREAM_CALL(shape.stream, launch_kernel(host, shape, arguments, is_from_nvcc, &why));
  if (status == cudaSuccess) return status;
  if (!why.message) fail(&why, "a launch is refused with %s", cudaGetErrorName(status));
  runtime_lock();
  session_note_refusal(runtime.session, why.message);
  runtime_unlock();
  error_clear(&why);
  return status;
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  return submit(kernel, (Configuration){grid, block, shared_bytes, stream}, arguments, false);
}

/* nvcc's launches go through a handle, which here is the kernel's host address. */
cudaError_t __cudaGetKernel(cudaKernel_t *handle, const void *kernel) {
  return ANSWER(handle, (cudaKernel_t)kernel);
}

cudaError_t __cudaLaunchKernel(cudaKernel_t handle, dim3 grid, dim3 block, void **arguments,
                               size_t shared_bytes, cudaStream_t stream) {
  return submit(handle, (Configuration){grid, block, shared_bytes, stream}, arguments, true);
}

/* Attributes and occupancy. */

/* The work of a call about a kernel, with `function` set. */
#define KERNEL_CALL(host, work) \
  DEVICE_CALL((function = module_function(host)) ? (work) : cudaErrorInvalidDeviceFunction)

static int resident_blocks(const Function *function, uint32_t threads, size_t shared_bytes) {
  if (threads > thread_limit(function) || shared_bytes > dynamic_shared_limit(function)) return 0;
  return (int)gpu_occupancy(runtime.session->gpu, function->kernel, threads,
                            function->info.registers, shared_bytes)
      .blocks;
}

static cudaFuncAttributes attributes_of(const Function *function) {
  const cudaDeviceProp *device = device_properties();
  uint32_t threads = (uint32_t)MIN(thread_limit(function), LAUNCH_MAX_THREADS);
  while (threads && !resident_blocks(function, threads, 0)) threads = (threads - 1) / 32 * 32;
  uint32_t registers = runtime.session->options.config.kernel_registers;
  return (cudaFuncAttributes){.sharedSizeBytes = function->kernel->shared_bytes,
                              .constSizeBytes = function->constant_bytes,
                              .localSizeBytes = function->info.local_bytes,
                              .maxThreadsPerBlock = (int)threads,
                              .numRegs = (int)(registers ? registers : function->info.registers),
                              .ptxVersion = device->major * 10 + device->minor,
                              .binaryVersion = device->major * 10 + device->minor,
                              .maxDynamicSharedSizeBytes = (int)dynamic_shared_limit(function),
                              .preferredShmemCarveout = function->carveout};
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel) {
  Function *function;
  return KERNEL_CALL(kernel, ANSWER(attributes, attributes_of(function)));
}

static cudaError_t set_attribute(Function *function, cudaFuncAttribute attribute, int value) {
  size_t room = device_properties()->sharedMemPerBlockOptin;
  if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize && value >= 0 &&
      (size_t)value + function->kernel->shared_bytes <= room)
    function->max_dynamic_shared = value;
  else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout && value >= -1 &&
           value <= 100)
    function->carveout = value;
  else
    return cudaErrorInvalidValue;
  return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value) {
  Function *function;
  return KERNEL_CALL(kernel, set_attribute(function, attribute, value));
}

/* These two state preferences, which CUDA lets a device pass over. The GPU file decides. */
cudaError_t cudaFuncSetCacheConfig(const void *kernel, cudaFuncCache config) {
  Function *function;
  return KERNEL_CALL(kernel, valid_if(config <= cudaFuncCachePreferEqual));
}

cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, cudaSharedMemConfig config) {
  Function *function;
  return KERNEL_CALL(kernel, valid_if(config <= cudaSharedMemBankSizeEightByte));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned flags) {
  Function *function;
  return KERNEL_CALL(
      kernel, threads > 0 && flags <= cudaOccupancyDisableCachingOverride
                  ? ANSWER(blocks, resident_blocks(function, (uint32_t)threads, shared_bytes))
                  : cudaErrorInvalidValue);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int threads, size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, threads,
                                                                shared_bytes, 0);
}
