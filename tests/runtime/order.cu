// Streams, events, copies and host functions order work as CUDA's manual says.
#include <pthread.h>
#include <semaphore.h>

#include "check.h"

// Each appends a digit, after so many cycles.
__global__ void append(int *number, int digit, int cycles) {
  for (long long start = clock64(); clock64() - start < cycles;) continue;
  *number = *number * 10 + digit;
}

__global__ void raise_flag(volatile int *flag) { *flag = 1; }

__global__ void await_flag(volatile int *flag) {
  while (!*flag) continue;
}

enum { SLOW = 20000 };

static int *number, *pinned;
static cudaStream_t one, two, apart;

static int take() {
  int value;
  OK(cudaDeviceSynchronize());
  OK(cudaMemcpy(&value, number, sizeof value, cudaMemcpyDeviceToHost));
  OK(cudaMemset(number, 0, sizeof value));
  OK(cudaDeviceSynchronize());
  return value;
}

// This would never end if the second stream had to follow the first.
static void check_side_by_side(cudaStream_t first, cudaStream_t second) {
  await_flag<<<1, 1, 0, first>>>(number);
  raise_flag<<<1, 1, 0, second>>>(number);
  CHECK(take() == 1);
}

static void default_streams() {
  append<<<1, 1, 0, one>>>(number, 1, SLOW);
  append<<<1, 1, 0, cudaStreamLegacy>>>(number, 2, SLOW / 2);
  append<<<1, 1, 0, cudaStreamPerThread>>>(number, 3, 0);
  CHECK(take() == 123);

  cudaStream_t brief;
  OK(cudaStreamCreate(&brief));
  append<<<1, 1, 0, brief>>>(number, 1, SLOW);
  OK(cudaStreamDestroy(brief));
  CHECK(cudaStreamQuery(cudaStreamLegacy) == cudaErrorNotReady);
  append<<<1, 1, 0, cudaStreamLegacy>>>(number, 2, 0);
  CHECK(take() == 12);

  check_side_by_side(one, two);
  check_side_by_side(apart, cudaStreamLegacy);
  check_side_by_side(cudaStreamPerThread, one);
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
  check_side_by_side(0, one);
  int raised = 1;
  await_flag<<<1, 1, 0, one>>>(number);
  OK(cudaMemcpy(number, &raised, sizeof raised, cudaMemcpyHostToDevice));
  CHECK(take() == 1);
#else
  append<<<1, 1, 0, one>>>(number, 1, SLOW);
  append<<<1, 1>>>(number, 2, 0);
  CHECK(take() == 12);
#endif
}

static void *raise_in_own_stream(void *) {
  raise_flag<<<1, 1, 0, cudaStreamPerThread>>>(number);
  return NULL;
}

static void each_thread_has_a_stream() {
  pthread_t thread;
  await_flag<<<1, 1, 0, cudaStreamPerThread>>>(number);
  pthread_create(&thread, NULL, raise_in_own_stream, NULL);
  pthread_join(thread, NULL);
  CHECK(take() == 1);
}

static void events() {
  cudaEvent_t start, end, unrecorded;
  float milliseconds;
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&end));
  OK(cudaEventCreate(&unrecorded));
  OK(cudaEventRecord(start, one));
  append<<<1, 1, 0, one>>>(number, 1, SLOW);
  OK(cudaEventRecord(end, one));
  OK(cudaStreamWaitEvent(apart, end));
  OK(cudaStreamWaitEvent(apart, unrecorded));
  append<<<1, 1, 0, apart>>>(number, 2, 0);

  OK(cudaEventQuery(start));
  CHECK(cudaEventQuery(end) == cudaErrorNotReady && cudaStreamQuery(apart) == cudaErrorNotReady);
  CHECK(cudaEventElapsedTime(&milliseconds, start, end) == cudaErrorNotReady);
  OK(cudaPeekAtLastError());      // not being ready is no error
  OK(cudaEventRecord(end, two));  // a wait keeps the record that it found
  OK(cudaEventDestroy(start));
  while (cudaStreamQuery(apart) == cudaErrorNotReady) continue;
  CHECK(take() == 12);
}

static float time_copies(cudaMemcpyKind second_kind, cudaStream_t second) {
  enum { BYTES = 1 << 20 };
  char *host, *device;
  cudaEvent_t start, end;
  float milliseconds;
  OK(cudaMallocHost(&host, 2 * BYTES));
  OK(cudaMalloc(&device, 2 * BYTES));
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&end));
  OK(cudaEventRecord(start, cudaStreamLegacy));
  OK(cudaMemcpyAsync(device, host, BYTES, cudaMemcpyHostToDevice, one));
  char *to = device + BYTES, *from = host + BYTES;
  if (second_kind == cudaMemcpyDeviceToHost) to = host + BYTES, from = device + BYTES;
  OK(cudaMemcpyAsync(to, from, BYTES, second_kind, second));
  OK(cudaEventRecord(end, cudaStreamLegacy));
  OK(cudaEventSynchronize(end));
  OK(cudaEventElapsedTime(&milliseconds, start, end));
  OK(cudaFreeHost(host));
  OK(cudaFree(device));
  return milliseconds;
}

