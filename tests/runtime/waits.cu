// usage: waits HOW [SEED]. The ways in which a host and its kernels wait for each other. A seed
// adds sleeps of up to 30 ms, which must change no cycle.
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include <initializer_list>

#include "check.h"

__global__ void toil(float *values, int rounds) {
  float *value = values + blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = 0; i < rounds; i++) *(volatile float *)value += 1;
}

__global__ void raise_flag(volatile int *flag) {
  *flag = 1;
  __threadfence_system();
}

__global__ void await_flag(volatile int *flag) {
  while (!*flag) continue;
}

__global__ void idle(int cycles) {
  for (long long start = clock64(); !threadIdx.x && clock64() - start < cycles;) continue;
  __syncthreads();
}

__global__ void converse(volatile int *flags, int rounds) {
  for (int i = 1; i <= rounds; i++) {
    flags[0] = i;
    __threadfence_system();
    while (flags[1] != i) continue;
  }
}

__global__ void greet() { printf("ok\n"); }

static unsigned seed;
static int *flags;  // in mapped memory
static cudaStream_t streams[2];

static void dawdle(unsigned place) {
  unsigned mixed = seed * 7919 + place;
  if (seed) usleep(rand_r(&mixed) % 30000);
}

static void launch_toil(cudaStream_t stream, int blocks, int rounds) {
  float *values;
  OK(cudaMalloc(&values, blocks * 64 * sizeof(float)));
  toil<<<blocks, 64, 0, stream>>>(values, rounds);
}

static void *race(void *number) {
  unsigned own = (unsigned)(size_t)number;
  cudaStream_t stream;
  dawdle(own);
  OK(cudaStreamCreate(&stream));
  for (unsigned i = 1; i <= 3; i++) {
    launch_toil(i == 2 ? 0 : stream, 1 + own, 3 * i);
    dawdle(10 * i + own);
    if (own % 2) OK(cudaStreamSynchronize(stream));
    while (cudaStreamQuery(stream) == cudaErrorNotReady) continue;
  }
  return NULL;
}

static void threads() {
  pthread_t racers[4];
  for (size_t i = 0; i < 4; i++) pthread_create(&racers[i], NULL, race, (void *)i), dawdle(100 + i);
  launch_toil(0, 1, 1);
  for (size_t i = 0; i < 4; i++) pthread_join(racers[i], NULL);
}

static void polls() {
  launch_toil(streams[0], 2, 40);
  dawdle(1);
  launch_toil(streams[1], 2, 5);
  for (unsigned i = 0; cudaStreamQuery(streams[1]) == cudaErrorNotReady; i++) dawdle(i);
  launch_toil(streams[1], 3, 5);
  while (cudaStreamQuery(streams[1]) || cudaStreamQuery(streams[0])) continue;
}

static void host_sets() {
  await_flag<<<1, 1, 0, streams[0]>>>(flags);
  launch_toil(streams[1], 2, 5);
  OK(cudaStreamSynchronize(streams[1]));
  dawdle(1);
  *flags = 1;
}

static void *set_later(void *) {
  dawdle(1);
  return *flags = 1, (void *)0;
}

static void thread_sets() {
  pthread_t thread;
  pthread_create(&thread, NULL, set_later, NULL);
  await_flag<<<1, 1>>>(flags);
  OK(cudaDeviceSynchronize());
}

static void host_spins() {
  raise_flag<<<1, 1, 0, streams[0]>>>(flags);
  await_flag<<<1, 1, 0, streams[0]>>>(flags + 1);
  dawdle(1);
  launch_toil(streams[1], 2, 5);
  while (!*(volatile int *)flags) continue;
  dawdle(2);
  launch_toil(streams[1], 3, 5);
  flags[1] = 1;
}

static void *answer(void *) {
  for (int i = 1; i <= 5; i++) {
    while (*(volatile int *)flags != i) cudaPeekAtLastError();
    dawdle(i);
    *(volatile int *)(flags + 1) = i;
  }
  return NULL;
}

static void host_answers() {
  converse<<<1, 1>>>(flags, 5);
  answer(NULL);
}

