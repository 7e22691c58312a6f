/* The driver API, over the runtime's calls. */
#include <elf.h>
#include <string.h>

#include "base/file.h"
#include "sw/runtime/device.h"
#include "sw/runtime/fatbin.h"
#include "sw/runtime/include/cuda.h"
#include "sw/runtime/module.h"

#define ONLY_CONTEXT ((CUcontext) & runtime)

static CUresult result_of(cudaError_t status) {
  if (status == cudaErrorInvalidConfiguration) return CUDA_ERROR_INVALID_VALUE;
  return status == cudaErrorInvalidDeviceFunction ? CUDA_ERROR_INVALID_HANDLE : (CUresult)status;
}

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
AS(cuCtxSynchronize, (void), cudaDeviceSynchronize())

AS(cuFuncSetAttribute, (CUfunction function, CUfunction_attribute attribute, int value),
   cudaFuncSetAttribute(function, (cudaFuncAttribute)attribute, value))

AS(cuMemGetInfo, (size_t *free_bytes, size_t *total), cudaMemGetInfo(free_bytes, total))
AS(cuMemAlloc, (CUdeviceptr *address, size_t bytes), cudaMalloc((void **)address, bytes))
AS(cuMemFree, (CUdeviceptr address), cudaFree((void *)address))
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

static cudaError_t load_image(CUmodule *module, const char *name, const void *image, size_t size) {
  if (!module || !image) return cudaErrorInvalidValue;
  if (has_prefix(image, ELFMAG)) runtime_unsupported("a module of machine code, in place of PTX,");
  Error error = {0};
  PtxModule *ptx = fatbin_image(name, image, size, &error);
  if (!ptx) runtime_stop(&error);
  return ANSWER(module, module_open(ptx));
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  return result_of(DEVICE_CALL(load_image(module, "PTX", image, SIZE_MAX)));
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count,
                            CUjit_option *options, void **values) {
  if (count && (!options || !values)) return result_of(QUERY_CALL(cudaErrorInvalidValue));
  for (unsigned i = 0; i < count; i++) {
    CUjit_option option = options[i];
    if (values[i] && (option == CU_JIT_INFO_LOG_BUFFER || option == CU_JIT_ERROR_LOG_BUFFER))
      *(char *)values[i] = '\0';
    else if (option >= CU_JIT_INFO_LOG_BUFFER && option <= CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)
      values[i] = NULL;
    else
      runtime_unsupported(xasprintf("the JIT option numbered %d", (int)option));
  }
  return cuModuleLoadData(module, image);
}

CUresult cuModuleLoad(CUmodule *module, const char *path) {
  Error error = {0};
  size_t size = 0;
  char *image = path ? file_read(path, PTX_MAX_TEXT_BYTES, &size, &error) : NULL;
  cudaError_t status = DEVICE_CALL(image ? load_image(module, path, image, size)
                                         : (cudaError_t)CUDA_ERROR_FILE_NOT_FOUND);
  error_clear(&error);
  free(image);
  return result_of(status);
}

#define MODULE_CALL(module, work) \
  result_of(DEVICE_CALL(module_is_open(module) ? (work) : cudaErrorInvalidResourceHandle))

CUresult cuModuleUnload(CUmodule module) {
  return MODULE_CALL(module, (module_close(module), cudaSuccess));
}

static cudaError_t find_kernel(CUfunction *function, CUmodule module, const char *name) {
  const void *kernel = name ? module_kernel_named(module, name) : NULL;
  return kernel ? ANSWER(function, (CUfunction)kernel) : (cudaError_t)CUDA_ERROR_NOT_FOUND;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  return MODULE_CALL(module, find_kernel(function, module, name));
}

static cudaError_t find_variable(CUdeviceptr *address, size_t *bytes, CUmodule module,
                                 const char *name) {
  Symbol symbol;
  if (!name || !module_variable_named(module, name, &symbol))
    return (cudaError_t)CUDA_ERROR_NOT_FOUND;
  if (address) *address = (CUdeviceptr)symbol.device;
  if (bytes) *bytes = symbol.bytes;
  return cudaSuccess;
}

CUresult cuModuleGetGlobal(CUdeviceptr *address, size_t *bytes, CUmodule module, const char *name) {
  return MODULE_CALL(module, find_variable(address, bytes, module, name));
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

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **arguments, void **extra) {
  void **unpacked = NULL;
  cudaError_t status = !extra
                           ? cudaSuccess
                           : DEVICE_CALL(arguments ? cudaErrorInvalidValue
                                                   : unpack_arguments(function, extra, &unpacked));
  if (!status)
    status = cudaLaunchKernel(function, (dim3){grid_x, grid_y, grid_z},
                              (dim3){block_x, block_y, block_z}, extra ? unpacked : arguments,
                              shared_bytes, stream);
  arrfree(unpacked);
  return result_of(status);
}