static void copies() {
  int pageable = 7;
  append<<<1, 1, 0, one>>>(number, 1, SLOW);
  OK(cudaMemcpyAsync(number, &pageable, sizeof(int), cudaMemcpyHostToDevice, one));
  pageable = *pinned = 0;  // the copy has taken the first, and has yet to write the second
  OK(cudaMemcpyAsync(pinned, number, sizeof(int), cudaMemcpyDeviceToHost, one));
  CHECK(cudaStreamQuery(one) == cudaErrorNotReady && *pinned == 0);
  OK(cudaMemcpyAsync(&pageable, number, sizeof(int), cudaMemcpyDeviceToHost, one));
  CHECK(pageable == 7 && *pinned == 7 && take() == 7);

  await_flag<<<1, 1, 0, one>>>(number);
  OK(cudaMemcpyAsync(number, pinned, sizeof(int), cudaMemcpyHostToDevice, two));
  CHECK(take() == 7);

  int engines;
  OK(cudaDeviceGetAttribute(&engines, cudaDevAttrAsyncEngineCount, 0));
  float serial = time_copies(cudaMemcpyDeviceToHost, one);
  CHECK(serial > 0.05f && time_copies(cudaMemcpyHostToDevice, two) == serial);
  CHECK(time_copies(cudaMemcpyDeviceToHost, two) == serial / engines);
}

static sem_t gate;
static cudaError_t heard;

static void wait_at_gate(void *) { sem_wait(&gate); }
static void append_five(void *number) { *(int *)number = *(int *)number * 10 + 5; }
static void make_call(void *) { heard = cudaStreamQuery(one); }
static void hear(cudaStream_t, cudaError_t status, void *) { heard = status; }

static void host_functions() {
  *pinned = 0;
  sem_init(&gate, 0, 0);
  OK(cudaLaunchHostFunc(one, wait_at_gate, NULL));
  append<<<1, 1, 0, one>>>(pinned, 2, 0);
  OK(cudaLaunchHostFunc(one, append_five, pinned));
  OK(cudaLaunchHostFunc(one, make_call, NULL));
  append<<<1, 1, 0, one>>>(pinned, 3, 0);
  append<<<1, 1, 0, two>>>(pinned, 1, SLOW);
  OK(cudaStreamSynchronize(two));
  CHECK(*pinned == 1);
  sem_post(&gate);
  OK(cudaStreamSynchronize(one));
  CHECK(*pinned == 1253 && heard == cudaErrorNotPermitted);
}

static void priorities() {
  int least, greatest, priority;
  cudaStream_t urgent;
  OK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  OK(cudaStreamCreateWithPriority(&urgent, 0, -100));
  OK(cudaStreamGetPriority(urgent, &priority));
  CHECK(greatest < least && priority == greatest);
}

// A fault is not its launch's error, but that of the first wait. It ends the other streams too.
static void a_fault_comes_late() {
  *pinned = 0;
  await_flag<<<1, 1, 0, two>>>(number);
  append<<<1, 1, 0, one>>>(NULL, 1, 0);
  append<<<1, 1, 0, one>>>(pinned, 1, 0);
  OK(cudaLaunchHostFunc(one, append_five, pinned));
  OK(cudaStreamAddCallback(one, hear, NULL, 0));
  OK(cudaGetLastError());
  GIVES(cudaErrorIllegalAddress, cudaStreamSynchronize(one));
  CHECK(*pinned == 0 && heard == cudaErrorIllegalAddress);
  GIVES(cudaErrorIllegalAddress, cudaStreamQuery(two));
  OK(cudaDeviceReset());
  OK(cudaMalloc(&number, sizeof(int)));
  append<<<1, 1>>>(number, 4, 0);
  CHECK(take() == 4);
}

int main() {
  OK(cudaMalloc(&number, sizeof(int)));
  OK(cudaMallocHost(&pinned, sizeof(int)));
  OK(cudaStreamCreate(&one));
  OK(cudaStreamCreate(&two));
  OK(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));
  default_streams();
  each_thread_has_a_stream();
  events();
  copies();
  host_functions();
  priorities();
  a_fault_comes_late();
  puts("ok");
}
