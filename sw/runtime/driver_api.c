/* The driver API's calls that are the runtime's under another name. */
#include "sw/runtime/driver_api.h"

#include "sw/runtime/device.h"
#include "sw/runtime/module.h"

#define ONLY_CONTEXT ((CUcontext) & runtime)

static cudaError_t check_device(CUdevice device) {
  return device ? cudaErrorInvalidDevice : cudaSuccess;
}

static cudaError_t check_context(CUcontext context) {
  return context == ONLY_CONTEXT ? cudaSuccess : (cudaError_t)CUDA_ERROR_INVALID_CONTEXT;
}

#define AS(name, parameters, call) \
  CUresult name parameters { return result_of(call); }
#define FOR_DEVICE(work) DEVICE_CALL(device ? check_device(device) : (work))

/* clang-format off */
AS(cuInit, (unsigned flags), QUERY_CALL(valid_if(!flags)))
AS(cuDriverGetVersion, (int *version), cudaDriverGetVersion(version))
AS(cuDeviceGet, (CUdevice *found, int device), FOR_DEVICE(ANSWER(found, device)))
AS(cuDeviceGetCount, (int *count), cudaGetDeviceCount(count))
AS(cuDeviceGetName, (char *name, int size, CUdevice device),
   FOR_DEVICE(valid_if(name && size > 0 &&
                       snprintf(name, (size_t)size, "%s", device_properties()->name) > 0)))
AS(cuDeviceGetAttribute, (int *value, CUdevice_attribute attribute, CUdevice device),
   cudaDeviceGetAttribute(value, (cudaDeviceAttr)attribute, device))
AS(cuDeviceCanAccessPeer, (int *can, CUdevice device, CUdevice peer),
   cudaDeviceCanAccessPeer(can, device, peer))
AS(cuDeviceTotalMem, (size_t *bytes, CUdevice device),
   FOR_DEVICE(ANSWER(bytes, device_properties()->totalGlobalMem)))

AS(cuDevicePrimaryCtxRetain, (CUcontext *context, CUdevice device),
   FOR_DEVICE(ANSWER(context, ONLY_CONTEXT)))
AS(cuDevicePrimaryCtxRelease, (CUdevice device),
   device ? QUERY_CALL(check_device(device)) : cudaDeviceSynchronize())
AS(cuCtxDestroy, (CUcontext context),
   check_context(context) ? QUERY_CALL(check_context(context)) : cudaDeviceSynchronize())
AS(cuCtxGetCurrent, (CUcontext *context), QUERY_CALL(ANSWER(context, ONLY_CONTEXT)))
AS(cuCtxSetCurrent, (CUcontext context), QUERY_CALL(context ? check_context(context) : cudaSuccess))
AS(cuCtxPushCurrent, (CUcontext context), QUERY_CALL(check_context(context)))
AS(cuCtxPopCurrent, (CUcontext *context),
   QUERY_CALL(context ? ANSWER(context, ONLY_CONTEXT) : cudaSuccess))
AS(cuCtxGetDevice, (CUdevice *device), cudaGetDevice(device))
AS(cuCtxGetLimit, (size_t *value, CUlimit limit), cudaDeviceGetLimit(value, (cudaLimit)limit))
AS(cuCtxSetLimit, (CUlimit limit, size_t value), cudaDeviceSetLimit((cudaLimit)limit, value))
AS(cuCtxSynchronize, (void), cudaDeviceSynchronize())

AS(cuFuncSetAttribute, (CUfunction function, CUfunction_attribute attribute, int value),
   cudaFuncSetAttribute(function, (cudaFuncAttribute)attribute, value))
AS(cuFuncSetCacheConfig, (CUfunction function, CUfunc_cache config),
   cudaFuncSetCacheConfig(function, (cudaFuncCache)config))
AS(cuOccupancyMaxActiveBlocksPerMultiprocessor,
   (int *blocks, CUfunction function, int threads, size_t shared_bytes),
   cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared_bytes))

