// A five-point stencil, one kernel a step: regular reuse between kernels.
// usage: jacobi [side] [steps]
#include "check.h"

__host__ __device__ static void relax(const float *in, float *out, int x, int y, int n) {
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
  int i = y * n + x;
  out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

__global__ void jacobi(const float *in, float *out, int n) {
  relax(in, out, blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y, n);
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 2);
  int n = arg(argc, argv, 1, 64), steps = arg(argc, argv, 2, 3);
  float *host[2] = {random_below<float>(size_product(n, n), 256), zeros<float>(n * n)};
  float *device[2] = {upload(host[0], n * n), upload(host[1], n * n)};
  for (int s = 0; s < steps; s++) {
    jacobi<<<dim3((n + 31) / 32, (n + 7) / 8), dim3(32, 8)>>>(device[s % 2], device[1 - s % 2], n);
    for (int i = 0; i < n * n; i++) relax(host[s % 2], host[1 - s % 2], i % n, i / n, n);
  }
  return expect(device[steps % 2], host[steps % 2], n * n, 1e-6);
}
