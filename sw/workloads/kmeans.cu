// Lloyd's k-means on feature-major points. In each round the device labels the points, and the host
// moves the centres, which it keeps in constant memory. usage: kmeans [points] [rounds]
#include "workload.h"

#define FEATURES 8
#define CENTRES 4

__constant__ int device_centres[CENTRES][FEATURES];

__host__ __device__ static int closest(const int *points, int n, int i,
                                       const int (*centres)[FEATURES]) {
  int best = 0, least = INT_MAX;
  for (int c = 0; c < CENTRES; c++) {
    int distance = 0;
    for (int f = 0; f < FEATURES; f++) {
      int d = points[f * n + i] - centres[c][f];
      distance += d * d;
    }
    if (distance < least) least = distance, best = c;
  }
  return best;
}

__global__ void kmeans(const int *points, int *label, int n) {
  int i = thread_x();
  if (i < n) label[i] = closest(points, n, i, device_centres);
}

static void move_centres(const int *points, const int *label, int n, int (*centres)[FEATURES]) {
  long sums[CENTRES][FEATURES] = {}, members[CENTRES] = {};
  for (int i = 0; i < n; i++) {
    members[label[i]]++;
    for (int f = 0; f < FEATURES; f++) sums[label[i]][f] += points[f * n + i];
  }
  for (int c = 0; c < CENTRES; c++)
    for (int f = 0; f < FEATURES && members[c]; f++) centres[c][f] = sums[c][f] / members[c];
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 2);
  int n = arg(argc, argv, 1, 1536), rounds = arg(argc, argv, 2, 3);
  int *points = random_below<int>(size_product(n, FEATURES), 1000),
      *device_points = upload(points, n * FEATURES);
  int *got = zeros<int>(n), *want = zeros<int>(n), *label = upload(want, n);
  int centres[CENTRES][FEATURES], host_centres[CENTRES][FEATURES];
  for (int c = 0; c < CENTRES; c++)
    for (int f = 0; f < FEATURES; f++) centres[c][f] = host_centres[c][f] = next_random() % 1000;
  for (int round = 0; round < rounds; round++) {
    CUDA(cudaMemcpyToSymbol(device_centres, centres, sizeof centres));
    kmeans<<<blocks_for(n, 256), 256>>>(device_points, label, n);
    CUDA(cudaMemcpy(got, label, n * sizeof(int), cudaMemcpyDeviceToHost));
    move_centres(points, got, n, centres);
    for (int i = 0; i < n; i++) want[i] = closest(points, n, i, host_centres);
    move_centres(points, want, n, host_centres);
  }
  return expect(label, want, n);
}