AS(cuMemGetInfo, (size_t *free_bytes, size_t *total), cudaMemGetInfo(free_bytes, total))
AS(cuMemAlloc, (CUdeviceptr *address, size_t bytes), cudaMalloc((void **)address, bytes))
AS(cuMemFree, (CUdeviceptr address), cudaFree((void *)address))
AS(cuMemAllocManaged, (CUdeviceptr *address, size_t bytes, unsigned flags),
   cudaMallocManaged((void **)address, bytes, flags))
AS(cuMemAllocHost, (void **pointer, size_t bytes), cudaMallocHost(pointer, bytes))
AS(cuMemFreeHost, (void *pointer), cudaFreeHost(pointer))
AS(cuMemcpyHtoD, (CUdeviceptr to, const void *from, size_t bytes),
   cudaMemcpy((void *)to, from, bytes, cudaMemcpyHostToDevice))
AS(cuMemcpyDtoH, (void *to, CUdeviceptr from, size_t bytes),
   cudaMemcpy(to, (void *)from, bytes, cudaMemcpyDeviceToHost))
AS(cuMemcpyDtoD, (CUdeviceptr to, CUdeviceptr from, size_t bytes),
   cudaMemcpy((void *)to, (void *)from, bytes, cudaMemcpyDeviceToDevice))
AS(cuMemcpyHtoDAsync, (CUdeviceptr to, const void *from, size_t bytes, CUstream stream),
   cudaMemcpyAsync((void *)to, from, bytes, cudaMemcpyHostToDevice, stream))
AS(cuMemcpyDtoHAsync, (void *to, CUdeviceptr from, size_t bytes, CUstream stream),
   cudaMemcpyAsync(to, (void *)from, bytes, cudaMemcpyDeviceToHost, stream))
AS(cuMemsetD8, (CUdeviceptr to, unsigned char value, size_t bytes),
   cudaMemset((void *)to, value, bytes))

AS(cuStreamCreate, (CUstream *stream, unsigned flags), cudaStreamCreateWithFlags(stream, flags))
AS(cuStreamDestroy, (CUstream stream), cudaStreamDestroy(stream))
AS(cuStreamSynchronize, (CUstream stream), cudaStreamSynchronize(stream))
AS(cuEventCreate, (CUevent *event, unsigned flags), cudaEventCreateWithFlags(event, flags))
AS(cuEventDestroy, (CUevent event), cudaEventDestroy(event))
AS(cuEventRecord, (CUevent event, CUstream stream), cudaEventRecord(event, stream))
AS(cuEventSynchronize, (CUevent event), cudaEventSynchronize(event))
AS(cuEventElapsedTime, (float *milliseconds, CUevent start, CUevent end),
   cudaEventElapsedTime(milliseconds, start, end))
/* clang-format on */

CUresult cuGetErrorName(CUresult result, const char **name) {
#define NAME(constant, number) \
  if (result == (constant)) return result_of(ANSWER(name, #constant));
  HEDDLE_DRIVER_RESULTS(NAME)
  return result_of(ANSWER(name, cudaGetErrorName((cudaError_t)result)));
}

CUresult cuGetErrorString(CUresult result, const char **text) {
  return result_of(ANSWER(text, cudaGetErrorString((cudaError_t)result)));
}

/* The flags say only how the host waits. */
CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device) {
  (void)flags;
  return cuDevicePrimaryCtxRetain(context, device);
}

CUresult cuCtxCreate_v4(CUcontext *context, CUctxCreateParams *settings, unsigned flags,
                        CUdevice device) {
  if (settings && (settings->numExecAffinityParams || settings->cigParams))
    runtime_unsupported("a context with an affinity, or for graphics");
  return cuCtxCreate_v2(context, flags, device);
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
  cudaFuncAttributes all;
  cudaError_t status = cudaFuncGetAttributes(&all, function);
  if (status) return result_of(status);
  const int values[] = {all.maxThreadsPerBlock,
                        (int)all.sharedSizeBytes,
                        (int)all.constSizeBytes,
                        (int)all.localSizeBytes,
                        all.numRegs,
                        all.ptxVersion,
                        all.binaryVersion,
                        all.cacheModeCA,
                        all.maxDynamicSharedSizeBytes,
                        all.preferredShmemCarveout};
  return result_of(QUERY_CALL((size_t)attribute < COUNT_OF(values)
                                  ? ANSWER(value, values[attribute])
                                  : cudaErrorInvalidValue));
}

CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr address) {
  if (attribute != CU_POINTER_ATTRIBUTE_DEVICE_POINTER)
    runtime_unsupported(xasprintf("the pointer attribute numbered %d", (int)attribute));
  cudaPointerAttributes all;
  cudaError_t status = cudaPointerGetAttributes(&all, (void *)address);
  if (!status)
    status = QUERY_CALL(all.devicePointer ? ANSWER((void **)value, all.devicePointer)
                                          : cudaErrorInvalidValue);
  return result_of(status);
}

