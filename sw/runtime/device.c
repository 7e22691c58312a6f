#include "sw/runtime/device.h"

#include <limits.h>

#include "sw/runtime/capture.h"
#include "sw/runtime/engines.h"
#include "sw/runtime/event.h"
#include "sw/runtime/memory.h"
#include "sw/runtime/module.h"
#include "sw/runtime/pool.h"
#include "sw/runtime/turns.h"

enum { STATIC_SHARED_BYTES = 48 << 10, SIDE_1D = 1 << 17, SIDE_2D = 1 << 16, SIDE_3D = 1 << 14 };
enum {
  SIDE_LAYER = 1 << 15,
  MAX_LAYERS = 2048,
  MAX_CUBE_LAYERS = 2046,
  MAX_LINEAR_TEXELS = 1 << 28
};

/* What does not depend on the GPU file. The device claims at least sm_75, whose PTX it runs. */
static const cudaDeviceProp fixed_properties = {
    .uuid = {"Heddle simulator"},
    .major = 7,
    .minor = 5,
    .warpSize = 32,
    .maxThreadsDim = {1024, 1024, 64},
    .maxGridSize = {INT_MAX, 65535, 65535},
    .memPitch = INT_MAX,
    .totalConstMem = 64 << 10,
    .textureAlignment = DEVICE_ALIGNMENT,
    .texturePitchAlignment = 32,
    .surfaceAlignment = DEVICE_ALIGNMENT,
    .maxTexture1D = SIDE_1D,
    .maxTexture1DLinear = MAX_LINEAR_TEXELS,
    .maxTexture2D = {SIDE_1D, SIDE_2D},
    .maxTexture2DLinear = {SIDE_1D, SIDE_2D, 1 << 21},
    .maxTexture3D = {SIDE_3D, SIDE_3D, SIDE_3D},
    .maxTexture3DAlt = {SIDE_3D / 2, SIDE_3D / 2, SIDE_3D * 2},
    .maxTexture2DGather = {SIDE_LAYER, SIDE_LAYER},
    .maxTexture1DLayered = {SIDE_LAYER, MAX_LAYERS},
    .maxTexture2DLayered = {SIDE_LAYER, SIDE_LAYER, MAX_LAYERS},
    .maxTextureCubemap = SIDE_LAYER,
    .maxTextureCubemapLayered = {SIDE_LAYER, MAX_CUBE_LAYERS},
    .maxSurface1D = SIDE_LAYER,
    .maxSurface2D = {SIDE_1D, SIDE_2D},
    .maxSurface3D = {SIDE_3D, SIDE_3D, SIDE_3D},
    .maxSurface1DLayered = {SIDE_LAYER, MAX_LAYERS},
    .maxSurface2DLayered = {SIDE_LAYER, SIDE_LAYER, MAX_LAYERS},
    .maxSurfaceCubemap = SIDE_LAYER,
    .maxSurfaceCubemapLayered = {SIDE_LAYER, MAX_CUBE_LAYERS},
    .pciBusID = 1,
    .concurrentKernels = true,
    .cooperativeLaunch = true,
    .memoryPoolsSupported = true,
    .deviceOverlap = true,
    .canMapHostMemory = true,
    .unifiedAddressing = true,
    .managedMemory = true,
    .concurrentManagedAccess = true,
    .hostRegisterSupported = true,
    .hostRegisterReadOnlySupported = true,
    .canUseHostPointerForRegisteredMem = true,
    .streamPrioritiesSupported = true,
    .globalL1CacheSupported = true,
    .localL1CacheSupported = true,
};

