/* The driver API's modules, and its linker. */
#include <elf.h>
#include <string.h>

#include "base/file.h"
#include "sw/runtime/driver_api.h"
#include "sw/runtime/fatbin.h"
#include "sw/runtime/handle.h"
#include "sw/runtime/module.h"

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

/* Nothing is compiled, so no time passes and nothing is logged. */
static cudaError_t take_options(unsigned count, const CUjit_option *options, void **values) {
  if (count && (!options || !values)) return cudaErrorInvalidValue;
  for (unsigned i = 0; i < count; i++) {
    switch (options[i]) {
      case CU_JIT_INFO_LOG_BUFFER:
      case CU_JIT_ERROR_LOG_BUFFER:
        if (values[i]) *(char *)values[i] = '\0';
        break;
      case CU_JIT_WALL_TIME:
      case CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES:
      case CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES: values[i] = NULL; break;
      case CU_JIT_TARGET_FROM_CUCONTEXT:
      case CU_JIT_LOG_VERBOSE:
      case CU_JIT_GENERATE_LINE_INFO: break;
      default: runtime_unsupported(xasprintf("the JIT option numbered %d", (int)options[i]));
    }
  }
  return cudaSuccess;
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count,
                            CUjit_option *options, void **values) {
  cudaError_t status = QUERY_CALL(take_options(count, options, values));
  return status ? result_of(status) : cuModuleLoadData(module, image);
}

CUresult cuModuleLoadFatBinary(CUmodule *module, const void *image) {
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
  runtime_settle(); /* its kernels may yet launch others */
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

/* A link has one input, which is also its output. */
struct CUlinkState_st {
  char *image;
  size_t size;
};

#define LINK_CALL(link, work) \
  result_of(DEVICE_CALL(handle_is(HANDLE_LINK, link) ? (work) : cudaErrorInvalidResourceHandle))

CUresult cuLinkCreate(unsigned count, CUjit_option *options, void **values, CUlinkState *link) {
  cudaError_t status = QUERY_CALL(take_options(count, options, values));
  if (!status) status = DEVICE_CALL(ANSWER(link, handle_create(HANDLE_LINK, sizeof **link)));
  return result_of(status);
}

static cudaError_t add_input(CUlinkState link, CUjitInputType type, const void *data, size_t size) {
  if (!data || !size) return cudaErrorInvalidValue;
  if (link->image) runtime_unsupported("a link of several inputs");
  if (type != CU_JIT_INPUT_PTX && type != CU_JIT_INPUT_FATBINARY)
    runtime_unsupported("a link of machine code, in place of PTX,");
  link->image = memcpy(xcalloc(size + 1, 1), data, size);
  link->size = size;
  return cudaSuccess;
}

CUresult cuLinkAddData(CUlinkState link, CUjitInputType type, void *data, size_t size,
                       const char *name, unsigned count, CUjit_option *options, void **values) {
  (void)name;
  cudaError_t status = QUERY_CALL(take_options(count, options, values));
  return status ? result_of(status) : LINK_CALL(link, add_input(link, type, data, size));
}

static cudaError_t complete(CUlinkState link, void **image, size_t *size) {
  if (size) *size = link->size;
  return link->image ? ANSWER(image, link->image) : cudaErrorInvalidValue;
}

CUresult cuLinkComplete(CUlinkState link, void **image, size_t *size) {
  return LINK_CALL(link, complete(link, image, size));
}

CUresult cuLinkDestroy(CUlinkState link) {
  return LINK_CALL(link, (free(link->image), handle_destroy(HANDLE_LINK, link)));
}