/* The largest block of those that keep the most threads resident. */
CUresult cuOccupancyMaxPotentialBlockSize(int *grid, int *block, CUfunction function,
                                          CUoccupancyB2DSize shared_bytes_for, size_t shared_bytes,
                                          int limit) {
  cudaFuncAttributes all;
  cudaError_t status = QUERY_CALL(valid_if(grid && block && limit >= 0));
  if (status || (status = cudaFuncGetAttributes(&all, function))) return result_of(status);
  *grid = *block = 0;
  int most = limit ? MIN(limit, all.maxThreadsPerBlock) : all.maxThreadsPerBlock, best = 0, blocks;
  for (int threads = most; threads > 0 && !status; threads = (threads - 1) / 32 * 32) {
    status = cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        &blocks, function, threads, shared_bytes_for ? shared_bytes_for(threads) : shared_bytes);
    if (status || blocks * threads <= best) continue;
    best = blocks * threads;
    *grid = blocks * device_properties()->multiProcessorCount;
    *block = threads;
  }
  return result_of(status);
}

/* Points to each argument within the buffer that `extra` gives. */
static cudaError_t unpack_arguments(const void *host, void **extra, void ***arguments) {
  char *buffer = NULL;
  const size_t *size = NULL;
  for (; *extra; extra += 2) {
    if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER) buffer = extra[1];
    if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE) size = extra[1];
  }
  const Function *function = module_function(host);
  if (!function) return cudaErrorInvalidDeviceFunction;
  for (unsigned i = 0; i < function->kernel->parameter_count; i++) {
    KernelParameter parameter = function->kernel->parameters[i];
    if (!buffer || !size || parameter.offset + parameter.bytes > *size)
      return cudaErrorInvalidValue;
    arrput(*arguments, buffer + parameter.offset);
  }
  return cudaSuccess;
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **arguments,
                          void **extra) {
  _Static_assert(sizeof(CUlaunchAttribute) == sizeof(cudaLaunchAttribute), "they have one layout");
  if (!config) return result_of(QUERY_CALL(cudaErrorInvalidValue));
  void **unpacked = NULL;
  cudaError_t status = !extra
                           ? cudaSuccess
                           : DEVICE_CALL(arguments ? cudaErrorInvalidValue
                                                   : unpack_arguments(function, extra, &unpacked));
  cudaLaunchConfig_t same = {{config->gridDimX, config->gridDimY, config->gridDimZ},
                             {config->blockDimX, config->blockDimY, config->blockDimZ},
                             config->sharedMemBytes,
                             config->hStream,
                             (cudaLaunchAttribute *)config->attrs,
                             config->numAttrs};
  if (!status) status = cudaLaunchKernelExC(&same, function, extra ? unpacked : arguments);
  arrfree(unpacked);
  return result_of(status);
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **arguments, void **extra) {
  CUlaunchConfig config = {grid_x,  grid_y,       grid_z, block_x, block_y,
                           block_z, shared_bytes, stream, NULL,    0};
  return cuLaunchKernelEx(&config, function, arguments, extra);
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y,
                                   unsigned grid_z, unsigned block_x, unsigned block_y,
                                   unsigned block_z, unsigned shared_bytes, CUstream stream,
                                   void **arguments) {
  return result_of(cudaLaunchCooperativeKernel(function, (dim3){grid_x, grid_y, grid_z},
                                               (dim3){block_x, block_y, block_z}, arguments,
                                               shared_bytes, stream));
}
