// What NVIDIA's headers forbid, each beside the nearest thing that they allow.
#include <sys/mman.h>

#include "check.h"

static char host[4096], *device;

static void allocations(void) {
  void *p;
  unsigned flags;
  INVALID(cudaMallocManaged(&p, 0));
  INVALID(cudaMallocManaged(&p, 4, cudaMemAttachSingle));
  INVALID(cudaHostAlloc(&p, 4, 8));
  OK(cudaHostAlloc(&p, 0, 0));
  OK(cudaHostAlloc(&p, 4, cudaHostAllocPortable));
  OK(cudaHostGetFlags(&flags, p));
  CHECK(flags == (cudaHostAllocPortable | cudaHostAllocMapped));
  INVALID(cudaHostUnregister(p));
  INVALID(cudaHostRegister(p, 4, 0));
  INVALID(cudaFree(p));
  OK(cudaMallocManaged(&p, 4));
  INVALID(cudaHostGetFlags(&flags, p));
  INVALID(cudaHostGetDevicePointer(&p, device, 0));
}

static void registration(void) {
  char *pages = (char *)mmap(0, 2 << 16, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  munmap(pages + (1 << 16), 1 << 16);
  INVALID(cudaHostRegister(NULL, 4, 0));
  INVALID(cudaHostRegister(host, 0, 0));
  INVALID(cudaHostRegister(host, 4, 16));
  INVALID(cudaHostRegister(pages, 2 << 16, cudaHostRegisterReadOnly));
  OK(cudaHostRegister(pages, 1 << 16, cudaHostRegisterReadOnly));
  INVALID(cudaMemset(pages, 1, 4));
  INVALID(cudaHostUnregister(pages + 1));
  INVALID(cudaHostUnregister(NULL));
  OK(cudaHostUnregister(pages));
}

static void advice(void) {
  char *managed;
  cudaStream_t stream;
  cudaMemLocation here = {cudaMemLocationTypeDevice, 0}, second = {cudaMemLocationTypeDevice, 1};
  cudaMemLocation node = {cudaMemLocationTypeHostNuma, 0}, nowhere = {};
  OK(cudaMallocManaged(&managed, 100));
  OK(cudaStreamCreate(&stream));
  INVALID(cudaMemAdvise(device, 4, cudaMemAdviseSetReadMostly, here));
  INVALID(cudaMemAdvise(managed, 4, cudaMemAdviseSetAccessedBy, node));
  OK(cudaMemAdvise(managed, 4, cudaMemAdviseSetPreferredLocation, node));
  GIVES(cudaErrorInvalidDevice, cudaMemAdvise(managed, 4, cudaMemAdviseSetAccessedBy, second));
  OK(cudaMemPrefetchAsync(managed, 4096, here, 0));
  INVALID(cudaMemPrefetchAsync(managed, 1 << 20, here, 0));
  INVALID(cudaMemPrefetchAsync(managed, 4, nowhere, 0));
  GIVES(cudaErrorInvalidDevice, cudaMemPrefetchAsync(managed, 4, second, 0));
  OK(cudaStreamAttachMemAsync(stream, managed, 100));
  INVALID(cudaStreamAttachMemAsync(stream, managed, 50));
  INVALID(cudaStreamAttachMemAsync(stream, managed, 0, 3));
  INVALID(cudaStreamAttachMemAsync(cudaStreamLegacy, managed));
  OK(cudaStreamAttachMemAsync(0, managed, 0, cudaMemAttachGlobal));
}

static void copies(void) {
  GIVES(cudaErrorInvalidPitchValue,
        cudaMemcpy2D(device, 1UL << 32, host, 16, 16, 1, cudaMemcpyHostToDevice));
  OK(cudaMemset3D(make_cudaPitchedPtr(device, 0, 0, 0), 0, make_cudaExtent(16, 1, 1)));
  INVALID(cudaMemset2D(device, 8, 0, 16, 2));
  cudaMemcpy3DParms copy = {};
  copy.kind = cudaMemcpyHostToDevice;
  copy.extent = make_cudaExtent(16, 4, 2);
  copy.srcPtr = make_cudaPitchedPtr(host, 16, 16, 4);
  copy.dstPtr = make_cudaPitchedPtr(device, 32, 32, 5);
  copy.dstPos = make_cudaPos(16, 1, 1);
  OK(cudaMemcpy3D(&copy));
  copy.dstPos = make_cudaPos(17, 1, 1);
  INVALID(cudaMemcpy3D(&copy));
  copy.dstPos = make_cudaPos(16, 2, 1);
  INVALID(cudaMemcpy3D(&copy));
}

static cudaArray_t array;

static cudaError_t make_array(size_t width, size_t height, size_t depth, unsigned flags) {
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  return cudaMalloc3DArray(&array, &format, make_cudaExtent(width, height, depth), flags);
}

static void arrays(void) {
  INVALID(make_array(4, 0, 4, 0));
  OK(make_array(4, 0, 4, cudaArrayLayered));
  INVALID(make_array(4, 4, 0, cudaArrayLayered));
  INVALID(make_array(1, 1, 2049, cudaArrayLayered));
  INVALID(make_array(1, 65537, 0, 0));
  OK(make_array(1, 1, 32768, 0));
  INVALID(make_array(1, 1, 32768, cudaArraySurfaceLoadStore));
  INVALID(make_array(4, 5, 6, cudaArrayCubemap));
  INVALID(make_array(4, 4, 12, cudaArrayCubemap));
  OK(make_array(4, 4, 12, cudaArrayCubemap | cudaArrayLayered));
  INVALID(make_array(4, 4, 4, cudaArrayTextureGather));
  INVALID(make_array(4, 4, 0, 1 << 10));
  OK(make_array(4, 4, 0, cudaArrayTextureGather));
  INVALID(cudaGetChannelDesc(NULL, array));
  INVALID(cudaMemcpy2DToArray(array, 1, 0, host, 4, 4, 1, cudaMemcpyHostToDevice));
}

static cudaError_t make_texture(char *texels, size_t width, size_t pitch) {
  cudaResourceDesc resource = {pitch ? cudaResourceTypePitch2D : cudaResourceTypeLinear};
  cudaTextureDesc sampling = {};
  cudaTextureObject_t texture;
  if (pitch)
    resource.res.pitch2D = {texels, cudaCreateChannelDesc<float>(), width, 1, pitch};
  else
    resource.res.linear = {texels, cudaCreateChannelDesc<float>(), 4 * width};
  return cudaCreateTextureObject(&texture, &resource, &sampling, NULL);
}

static void textures(void) {
  OK(make_texture(device + 512, 5, 32));
  INVALID(make_texture(device + 4, 5, 32));
  INVALID(make_texture(device, 5, 20));
  INVALID(make_texture(device, 5, 1 << 22));
  OK(make_texture(device, 5, 0));
  INVALID(make_texture(device + 4, 5, 0));
  INVALID(make_texture(device, 1 << 29, 0));

  cudaResourceDesc resource = {cudaResourceTypeArray};
  cudaTextureDesc sampling = {};
  cudaSurfaceObject_t object;
  OK(make_array(4, 4, 0, 0));
  resource.res.array.array = array;
  INVALID(cudaCreateSurfaceObject(&object, &resource));
  sampling.seamlessCubemap = 1;
  INVALID(cudaCreateTextureObject(&object, &resource, &sampling, NULL));
  OK(make_array(4, 4, 0, cudaArraySurfaceLoadStore));
  resource.res.array.array = array;
  OK(cudaCreateSurfaceObject(&object, &resource));
}

static void events_and_callbacks(void) {
  cudaEvent_t event;
  cudaError_t inside = cudaSuccess;
  INVALID(cudaEventCreateWithFlags(&event, cudaEventInterprocess));
  OK(cudaEventCreateWithFlags(&event, cudaEventInterprocess | cudaEventDisableTiming));
  INVALID(cudaEventElapsedTime(NULL, event, event));
  CHECK(!cudaLaunchHostFunc(0, [](void *to) { *(cudaError_t *)to = cudaFree(0); }, &inside));
  CHECK(!cudaDeviceSynchronize() && inside == cudaErrorNotPermitted);
  OK(cudaPeekAtLastError());  // that was another thread's error
}

static void the_device(void) {
  cudaDeviceProp properties;
  int value;
  INVALID(cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield));
  OK(cudaSetDeviceFlags(cudaDeviceScheduleYield | cudaDeviceSyncMemops));
  INVALID(cudaInitDevice(0, 0, 2));
  INVALID(cudaRuntimeGetVersion(NULL));
  INVALID(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 256));
  INVALID(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 20));
  OK(cudaGetDeviceProperties(&properties, 0));
  OK(cudaDeviceGetAttribute(&value, cudaDevAttrMaxTextureCubemapLayeredLayers, 0));
  CHECK(value == 2046 && properties.canUseHostPointerForRegisteredMem);
}

