// The rank-k update C = 3 A A' + 2 C. A warp shares one row of A, and its lanes each walk another.
// usage: syrk [order, a multiple of 32] [rank]
#include "workload.h"

__host__ __device__ static void update(const float *a, float *c, int n, int rank, int i, int j) {
  float sum = 0;
  for (int k = 0; k < rank; k++) sum += a[i * rank + k] * a[j * rank + k];
  c[i * n + j] = 3 * sum + 2 * c[i * n + j];
}

__global__ void syrk(const float *a, float *c, int n, int rank) {
  update(a, c, n, rank, thread_y(), thread_x());
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 2);
  int n = multiple_arg(argc, argv, 1, 32, 32), rank = arg(argc, argv, 2, 32);
  float *a = random_below<float>(size_product(n, rank), 8),
        *want = random_below<float>(size_product(n, n), 8);
  float *c = upload(want, n * n);
  syrk<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(upload(a, n * rank), c, n, rank);
  for (int i = 0; i < n * n; i++) update(a, want, n, rank, i / n, i % n);
  return expect(c, want, n * n);
}
