// A seven-point stencil in three dimensions, one launch a step. A thread climbs a column, keeping
// the planes below and above in registers.
// usage: stencil [side, a multiple of 32] [inner planes] [steps]
#include "workload.h"

__host__ __device__ static void climb(const float *in, float *out, int x, int y, int n,
                                      int planes) {
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
  int plane = n * n, i = plane + y * n + x;
  float below = in[i - plane], here = in[i];
  for (int z = 1; z < planes - 1; z++, i += plane) {
    float above = in[i + plane];
    out[i] =
        0.25f * here + 0.125f * (below + above + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
    below = here, here = above;
  }
}

__global__ void stencil(const float *in, float *out, int n, int planes) {
  climb(in, out, thread_x(), thread_y(), n, planes);
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 3);
  int n = multiple_arg(argc, argv, 1, 32, 32), planes = 2 + arg(argc, argv, 2, 4);
  int steps = arg(argc, argv, 3, 3), cells = size_product(n, n, planes);
  float *host[2] = {random_below<float>(cells, 256), zeros<float>(cells)};
  float *device[2] = {upload(host[0], cells), upload(host[1], cells)};
  for (int s = 0; s < steps; s++) {
    stencil<<<dim3(n / 32, n / 4), dim3(32, 4)>>>(device[s % 2], device[1 - s % 2], n, planes);
    for (int i = 0; i < n * n; i++) climb(host[s % 2], host[1 - s % 2], i % n, i / n, n, planes);
  }
  return expect(device[steps % 2], host[steps % 2], cells, 1e-6);
}
