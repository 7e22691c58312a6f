// s = A' r and q = A p, the products in a step of biconjugate gradients.
// usage: bicg [rows] [columns]
#include "products.h"

int main(int argc, char **argv) {
  limit_args(argc, argv, 2);
  int rows = arg(argc, argv, 1, 512), columns = arg(argc, argv, 2, 40);
  Matrix a = random_matrix(rows, columns), device_a = upload(a);
  float *r = random_below<float>(rows, 8), *p = random_below<float>(columns, 8);
  float *want = zeros<float>(columns + rows), *s = upload(want, columns + rows), *q = s + columns;
  multiply_transposed(device_a, upload(r, rows), s);
  multiply(device_a, upload(p, columns), q);
  multiply_transposed_on_host(a, r, want);
  multiply_on_host(a, p, want + columns);
  return expect(s, want, columns + rows);
}
