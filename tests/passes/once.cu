// Has every kind of effect that a second run of a kernel, or of the program, would show.
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>

__device__ int count, *block;

__device__ __noinline__ int next(int *value) { return ++*value; }

__global__ void step(int *device, int *managed, int *pinned, char *file) {
  printf("%d\n", next(&count));
  ++*device, ++*managed, ++*pinned, ++*file;
  free(block);  // a second time is a fault
  block = (int *)malloc(4);
}

__global__ void store(int *p, int value) { *p = value; }

static volatile sig_atomic_t signals;

int main() {
  FILE *log = fopen("log", "a");
  fputs("ran\n", log);  // still in the buffer when the kernels run
  signal(SIGCHLD, [](int) { signals = signals + 1; });
  int *device, *managed, *pinned, on_device, in_variable;
  char *file = (char *)mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED, open("mapped", O_RDWR), 0);
  if (cudaMalloc(&device, 4) || cudaMemset(device, 0, 4) || cudaMallocManaged(&managed, 4) ||
      cudaMallocHost(&pinned, 4) || cudaHostRegister(file, 1, cudaHostRegisterMapped))
    return 1;
  *managed = *pinned = 0;
  signals = 0;
  for (int i = 0; i < 3; i++) step<<<1, 1>>>(device, managed, pinned, file);
  cudaMemcpy(&on_device, device, 4, cudaMemcpyDeviceToHost);
  cudaMemcpyFromSymbol(&in_variable, count, 4);
  printf("%d %d %d %d, %d signals\n", on_device, in_variable, *managed, *pinned, (int)signals);

  store<<<1, 1>>>(NULL, 1);
  puts(cudaGetErrorString(cudaDeviceSynchronize()));
  if (cudaDeviceReset() || cudaMallocManaged(&managed, 4)) return 1;
  store<<<1, 1>>>(managed, 4);
  cudaDeviceSynchronize();
  printf("%d\n", *managed);
}
