// y = A'(A x), the step of a least-squares solver. usage: atax [rows] [columns]
#include "products.h"

int main(int argc, char **argv) {
  limit_args(argc, argv, 2);
  int rows = arg(argc, argv, 1, 768), columns = arg(argc, argv, 2, 32);
  Matrix a = random_matrix(rows, columns), device_a = upload(a);
  float *x = random_below<float>(columns, 4), *middle = zeros<float>(rows),
        *want = zeros<float>(columns);
  float *device_middle = upload(middle, rows), *y = upload(want, columns);
  multiply(device_a, upload(x, columns), device_middle);
  multiply_transposed(device_a, device_middle, y);
  multiply_on_host(a, x, middle);
  multiply_transposed_on_host(a, middle, want);
  return expect(y, want, columns);
}
