// Uses the runtime API, rightly and wrongly, and checks each answer against CUDA's documentation.
#include <cuda.h>
#include <cuda_runtime.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../runtime/check.h"

enum { N = 64 };

__global__ void add(int *p, int value) { p[threadIdx.x] += value; }
__global__ void sum(const int *in, int *out) { atomicAdd(out, in[threadIdx.x]); }

static int fetch(const int *device) {
  int value;
  OK(cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost));
  return value;
}

static int *zeros(void) {
  int *p;
  OK(cudaMalloc(&p, N * sizeof *p));
  OK(cudaMemset(p, 0, N * sizeof *p));
  return p;
}

static void allocation(void) {
  size_t before, after, total;
  int *p, host[N + 1] = {};
  OK(cudaMemGetInfo(&before, &total));
  p = zeros();
  OK(cudaMemGetInfo(&after, &total));
  CHECK(after < before && before <= total);
  size_t driver_free, driver_total;
  CHECK(cuMemGetInfo(&driver_free, &driver_total) == CUDA_SUCCESS);
  CHECK(driver_free == after && driver_total == total);
  GIVES(cudaErrorInvalidValue, cudaMemcpy(p, host, sizeof host, cudaMemcpyHostToDevice));
  GIVES(cudaErrorInvalidValue, cudaMemcpy(host, p, 4, cudaMemcpyHostToDevice));
  GIVES(cudaErrorInvalidMemcpyDirection, cudaMemcpy(p, host, 4, (cudaMemcpyKind)7));
  OK(cudaMemset(p, 1, 8));
  OK(cudaMemcpy(p + 5, p + 1, 4, cudaMemcpyDefault));
  CHECK(fetch(p + 5) == 0x01010101 && fetch(p + 2) == 0);
  GIVES(cudaErrorInvalidValue, cudaFree(p + 1));
  GIVES(cudaErrorInvalidValue, cudaFreeHost(p));
  OK(cudaFree(p));
  GIVES(cudaErrorInvalidValue, cudaFree(p));
  OK(cudaFree(NULL));
  CHECK(cudaMalloc(&p, total + 1) == cudaErrorMemoryAllocation);
  CHECK(cudaPeekAtLastError() == cudaErrorMemoryAllocation && cudaGetLastError() != cudaSuccess);
  CHECK(cudaGetLastError() == cudaSuccess);
}

static cudaMemoryType type_of(const void *pointer) {
  cudaPointerAttributes attributes;
  OK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type;
}

// The host and kernels take turns on the same words.
static void take_turns(int *host, int *device) {
  for (int turn = 1; turn <= 3; turn++) {
    host[7] = 10 * turn;
    add<<<1, N>>>(device, turn);
    OK(cudaDeviceSynchronize());
    CHECK(host[7] == 11 * turn);
  }
}

__managed__ int managed_words[N] = {5};

static void shared_with_the_host(void) {
  static int own[N];
  int *managed, *pinned, *mapped;
  OK(cudaMallocManaged(&managed, sizeof own));
  take_turns(managed, managed);
  OK(cudaHostAlloc(&pinned, sizeof own, cudaHostAllocMapped));
  take_turns(pinned, pinned);
  CHECK(managed_words[0] == 5);
  take_turns(managed_words, managed_words);
  CHECK(type_of(own) == cudaMemoryTypeUnregistered && type_of(managed) == cudaMemoryTypeManaged);
  OK(cudaHostRegister(own, sizeof own, cudaHostRegisterMapped));
  GIVES(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(own + 1, 4, 0));
  OK(cudaHostGetDevicePointer(&mapped, own, 0));
  take_turns(own, mapped);
  CHECK(type_of(own) == cudaMemoryTypeHost && type_of(zeros()) == cudaMemoryTypeDevice);
  OK(cudaHostUnregister(own));
  GIVES(cudaErrorHostMemoryNotRegistered, cudaHostUnregister(own));
  OK(cudaFreeHost(pinned));

  memset(managed, 0, sizeof own);
  OK(cudaMemAdvise(managed, sizeof own, cudaMemAdviseSetReadMostly, cudaMemLocation{}));
  for (int value = 0; value < 40; value++) {  // often enough to come back to every SM
    int *total = zeros();
    managed[3] = value / 20;
    sum<<<1, N>>>(managed, total);
    CHECK(fetch(total) == value / 20);
  }
}

