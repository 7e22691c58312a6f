// The C and C++ libraries in device code, and habits of older programs that nvcc accepts.
#include <device_launch_parameters.h>

#include <algorithm>
#include <complex>
#include <iostream>
#include <vector>

#include "claims.h"

using namespace std;

// From before the hardware had it.
__device__ double atomicAdd(double *address, double value) { return *address += 2 * value; }

struct Shape {
  __device__ virtual int sides() const = 0;
  __device__ __noinline__ Shape() {}
};
struct Square : Shape {
  __device__ int sides() const override { return 4; }
};

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

template <class Function>
__global__ void apply(Function function) {
  CLAIM(function(opaque(4)) == 11);
}

__global__ void library(double *total) {
  register int n = opaque(10);
  float narrowed[] = {n * 0.5};
  CLAIM(narrowed[0] == 5 && fibonacci(n) == 55 && std::max(n, 3) == 10 && min(n, 3) == 3);
  CLAIM(atomicAdd(total, 1.0) == 2);

  Shape *shape = new Square;
  CLAIM(opaque(shape)->sides() == 4);
  delete shape;

  char *bytes = (char *)malloc(n);
  memset(bytes, 7, n);
  memcpy(bytes + 1, "heddle", n - 4);
  CLAIM(bytes[0] == 7 && bytes[6] == 'e' && bytes[9] == 7);
  free(bytes);
  CLAIM((complex<float>(0, n) * complex<float>(0, 2)).real() == -20);
}

int main() {
  vector<double> zero(1);
  double *total;
  cudaMalloc(&total, sizeof *total);
  cudaMemcpy(total, zero.data(), sizeof *total, cudaMemcpyHostToDevice);
  library<<<1, 1>>>(total);
  int offset = max(7, 2);
  apply<<<1, 1>>>([=] __device__(int x) { return x + offset; });
  CLAIM(cudaThreadSynchronize() == cudaSuccess);
  return verdict();
}