const cudaDeviceProp *device_properties(void) {
  static cudaDeviceProp device;
  if (device.warpSize) return &device;
  const GpuConfig *config = &runtime.session->options.config;
  device = fixed_properties;
  device.heddleArchitecture = (int)config->gpu_architecture;
  if (config->gpu_architecture >= 80) device.major = 8, device.minor = 0;
  snprintf(device.name, sizeof device.name, "Heddle %s", config->name);
  device.totalGlobalMem = session_memory_bytes(runtime.session);
  device.multiProcessorCount = (int)config->gpu_sms;
  device.asyncEngineCount = (int)config->copy_engines;
  device.clockRate = (int)config->gpu_clock_mhz * 1000;
  device.maxThreadsPerMultiProcessor = (int)config->sm_warps * device.warpSize;
  device.maxThreadsPerBlock = MIN(LAUNCH_MAX_THREADS, device.maxThreadsPerMultiProcessor);
  device.maxBlocksPerMultiProcessor = (int)config->sm_blocks;
  device.regsPerBlock = device.regsPerMultiprocessor = (int)config->sm_registers;
  device.sharedMemPerMultiprocessor = device.sharedMemPerBlockOptin = config->sm_shared_bytes;
  device.sharedMemPerBlock = MIN(config->sm_shared_bytes, STATIC_SHARED_BYTES);
  device.singleToDoublePrecisionPerfRatio =
      (int)(config->interval_f64_mad / config->interval_f32_mad);
  device.l2CacheSize = (int)config->l2_size_kb << 10;
  /* Programs reckon bandwidth as two transfers a clock; these figures give the model's own. */
  device.memoryBusWidth = (int)config->dram_channels * 64;
  device.memoryClockRate = (int)(config->dram_clock_mhz * 2000 / config->dram_read_cycles);
  return &device;
}

/* What the program can set. The hints among them are remembered, and change nothing. */
typedef struct {
  unsigned flags;
  cudaFuncCache cache;
  size_t limits[cudaLimitPersistingL2CacheSize + 1];
} Preferences;

#define DEFAULT_PREFERENCES {.limits = {1 << 10, 1 << 20, DEFAULT_HEAP_BYTES, 2, 2048, 64, 0}}

static Preferences preferences = DEFAULT_PREFERENCES;

size_t device_limit(cudaLimit limit) { return preferences.limits[limit]; }

static void apply_limits(void) {
  device_limit_heap(runtime.session->memory, preferences.limits[cudaLimitMallocHeapSize]);
}

/* The work of a call that names a device. */
#define ON_DEVICE(device, work) QUERY_CALL((device) ? cudaErrorInvalidDevice : (work))

cudaError_t cudaRuntimeGetVersion(int *version) {
  return version ? ANSWER(version, CUDART_VERSION) : QUERY_CALL(cudaErrorInvalidValue);
}

cudaError_t cudaDriverGetVersion(int *version) { return cudaRuntimeGetVersion(version); }
cudaError_t cudaGetDeviceCount(int *count) { return QUERY_CALL(ANSWER(count, 1)); }
cudaError_t cudaGetDevice(int *device) { return QUERY_CALL(ANSWER(device, 0)); }
cudaError_t cudaSetDevice(int device) { return ON_DEVICE(device, cudaSuccess); }

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
  return ON_DEVICE(device, flags == cudaInitDeviceFlagsAreValid ? cudaSetDeviceFlags(device_flags)
                                                                : valid_if(!flags));
}

cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *wanted) {
  return QUERY_CALL(wanted ? ANSWER(device, 0) : cudaErrorInvalidValue);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
  return ON_DEVICE(device, ANSWER(properties, *device_properties()));
}

cudaError_t device_attribute(cudaDeviceAttr attribute, int *value) {
  enum { ATTRIBUTES_IN_CUDA_13 = 147 };
#define ANSWER_IF_EQUAL(name, number, field) \
  if (attribute == name) return ANSWER(value, (int)device_properties()->field);
  HEDDLE_DEVICE_ATTRIBUTES(ANSWER_IF_EQUAL)
  /* The others ask about features that the device lacks. */
  return attribute && attribute <= (unsigned)ATTRIBUTES_IN_CUDA_13 ? ANSWER(value, 0)
                                                                   : cudaErrorInvalidValue;
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
  return ON_DEVICE(device, device_attribute(attribute, value));
}

cudaError_t cudaDeviceGetPCIBusId(char *text, int size, int device) {
  return ON_DEVICE(
      device, valid_if(text && size > 0 && snprintf(text, (size_t)size, "0000:01:00.0") < size));
}

cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer) {
  return ON_DEVICE(device || peer, ANSWER(can, false));
}

/* No device is its own peer, and there is no other. */
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  (void)peer;
  return DEVICE_CALL(flags ? cudaErrorInvalidValue : cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) { return cudaDeviceEnablePeerAccess(peer, 0); }

cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr attribute, int from, int to) {
  (void)attribute, (void)from, (void)to;
  return QUERY_CALL(value ? cudaErrorInvalidDevice : cudaErrorInvalidValue);
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
  return QUERY_CALL(ANSWER(flags, preferences.flags | cudaDeviceMapHost));
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  bool has_one_schedule = __builtin_popcount(flags & cudaDeviceScheduleMask) <= 1;
  return QUERY_CALL(flags <= cudaDeviceMask && has_one_schedule
                        ? (preferences.flags = flags, cudaSuccess)
                        : cudaErrorInvalidValue);
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
  return DEVICE_CALL(limit < COUNT_OF(preferences.limits) ? ANSWER(value, preferences.limits[limit])
                                                          : cudaErrorUnsupportedLimit);
}

static cudaError_t check_limit(cudaLimit limit, size_t value) {
  enum { MAX_SYNC_DEPTH = 24, MAX_FETCH_BYTES = 128 };
  switch (limit) {
    case cudaLimitStackSize: return valid_if(value <= LAUNCH_MAX_STACK_BYTES);
    case cudaLimitPrintfFifoSize: return valid_if(!modules_have_run("vprintf"));
    case cudaLimitMallocHeapSize:
      return valid_if(!modules_have_run("malloc") && !modules_have_run("free"));
    case cudaLimitDevRuntimeSyncDepth: return valid_if(value <= MAX_SYNC_DEPTH);
    case cudaLimitMaxL2FetchGranularity: return valid_if(value <= MAX_FETCH_BYTES);
    case cudaLimitDevRuntimePendingLaunchCount:
    case cudaLimitPersistingL2CacheSize: return cudaSuccess;
  }
  return cudaErrorUnsupportedLimit;
}

/* CUDA may clamp a request to what the device has. */
static cudaError_t set_limit(cudaLimit limit, size_t value) {
  const cudaDeviceProp *device = device_properties();
  cudaError_t status = check_limit(limit, value);
  if (status) return status;
  if (limit == cudaLimitMallocHeapSize) value = MIN(value, device->totalGlobalMem);
  if (limit == cudaLimitPersistingL2CacheSize) value = (size_t)device->persistingL2CacheMaxSize;
  preferences.limits[limit] = value;
  apply_limits();
  return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return DEVICE_CALL(set_limit(limit, value));
}

cudaError_t cudaCtxResetPersistingL2Cache(void) { return DEVICE_CALL(cudaSuccess); }

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *config) {
  return DEVICE_CALL(ANSWER(config, preferences.cache));
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
  return DEVICE_CALL(config <= cudaFuncCachePreferEqual ? (preferences.cache = config, cudaSuccess)
                                                        : cudaErrorInvalidValue);
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *config) {
  return DEVICE_CALL(ANSWER(config, cudaSharedMemBankSizeFourByte));
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config) {
  return DEVICE_CALL(valid_if(config <= cudaSharedMemBankSizeEightByte));
}

static cudaError_t synchronize(void) {
  cudaError_t status = captures_allow_device_wait();
  return status ? status : pools_after_wait(turn_wait_for_all());
}

cudaError_t cudaDeviceSynchronize(void) { return DEVICE_CALL(synchronize()); }

/* No profiler is attached, and then CUDA's own do nothing either. */
cudaError_t cudaProfilerStart(void) { return DEVICE_CALL(cudaSuccess); }
cudaError_t cudaProfilerStop(void) { return DEVICE_CALL(cudaSuccess); }

static cudaError_t reset(void) {
  cudaError_t obstacle = runtime_is_usable() ? cudaSuccess : runtime_obstacle();
  if (obstacle == cudaErrorCudartUnloading || obstacle == cudaErrorNotPermitted) return obstacle;
  while (work_count()) turn_wait_for_all();
  session_reset(runtime.session);
  memory_reset();
  engines_reset();
  events_reset();
  streams_reset();
  handles_reset(HANDLE_ARRAY, NULL);
  modules_reset();
  preferences = (Preferences)DEFAULT_PREFERENCES;
  apply_limits();
  runtime.sticky = cudaSuccess;
  (void)cudaGetLastError();
  return cudaSuccess;
}

cudaError_t cudaDeviceReset(void) { return QUERY_CALL(reset()); }

/* The names that these had until CUDA 4. */
cudaError_t cudaThreadSynchronize(void) { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit(void) { return cudaDeviceReset(); }

cudaError_t cudaThreadGetLimit(size_t *value, cudaLimit limit) {
  return cudaDeviceGetLimit(value, limit);
}

cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) {
  return cudaDeviceSetLimit(limit, value);
}

cudaError_t cudaThreadSetCacheConfig(cudaFuncCache config) {
  return cudaDeviceSetCacheConfig(config);
}