__constant__ int constants[100];
__managed__ void *made;
__global__ void make(size_t bytes) { made = malloc(bytes + constants[threadIdx.x]); }
__global__ void use_tables_of_the_library(double *p) { *p = pow(p[0], p[1]); }
__global__ void release(void *pointer) { free(pointer); }

static bool heap_has(size_t bytes) {
  make<<<1, 1>>>(bytes);
  OK(cudaDeviceSynchronize());
  return made;
}

static void the_heap_and_a_reset(void) {
  cudaFuncAttributes attributes;
  char *pooled;
  OK(cudaFuncGetAttributes(&attributes, make));
  CHECK(attributes.constSizeBytes == sizeof constants);
  CHECK(!heap_has(9 << 20) && heap_has(5 << 20));
  INVALID(cudaFree(made));
  release<<<1, 1>>>(made);
  CHECK(heap_has(5 << 20) && !heap_has(5 << 20));
  INVALID(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  OK(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 2 << 20));

  OK(cudaMallocAsync(&pooled, 4, 0));
  release<<<1, 1>>>(device);
  GIVES(cudaErrorIllegalAddress, cudaDeviceSynchronize());
  OK(cudaDeviceReset());
  OK(cudaFree(pooled));
  OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  CHECK(heap_has(15 << 20));
}

int main() {
  OK(cudaMalloc(&device, 4096));
  allocations();
  registration();
  advice();
  copies();
  arrays();
  textures();
  events_and_callbacks();
  the_device();
  the_heap_and_a_reset();
  puts("ok");
}
