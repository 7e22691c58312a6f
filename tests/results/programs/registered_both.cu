// A kernel writes the first half of registered memory while another host thread writes the last
// word.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>
__global__ void slow(volatile int *v) {
  for (int i = 0; i < 3000; i++) v[threadIdx.x] = v[threadIdx.x] + 1;
}
int main() {
  volatile int *host = (int *)aligned_alloc(4096, 8192);
  int *device;
  host[2047] = 0;
  cudaHostRegister((void *)host, 8192, cudaHostRegisterMapped);
  cudaHostGetDevicePointer(&device, (void *)host, 0);
  slow<<<1, 32>>>(device);
  std::thread other([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    host[2047] = 5;
  });
  slow<<<4, 256>>>(device);
  cudaDeviceSynchronize();
  other.join();
  printf("expected 5, got %d %s\n", host[2047], host[2047] == 5 ? "ok" : "WRONG");
  return host[2047] != 5;
}
