// The assignment step of k-means on point-major data: divergent loads that each warp reuses.
// usage: nearest [points] [features] [centres]
#include "check.h"

__host__ __device__ static int closest(const float *point, const float *centres, int features,
                                       int k) {
  int best = 0;
  float least = 1e30f;
  for (int c = 0; c < k; c++) {
    float distance = 0;
    for (int f = 0; f < features; f++) {
      float d = point[f] - centres[c * features + f];
      distance += d * d;
    }
    if (distance < least) least = distance, best = c;
  }
  return best;
}

__global__ void nearest(const float *points, const float *centres, int *label, int n, int features,
                        int k) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) label[i] = closest(points + i * features, centres, features, k);
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 3);
  int n = arg(argc, argv, 1, 512), features = arg(argc, argv, 2, 20), k = arg(argc, argv, 3, 4);
  float *points = random_below<float>(size_product(n, features), 64),
        *centres = random_below<float>(size_product(k, features), 64);
  int *want = zeros<int>(n), *label = upload(want, n);
  float *device_points = upload(points, n * features),
        *device_centres = upload(centres, k * features);
  nearest<<<(n + 255) / 256, 256>>>(device_points, device_centres, label, n, features, k);
  for (int i = 0; i < n; i++) want[i] = closest(points + i * features, centres, features, k);
  return expect(label, want, n);
}
