// y = 3 A x + 2 B x, a row to a thread: two divergent loads in each step.
// usage: gesummv [rows] [columns]
#include "workload.h"

__host__ __device__ static float row_sum(const float *a, const float *b, const float *x,
                                         int columns) {
  float with_a = 0, with_b = 0;
  for (int j = 0; j < columns; j++) {
    with_a += a[j] * x[j];
    with_b += b[j] * x[j];
  }
  return 3 * with_a + 2 * with_b;
}

__global__ void gesummv(const float *a, const float *b, const float *x, float *y, int rows,
                        int columns) {
  int row = thread_x();
  if (row < rows) y[row] = row_sum(a + row * columns, b + row * columns, x, columns);
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 2);
  int rows = arg(argc, argv, 1, 512), columns = arg(argc, argv, 2, 32),
      n = size_product(rows, columns);
  float *a = random_below<float>(n, 8), *b = random_below<float>(n, 8);
  float *x = random_below<float>(columns, 8), *want = zeros<float>(rows), *y = upload(want, rows);
  float *device_a = upload(a, n), *device_b = upload(b, n), *device_x = upload(x, columns);
  gesummv<<<blocks_for(rows, 256), 256>>>(device_a, device_b, device_x, y, rows, columns);
  for (int i = 0; i < rows; i++) want[i] = row_sum(a + i * columns, b + i * columns, x, columns);
  return expect(y, want, rows);
}
