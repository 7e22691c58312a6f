// Pull-style PageRank on a graph of skewed degrees: irregular reuse and load imbalance.
// usage: pagerank [vertices] [steps]
#include "check.h"

__host__ __device__ static float gather(const int *start, const int *source, const float *rank,
                                        int v) {
  float sum = 0;
  for (int e = start[v]; e < start[v + 1]; e++) sum += rank[source[e]];
  return 0.15f + 0.85f * sum / (start[v + 1] - start[v]);
}

__global__ void pagerank(const int *start, const int *source, const float *in, float *out, int n) {
  int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v < n) out[v] = gather(start, source, in, v);
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 2);
  int n = arg(argc, argv, 1, 768), steps = arg(argc, argv, 2, 3);
  int *start = zeros<int>(n + 1);
  for (int v = 0; v < n; v++) start[v + 1] = start[v] + 1 + 48 / (1 + next_random() % 24);
  int *source = zeros<int>(start[n]);
  for (int v = 0; v < n; v++)
    for (int e = start[v]; e < start[v + 1]; e++) source[e] = (v + next_random() % 1024) % n;
  float *host[2] = {random_below<float>(n, 4), zeros<float>(n)};
  float *device[2] = {upload(host[0], n), upload(host[1], n)};
  int *device_start = upload(start, n + 1), *device_source = upload(source, start[n]);
  for (int s = 0; s < steps; s++) {
    pagerank<<<(n + 127) / 128, 128>>>(device_start, device_source, device[s % 2],
                                       device[1 - s % 2], n);
    for (int v = 0; v < n; v++) host[1 - s % 2][v] = gather(start, source, host[s % 2], v);
  }
  return expect(device[steps % 2], host[steps % 2], n, 1e-5);
}
