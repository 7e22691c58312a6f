// cudaMemset through cudaGetSymbolAddress of a __managed__ variable.
#include <cstdio>
__managed__ int total = 100;
__global__ void count() { atomicAdd(&total, 1); }
int main() {
  void *address;
  cudaGetSymbolAddress(&address, total);
  cudaError_t status = cudaMemset(address, 0, sizeof(int));
  count<<<1, 32>>>();
  cudaDeviceSynchronize();
  printf("expected 32, got %d (%s) %s\n", total, cudaGetErrorName(status),
         total == 32 ? "ok" : "WRONG");
  return total != 32;
}
