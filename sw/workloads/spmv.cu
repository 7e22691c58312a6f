// A banded sparse matrix in compressed rows times a vector, a row to a thread. Lanes walk separate
// stretches of the matrix, and gather from the vector. usage: spmv [rows] [mean entries a row]
#include "workload.h"

#define BAND 256

__host__ __device__ static float row_sum(const int *start, const int *column, const float *value,
                                         const float *x, int row) {
  float sum = 0;
  for (int e = start[row], end = start[row + 1]; e < end; e++) sum += value[e] * x[column[e]];
  return sum;
}

__global__ void spmv(const int *start, const int *column, const float *value, const float *x,
                     float *y, int rows) {
  int row = thread_x();
  if (row < rows) y[row] = row_sum(start, column, value, x, row);
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 2);
  int rows = arg(argc, argv, 1, 768), mean = arg(argc, argv, 2, 12);
  int *start = zeros<int>(rows + 1);
  for (int i = 0; i < rows; i++) start[i + 1] = start[i] + mean / 2 + next_random() % (mean + 1);
  int n = start[rows], *column = zeros<int>(n);
  for (int i = 0; i < rows; i++)
    for (int e = start[i]; e < start[i + 1]; e++) column[e] = (i + next_random() % BAND) % rows;
  float *value = random_below<float>(n, 8), *x = random_below<float>(rows, 8);
  float *want = zeros<float>(rows), *y = upload(want, rows);
  int *device_start = upload(start, rows + 1), *device_column = upload(column, n);
  float *device_value = upload(value, n), *device_x = upload(x, rows);
  spmv<<<blocks_for(rows, 256), 256>>>(device_start, device_column, device_value, device_x, y,
                                       rows);
  for (int i = 0; i < rows; i++) want[i] = row_sum(start, column, value, x, i);
  return expect(y, want, rows);
}