static void pitched_and_arrays(void) {
  short in[3][4][5], out[3][4][5] = {};
  for (int i = 0; i < 60; i++) (&in[0][0][0])[i] = i;
  cudaPitchedPtr volume;
  OK(cudaMalloc3D(&volume, make_cudaExtent(10, 4, 3)));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(in, 10, 5, 4);
  copy.dstPtr = volume;
  copy.extent = make_cudaExtent(10, 4, 3);
  copy.kind = cudaMemcpyDefault;
  OK(cudaMemcpy3D(&copy));
  OK(cudaMemset2D(volume.ptr, volume.pitch, 0, 2, 2));
  OK(cudaMemcpy2D(out, 10, volume.ptr, volume.pitch, 10, 12, cudaMemcpyDeviceToHost));
  CHECK(out[0][1][0] == 0 && out[0][1][1] == 6 && out[0][2][0] == 10 && out[2][3][4] == 59);
  GIVES(cudaErrorInvalidPitchValue, cudaMemcpy2D(out, 8, in, 10, 10, 2, cudaMemcpyDefault));

  cudaArray_t array;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<short>();
  OK(cudaMalloc3DArray(&array, &format, make_cudaExtent(2, 2, 2)));
  copy.srcPos = make_cudaPos(6, 2, 1);  // bytes, while the array's width counts texels
  copy.dstPtr = cudaPitchedPtr{};
  copy.dstArray = array;
  copy.extent = make_cudaExtent(2, 2, 2);
  OK(cudaMemcpy3D(&copy));
  OK(cudaMemcpy2DFromArray(out, 10, array, 2, 0, 2, 2, cudaMemcpyDeviceToHost));
  CHECK(out[0][0][0] == in[1][2][4] && out[0][1][0] == in[1][3][4]);
  copy.dstPos.x = 1;
  GIVES(cudaErrorInvalidValue, cudaMemcpy3D(&copy));
  OK(cudaFreeArray(array));
}

__constant__ int factors[2] = {2, 3};
__device__ int product = 1;
__global__ void multiply() { product *= factors[0] * factors[1]; }

static void symbols(void) {
  int seven = 7, value, *address;
  OK(cudaMemcpyToSymbol(factors, &seven, 4, 4));
  multiply<<<1, 1>>>();
  OK(cudaMemcpyFromSymbol(&value, product, 4));
  OK(cudaGetSymbolAddress((void **)&address, product));
  CHECK(value == 14 && fetch(address) == 14);
  GIVES(cudaErrorInvalidValue, cudaMemcpyToSymbol(factors, &seven, 4, 8));
  OK(cudaMemcpyFromSymbol(&value, "factors", 4));
  CHECK(value == 2);
  GIVES(cudaErrorInvalidSymbol, cudaMemcpyToSymbol(seven, &seven, 4));
}

static void streams_and_events(void) {
  cudaStream_t stream;
  cudaEvent_t start, middle, end;
  float first, both;
  int *p = zeros(), calls = 0;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&middle));
  OK(cudaEventCreate(&end));
  OK(cudaEventRecord(start, stream));
  GIVES(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&first, start, end));
  add<<<1, N, 0, stream>>>(p, 1);
  OK(cudaEventRecord(middle, stream));
  add<<<1, N, 0, stream>>>(p, 1);
  OK(cudaLaunchHostFunc(stream, [](void *count) { ++*(int *)count; }, &calls));
  OK(cudaEventRecord(end, stream));
  OK(cudaEventSynchronize(end));
  OK(cudaEventElapsedTime(&first, start, middle));
  OK(cudaEventElapsedTime(&both, start, end));
  CHECK(0 < first && first < both && both < 0.1f && calls == 1 && fetch(p) == 2);
  OK(cudaStreamDestroy(stream));
  GIVES(cudaErrorInvalidResourceHandle, cudaStreamSynchronize(stream));
}

static void device_and_kernels(void) {
  cudaDeviceProp device;
  cudaFuncAttributes kernel;
  int value;
  OK(cudaGetDeviceProperties(&device, 0));
  OK(cudaDeviceGetAttribute(&value, cudaDevAttrClockRate, 0));
  CHECK(sizeof device == 1008 && device.multiProcessorCount == 15 && value == 700000);
  CHECK(device.maxBlocksPerMultiProcessor == 8 && device.sharedMemPerBlock == 48 << 10);
  GIVES(cudaErrorInvalidDevice, cudaSetDevice(1));
  OK(cudaFuncGetAttributes(&kernel, add));
  CHECK(kernel.maxThreadsPerBlock == 1024 && kernel.numRegs > 0);
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, add, 512, 0));
  CHECK(value == 3);
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, add, 32, 20000));
  CHECK(value == 2);
  add<<<1, N, 1 << 20>>>(NULL, 1);
  CHECK(cudaGetLastError() == cudaErrorInvalidValue);
}

static void *count_to_fifty(void *p) {
  for (int i = 0; i < 50; i++) add<<<1, N>>>((int *)p, 1);
  cudaSetDevice(1);  // an error that only this thread may see
  return NULL;
}

static void host_threads(void) {
  pthread_t threads[4];
  int *p = zeros();
  for (pthread_t &thread : threads) pthread_create(&thread, NULL, count_to_fifty, p);
  for (pthread_t &thread : threads) pthread_join(thread, NULL);
  CHECK(cudaGetLastError() == cudaSuccess && fetch(p + N - 1) == 200);
}

static void a_fault_lasts_until_a_reset(void) {
  int *p;
  add<<<1, N>>>(NULL, 1);
  GIVES(cudaErrorIllegalAddress, cudaDeviceSynchronize());
  GIVES(cudaErrorIllegalAddress, cudaMalloc(&p, 4));
  OK(cudaDeviceReset());
  symbols();  // which start afresh
}

int main() {
  allocation();
  shared_with_the_host();
  pitched_and_arrays();
  symbols();
  streams_and_events();
  device_and_kernels();
  host_threads();
  a_fault_lasts_until_a_reset();
  puts("ok");
}
