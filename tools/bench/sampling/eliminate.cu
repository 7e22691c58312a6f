// Gaussian elimination of a wide band, two launches a column. The grid shrinks as it goes, so no
// two steps do the same work. usage: eliminate [order] [band]
#include "../../../sw/workloads/check.h"

__global__ void find_factors(const float *a, float *factors, int n, int pivot) {
  int row = pivot + 1 + blockIdx.x * blockDim.x + threadIdx.x;
  if (row < n) factors[row] = a[row * n + pivot] / a[pivot * n + pivot];
}

__global__ void subtract(float *a, const float *factors, int n, int pivot, int end) {
  int column = pivot + blockIdx.x * blockDim.x + threadIdx.x;
  int row = pivot + 1 + blockIdx.y * blockDim.y + threadIdx.y;
  if (row < n && column < end) a[row * n + column] -= factors[row] * a[pivot * n + column];
}

// The matrix is the product of ones on and below the diagonal, and ones in a band on and above it.
int main(int argc, char **argv) {
  int n = arg(argc, argv, 1, 64, 2, 4096), band = arg(argc, argv, 2, 32);
  float *host = zeros<float>(n * n), *want = zeros<float>(n * n);
  for (int row = 0; row < n; row++)
    for (int column = 0; column < n; column++) {
      want[row * n + column] = column >= row && column < row + band;
      host[row * n + column] = want[row * n + column] + (row ? host[(row - 1) * n + column] : 0);
    }
  float *a = upload(host, n * n), *factors = upload(host, n);
  for (int pivot = 0; pivot < n - 1; pivot++) {
    int rows = n - pivot - 1, end = pivot + band < n ? pivot + band : n;
    find_factors<<<(rows + 127) / 128, 128>>>(a, factors, n, pivot);
    subtract<<<dim3((end - pivot + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(a, factors, n, pivot,
                                                                             end);
  }
  return expect(a, want, n * n);
}
