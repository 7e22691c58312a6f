/* A real GPU. The driver is loaded on demand, so that Heddle builds and runs without one. */
#include <dlfcn.h>

#include "base/alloc.h"
#include "sw/accelerator/accelerator.h"

/* What is used of the driver API: CALL(name, parameters). Each returns 0 or an error code. */
#define DRIVER_CALLS(CALL)                                                                 \
  CALL(cuInit, unsigned)                                                                   \
  CALL(cuGetErrorString, int, const char **)                                               \
  CALL(cuDeviceGet, int *, int)                                                            \
  CALL(cuDeviceGetName, char *, int, int)                                                  \
  CALL(cuDeviceGetAttribute, int *, int, int)                                              \
  CALL(cuDeviceTotalMem_v2, size_t *, int)                                                 \
  CALL(cuFuncSetAttribute, void *, int, int)                                               \
  CALL(cuEventCreate, void **, unsigned)                                                   \
  CALL(cuEventDestroy_v2, void *)                                                          \
  CALL(cuEventRecord, void *, void *)                                                      \
  CALL(cuEventElapsedTime, float *, void *, void *)                                        \
  CALL(cuDevicePrimaryCtxRetain, void **, int)                                             \
  CALL(cuDevicePrimaryCtxRelease_v2, int)                                                  \
  CALL(cuCtxSetCurrent, void *)                                                            \
  CALL(cuCtxSynchronize, void)                                                             \
  CALL(cuModuleLoadData, void **, const void *)                                            \
  CALL(cuModuleUnload, void *)                                                             \
  CALL(cuModuleGetFunction, void **, void *, const char *)                                 \
  CALL(cuMemAlloc_v2, uint64_t *, size_t)                                                  \
  CALL(cuMemFree_v2, uint64_t)                                                             \
  CALL(cuMemcpyHtoD_v2, uint64_t, const void *, size_t)                                    \
  CALL(cuMemcpyDtoH_v2, void *, uint64_t, size_t)                                          \
  CALL(cuLaunchKernel, void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
       unsigned, void *, void **, const void **)

typedef struct {
  Accelerator base;
#define DECLARE(name, ...) int (*name)(__VA_ARGS__);
  DRIVER_CALLS(DECLARE)
  int device;
  void *context, *module;
  void *start, *stop; /* events */
  uint64_t buffer;
  size_t buffer_bytes;
} Driver;

static bool check(const Driver *driver, const char *call, int status, Error *error) {
  if (status == 0) return true;
  const char *text = NULL;
  driver->cuGetErrorString(status, &text);
  return fail(error, "the CUDA driver's %s failed: %s", call, text ? text : "unknown error");
}

#define TRY(name, ...) check(driver, #name, driver->name(__VA_ARGS__), error)

static bool load(Accelerator *self, const char *ptx, Error *error) {
  Driver *driver = (Driver *)self;
  if (driver->module) driver->cuModuleUnload(driver->module);
  driver->module = NULL;
  return TRY(cuModuleLoadData, &driver->module, ptx);
}

static bool reserve(Accelerator *self, size_t bytes, uint64_t *address, Error *error) {
  Driver *driver = (Driver *)self;
  if (bytes > driver->buffer_bytes) {
    if (driver->buffer_bytes) driver->cuMemFree_v2(driver->buffer);
    driver->buffer_bytes = 0;
    if (!TRY(cuMemAlloc_v2, &driver->buffer, bytes)) return false;
    driver->buffer_bytes = bytes;
  }
  *address = driver->buffer;
  return true;
}

static bool write_bytes(Accelerator *self, uint64_t address, const void *from, size_t bytes,
                        Error *error) {
  Driver *driver = (Driver *)self;
  return TRY(cuMemcpyHtoD_v2, address, from, bytes);
}

static bool read_bytes(Accelerator *self, void *to, uint64_t address, size_t bytes, Error *error) {
  Driver *driver = (Driver *)self;
  return TRY(cuMemcpyDtoH_v2, to, address, bytes);
}

/* A launch may ask for over 48 KB only by leave. The driver would also keep some of the storage as
 * L1 even where that cost resident blocks. */
