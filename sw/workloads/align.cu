// Needleman-Wunsch alignment of pairs of sequences, a pair to a block. Each launch sweeps a band of
// rows along its anti-diagonals, and leaves its last row for the next.
// usage: align [pairs] [bands] [columns]
#include "workload.h"

#define BAND 64
#define GAP 2

__host__ __device__ static int best_score(int diagonal, int above, int left, bool match) {
  return max(diagonal + (match ? 3 : -1), max(above, left) - GAP);
}

__global__ void align(const char *first, const char *second, int *last_row, int rows, int columns,
                      int band) {
  __shared__ int front[2][BAND];  // each row's newest score, on this diagonal and the one before
  int t = threadIdx.x, row = band * BAND + t;
  char letter = first[blockIdx.x * rows + row];
  second += blockIdx.x * columns;
  last_row += blockIdx.x * columns;
  int diagonal = -GAP * row, left = diagonal - GAP;
  for (int step = 0; step < columns + BAND - 1; step++) {
    int column = step - t;
    if (column >= 0 && column < columns) {
      int above = t == 0 ? last_row[column] : front[~step & 1][t - 1];
      front[step & 1][t] = left = best_score(diagonal, above, left, letter == second[column]);
      diagonal = above;
      if (t == BAND - 1) last_row[column] = left;
    }
    __syncthreads();
  }
}

static void align_on_host(const char *first, const char *second, int *scores, int rows,
                          int columns) {
  for (int row = 0; row < rows; row++) {
    int diagonal = -GAP * row, left = diagonal - GAP;
    for (int column = 0; column < columns; column++) {
      int above = scores[column];
      scores[column] = left = best_score(diagonal, above, left, first[row] == second[column]);
      diagonal = above;
    }
  }
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 3);
  int pairs = arg(argc, argv, 1, 2), bands = arg(argc, argv, 2, 2);
  int columns = arg(argc, argv, 3, 24), rows = size_product(bands, BAND),
      n = size_product(pairs, columns);
  char *first = random_below<char>(size_product(pairs, rows), 4),
       *second = random_below<char>(n, 4);
  int *want = zeros<int>(n);
  for (int i = 0; i < n; i++) want[i] = -GAP * (i % columns + 1);
  char *device_first = upload(first, pairs * rows), *device_second = upload(second, n);
  int *last_row = upload(want, n);
  for (int band = 0; band < bands; band++)
    align<<<pairs, BAND>>>(device_first, device_second, last_row, rows, columns, band);
  for (int p = 0; p < pairs; p++)
    align_on_host(first + p * rows, second + p * columns, want + p * columns, rows, columns);
  return expect(last_row, want, n);
}
