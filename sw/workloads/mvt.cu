// x1 += A y1 and x2 += A' y2, for a batch of square matrices. The first product's loads diverge
// and the second's coalesce. usage: mvt [matrices] [order]
#include "workload.h"

// Element i of the batch's result, for A with these strides between rows and between columns.
__host__ __device__ static float product(const float *a, const float *y, int n, int i,
                                         int row_stride, int column_stride) {
  int first = i / n * n;
  const float *row = a + first * n + (i - first) * row_stride;
  float sum = 0;
  for (int j = 0; j < n; j++) sum += row[j * column_stride] * y[first + j];
  return sum;
}

__global__ void straight(const float *a, const float *y, float *x, int n, int count) {
  int i = thread_x();
  if (i < count) x[i] += product(a, y, n, i, n, 1);
}

__global__ void transposed(const float *a, const float *y, float *x, int n, int count) {
  int i = thread_x();
  if (i < count) x[i] += product(a, y, n, i, 1, n);
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 2);
  int matrices = arg(argc, argv, 1, 20), n = arg(argc, argv, 2, 32),
      count = size_product(matrices, n);
  float *a = random_below<float>(size_product(count, n), 8), *y = random_below<float>(2 * count, 8);
  float *want = random_below<float>(2 * count, 8), *x = upload(want, 2 * count);
  float *device_a = upload(a, count * n), *device_y = upload(y, 2 * count);
  straight<<<blocks_for(count, 256), 256>>>(device_a, device_y, x, n, count);
  transposed<<<blocks_for(count, 256), 256>>>(device_a, device_y + count, x + count, n, count);
  for (int i = 0; i < count; i++) {
    want[i] += product(a, y, n, i, n, 1);
    want[count + i] += product(a, y + count, n, i, 1, n);
  }
  return expect(x, want, 2 * count);
}