static bool allow_shared(const Driver *driver, void *kernel, unsigned bytes, Error *error) {
  enum { MAX_DYNAMIC_SHARED_SIZE_BYTES = 8, PREFERRED_SHARED_MEMORY_CARVEOUT = 9, DEFAULT = -1 };
  return TRY(cuFuncSetAttribute, kernel, MAX_DYNAMIC_SHARED_SIZE_BYTES, (int)bytes) &&
         TRY(cuFuncSetAttribute, kernel, PREFERRED_SHARED_MEMORY_CARVEOUT, bytes ? 100 : DEFAULT);
}

static bool run(Accelerator *self, const AcceleratorJob *job, Error *error) {
  Driver *driver = (Driver *)self;
  enum { BUFFER_POINTER = 1, BUFFER_SIZE = 2 };
  const void *extra[] = {(void *)BUFFER_POINTER, job->parameters, (void *)BUFFER_SIZE,
                         &job->parameter_bytes, NULL};
  void *kernel;
  float milliseconds = 0;
  bool ok = TRY(cuModuleGetFunction, &kernel, driver->module, job->kernel) &&
            allow_shared(driver, kernel, job->shared_bytes, error) &&
            TRY(cuEventRecord, driver->start, NULL) &&
            TRY(cuLaunchKernel, kernel, job->blocks, 1, 1, job->threads, 1, 1, job->shared_bytes,
                NULL, NULL, extra) &&
            TRY(cuEventRecord, driver->stop, NULL) &&
            check(driver, "cuCtxSynchronize", driver->cuCtxSynchronize(), error) &&
            TRY(cuEventElapsedTime, &milliseconds, driver->start, driver->stop);
  self->seconds = milliseconds / 1e3;
  return ok;
}

static void close_driver(Accelerator *self) {
  Driver *driver = (Driver *)self;
  if (driver->module) driver->cuModuleUnload(driver->module);
  if (driver->buffer_bytes) driver->cuMemFree_v2(driver->buffer);
  if (driver->start) driver->cuEventDestroy_v2(driver->start);
  if (driver->stop) driver->cuEventDestroy_v2(driver->stop);
  if (driver->context) driver->cuDevicePrimaryCtxRelease_v2(driver->device);
  free(driver);
}

static bool bind(Driver *driver, Error *error) {
  void *library = dlopen("libcuda.so.1", RTLD_NOW);
  if (!library) return fail(error, "there is no CUDA driver: %s", dlerror());
#define BIND(name, ...)                                   \
  if (!(*(void **)&driver->name = dlsym(library, #name))) \
    return fail(error, "the CUDA driver has no %s", #name);
  DRIVER_CALLS(BIND)
  return true;
}

static bool read_attributes(Driver *driver, Error *error) {
  DeviceAttributes *to = &driver->base.attributes;
  const struct {
    uint32_t *field;
    int number, divisor; /* the number is its CUdevice_attribute */
  } rows[] = {{&to->sms, 16, 1},         {&to->clock_mhz, 13, 1000},  {&to->l2_kb, 38, 1024},
              {&to->dram_mhz, 36, 1000}, {&to->dram_bus_bits, 37, 1}, {&to->warps, 39, 32},
              {&to->blocks, 106, 1},     {&to->registers, 82, 1},     {&to->shared_bytes, 81, 1}};
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    int value;
    if (!TRY(cuDeviceGetAttribute, &value, rows[i].number, driver->device)) return false;
    *rows[i].field = (uint32_t)(value / rows[i].divisor);
  }
  size_t bytes;
  if (!TRY(cuDeviceTotalMem_v2, &bytes, driver->device)) return false;
  to->memory_mb = (uint32_t)(bytes >> 20);
  return true;
}

Accelerator *accelerator_open_driver(Error *error) {
  Driver *driver = xcalloc(1, sizeof *driver);
  driver->base = (Accelerator){"",         load, reserve,      write_bytes,
                               read_bytes, run,  close_driver, .is_noisy = true};
  if (bind(driver, error) && TRY(cuInit, 0) && TRY(cuDeviceGet, &driver->device, 0) &&
      TRY(cuDeviceGetName, driver->base.name, sizeof driver->base.name, driver->device) &&
      TRY(cuDevicePrimaryCtxRetain, &driver->context, driver->device) &&
      TRY(cuCtxSetCurrent, driver->context) && TRY(cuEventCreate, &driver->start, 0) &&
      TRY(cuEventCreate, &driver->stop, 0) && read_attributes(driver, error))
    return &driver->base;
  close_driver(&driver->base);
  return NULL;
}
