#include "sw/runtime/function.h"

#include "sw/runtime/device.h"

static const unsigned *bound_of(const Function *function) {
  const PtxFunction *code = function->kernel->function;
  return code->max_threads[0] ? code->max_threads : code->required_threads;
}

uint64_t function_thread_limit(const Function *function) {
  const unsigned *bound = bound_of(function);
  return bound[0] ? (uint64_t)bound[0] * MAX(bound[1], 1) * MAX(bound[2], 1) : LAUNCH_MAX_THREADS;
}

size_t function_shared_limit(const Function *function) {
  if (function->max_dynamic_shared >= 0) return (size_t)function->max_dynamic_shared;
  size_t limit = device_properties()->sharedMemPerBlock;
  return limit - MIN(limit, function->kernel->shared_bytes);
}

uint32_t function_registers(const Function *function, uint32_t threads) {
  uint32_t own = function->info.registers, least = *bound_of(function) ? 1 : own - own / 5;
  for (uint32_t count = own; !function->info.is_from_nvcc && count >= MAX(least, 1); count--)
    if (gpu_occupancy(runtime.session->gpu, function->kernel, threads, count, 0).blocks)
      return count;
  return own;
}

/* The work of a call about a kernel, with `function` set. */
#define KERNEL_CALL(host, work) \
  DEVICE_CALL((function = module_function(host)) ? (work) : cudaErrorInvalidDeviceFunction)

int function_resident_blocks(const Function *function, uint32_t threads, size_t shared_bytes) {
  if (threads > function_thread_limit(function) || shared_bytes > function_shared_limit(function))
    return 0;
  return (int)gpu_occupancy(runtime.session->gpu, function->kernel, threads,
                            function_registers(function, threads), shared_bytes)
      .blocks;
}

static cudaFuncAttributes attributes_of(const Function *function) {
  const cudaDeviceProp *device = device_properties();
  uint32_t threads = (uint32_t)MIN(function_thread_limit(function), LAUNCH_MAX_THREADS);
  while (threads && !function_resident_blocks(function, threads, 0))
    threads = (threads - 1) / 32 * 32;
  uint32_t registers = runtime.session->options.config.kernel_registers;
  return (cudaFuncAttributes){.sharedSizeBytes = function->kernel->shared_bytes,
                              .constSizeBytes = function->constant_bytes,
                              .localSizeBytes = function->info.local_bytes,
                              .maxThreadsPerBlock = (int)threads,
                              .numRegs = (int)(registers ? registers : function->info.registers),
                              .ptxVersion = (int)function->architecture,
                              .binaryVersion = device->major * 10 + device->minor,
                              .maxDynamicSharedSizeBytes = (int)function_shared_limit(function),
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
  return KERNEL_CALL(kernel, threads > 0 && flags <= cudaOccupancyDisableCachingOverride
                                 ? ANSWER(blocks, function_resident_blocks(
                                                      function, (uint32_t)threads, shared_bytes))
                                 : cudaErrorInvalidValue);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int threads, size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, threads,
                                                                shared_bytes, 0);
}