static void thread_answers() {
  pthread_t thread;
  pthread_create(&thread, NULL, answer, NULL);
  converse<<<1, 1>>>(flags, 5);
  OK(cudaDeviceSynchronize());
}

static sem_t told;

static void tell(void *) { dawdle(1), sem_post(&told); }

static void host_blocks() {
  sem_init(&told, 0, 0);
  launch_toil(streams[0], 2, 5);
  OK(cudaLaunchHostFunc(streams[0], tell, NULL));
  launch_toil(streams[1], 2, 40);
  dawdle(2);
  sem_wait(&told);
  launch_toil(streams[0], 3, 5);
}

// It pauses for longer than the runtime's own threads stay, and then needs them again.
static void *outlive_main(void *) {
  host_blocks();
  OK(cudaDeviceSynchronize());
  usleep(250000);
  host_blocks();
  greet<<<1, 1>>>();
  return NULL;
}

static void main_ends() {
  pthread_t thread;
  pthread_create(&thread, NULL, outlive_main, NULL);
  pthread_exit(NULL);
}

static void *sleep_long(void *) { return sleep(1000), (void *)0; }

static void bystander() {
  pthread_t thread;
  pthread_create(&thread, NULL, sleep_long, NULL);
  for (int i = 0; i < 100; i++) {
    launch_toil(0, 1, 1);
    OK(cudaDeviceSynchronize());
  }
}

static void halves(cudaStream_t first, cudaStream_t second) {
  cudaDeviceProp device;
  OK(cudaGetDeviceProperties(&device, 0));
  for (cudaStream_t stream : {first, second})
    idle<<<device.multiProcessorCount, device.maxThreadsPerMultiProcessor / 2, 0, stream>>>(20000);
}

// A long kernel of many waves, then a short one in an urgent stream, and a copy beside them.
static void urgent() {
  cudaStream_t first;
  void *device, *host;
  OK(cudaStreamCreateWithPriority(&first, 0, -1));
  OK(cudaMalloc(&device, 1 << 16));
  OK(cudaMallocHost(&host, 1 << 16));
  idle<<<24, 1024, 0, streams[0]>>>(3000);
  idle<<<4, 1024, 0, first>>>(3000);
  OK(cudaMemcpyAsync(device, host, 1 << 16, cudaMemcpyHostToDevice, streams[1]));
}

static void block_for_ever(void *) {
  sem_init(&told, 0, 0);
  sem_wait(&told);
}

int main(int argc, char **argv) {
  const char *how = argv[1];
  seed = argc > 2 ? atoi(argv[2]) : 0;
  OK(cudaHostAlloc(&flags, 2 * sizeof(int), cudaHostAllocMapped));
  for (cudaStream_t &stream : streams) OK(cudaStreamCreate(&stream));
  if (!strcmp(how, "threads")) threads();
  if (!strcmp(how, "polls")) polls();
  if (!strcmp(how, "host_sets")) host_sets();
  if (!strcmp(how, "thread_sets")) thread_sets();
  if (!strcmp(how, "host_spins")) host_spins();
  if (!strcmp(how, "host_answers")) host_answers();
  if (!strcmp(how, "thread_answers")) thread_answers();
  if (!strcmp(how, "host_blocks")) host_blocks();
  if (!strcmp(how, "main_ends")) main_ends();
  if (!strcmp(how, "bystander")) bystander();
  if (!strcmp(how, "urgent")) urgent();
  if (!strcmp(how, "apart")) halves(streams[0], streams[1]);
  if (!strcmp(how, "in_line")) halves(streams[0], streams[0]);
  if (!strcmp(how, "stuck")) {  // the flag's kernel is behind the one that waits for it
    await_flag<<<1, 1, 0, streams[0]>>>(flags);
    raise_flag<<<1, 1, 0, streams[0]>>>(flags);
  }
  if (!strcmp(how, "blocked")) OK(cudaLaunchHostFunc(streams[0], block_for_ever, NULL));
  if (!strcmp(how, "many"))
    for (int i = 0; i < atoi(argv[2]); i++) raise_flag<<<1, 1, 0, streams[i % 2]>>>(flags);
  greet<<<1, 1>>>();  // it is left for the exit
  if (!strcmp(how, "flees")) _exit(0);
}
