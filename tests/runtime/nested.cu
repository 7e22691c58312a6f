// Kernels that launch kernels.
#include "check.h"

struct Padded {
  char small;
  double large;
};

namespace inner {
static __global__ void append(int *number, int digit, int cycles) {
  for (long long start = clock64(); clock64() - start < cycles;) continue;
  *number = *number * 10 + digit;
}
}  // namespace inner
using inner::append;

template <class T>
__global__ void store(T *to, char before, Padded value) {
  *to = (T)(before + value.small + value.large);
}

template <int DIGIT>
__global__ void append_fixed(int *number, int *none) {
  *number = *number * 10 + DIGIT + (none != NULL);
}

__global__ void append_some(int *number, short digit) { *number = *number * 10 + digit; }
__global__ void append_some(int *number, short tens, short units) {
  *number = *number * 100 + tens * 10 + units;
}

// Each grid counts itself, and launches two more.
__global__ void branch(int *count, int depth) {
  atomicAdd(count, 1);
  for (int i = 0; depth && i < 2; i++)
    branch<<<1, 1, 0, cudaStreamFireAndForget>>>(count, depth - 1);
}

#define APPEND(digit, stream) inner::append<<<1, 1, 0, stream>>>(number, digit, 2000 * (9 - digit))

__global__ void in_order(int *number) {
  const char *text = "append<<<1, 1>>>() {";  // neither this <<<nor>>> that is a launch }
  APPEND(6, cudaStreamTailLaunch);
  append_fixed<7><<<1, 1, 0, cudaStreamTailLaunch>>>(number, NULL);
  *number = text[6] == '<';
  append_some<<<1, 1>>>(number, 2.0);
  APPEND(3, 0);
  cudaStream_t stream;
  cudaEvent_t event;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  cudaEventRecord(event, 0);
  cudaStreamWaitEvent(stream, event, 0);
  APPEND(4, stream);
  APPEND(5, stream);
  cudaMemcpyAsync(number + 1, number, sizeof(int), cudaMemcpyDeviceToDevice, stream);
  cudaStreamDestroy(stream);
}

__device__ void store_both(float *real, int *whole) {
  store<<<1, 1>>>(real, (char)1, Padded{2, 0.5});
  if (whole) store<int><<<dim3(1, 1), 1>>>(whole, 1, Padded{2, 4});
}

__global__ void with_arguments(float *real, int *whole) { store_both(real, whole); }

__global__ void refused(int *errors) {
  cudaStream_t stream;
  append<<<1, 2048>>>(errors, 0, 0);
  errors[0] = cudaGetLastError();
  errors[1] = cudaGetLastError();
  errors[2] = cudaStreamCreateWithFlags(&stream, cudaStreamDefault);
  for (int i = 0; i < 9; i++) append<<<1, 1, 0, cudaStreamTailLaunch>>>(errors + 4, 1, 0);
  errors[3] = cudaPeekAtLastError();
}

__global__ void faulty() { append<<<1, 1>>>(NULL, 0, 0); }

int main() {
  int *number;
  OK(cudaMallocManaged(&number, 5 * sizeof(int)));
  in_order<<<1, 1>>>(number);
  append<<<1, 1>>>(number, 8, 0);
  OK(cudaDeviceSynchronize());
  CHECK(number[0] == 12345678 && number[1] == 12345);

  number[0] = 0;
  branch<<<1, 2>>>(number, 3);
  with_arguments<<<1, 1>>>((float *)number + 1, number + 2);
  OK(cudaStreamSynchronize(0));
  CHECK(number[0] == 2 * 15 && ((float *)number)[1] == 3.5f && number[2] == 7);

  OK(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 8));
  refused<<<1, 1>>>(number);
  OK(cudaDeviceSynchronize());
  CHECK(number[0] == cudaErrorInvalidConfiguration && number[1] == cudaSuccess);
  CHECK(number[2] == cudaErrorInvalidValue && number[3] == cudaErrorLaunchPendingCountExceeded);
  CHECK(number[4] == 11111111);

  faulty<<<1, 1>>>();
  GIVES(cudaErrorIllegalAddress, cudaDeviceSynchronize());
  OK(cudaDeviceReset());
  puts("ok");
}
