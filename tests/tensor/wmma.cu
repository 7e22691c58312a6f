/* nvcuda::wmma in every shape and type, from global and from shared memory, by rows and by columns.
 * With an argument, also in the types that came after Volta. */
#include <mma.h>

#include <type_traits>

#include "products.h"

using namespace nvcuda::wmma;

enum { STRIDE = 48 };

template <int m, int n, int k, class Use, class AOrder, class BOrder, class T, class C, class D>
__global__ void multiply(const T *a, const T *b, const C *c, D *d, layout_t from, layout_t to) {
  __shared__ __align__(32) char tile[ROOM * sizeof(T)];
  for (unsigned i = threadIdx.x; i < ROOM; i += blockDim.x) ((T *)tile)[i] = b[i];
  __syncthreads();
  fragment<matrix_a, m, n, k, Use, AOrder> left;
  fragment<matrix_b, m, n, k, Use, BOrder> right;
  fragment<accumulator, m, n, k, C> sum;
  fragment<accumulator, m, n, k, D> result;
  load_matrix_sync(left, a, STRIDE);
  load_matrix_sync(right, (T *)tile, STRIDE);
  load_matrix_sync(sum, c, STRIDE, from);
  mma_sync(result, left, right, sum, std::is_same<T, signed char>::value);
  store_matrix_sync(d, result, STRIDE, to);
}

static Steps steps(bool by_row) { return by_row ? Steps{STRIDE, 1} : Steps{1, STRIDE}; }

template <int m, int n, int k, class Use, class T, class C, class D, class AOrder, class BOrder>
static void check_orders() {
  bool a_by_row = std::is_same<AOrder, row_major>::value,
       b_by_row = std::is_same<BOrder, row_major>::value;
  T *a = some_numbers<T>(1), *b = some_numbers<T>(2);
  C *c = some_numbers<C>(3);
  if (getenv("NOISE") && std::is_same<C, int>::value) /* so that some sums overflow */
    for (int i = 0; i < ROOM; i += 3) ((int *)c)[i] = i % 2 ? INT_MAX : INT_MIN;
  D *d = some_numbers<D>(4);
  for (int by_row = 0; by_row < 2; by_row++) {
    multiply<m, n, k, Use, AOrder, BOrder><<<1, 32>>>(
        a, b, c, d, by_row ? mem_row_major : mem_col_major, by_row ? mem_col_major : mem_row_major);
    check_product(__PRETTY_FUNCTION__, m, n, k, a, steps(a_by_row), b, steps(b_by_row), c,
                  steps(by_row), d, steps(!by_row));
  }
}

template <int m, int n, int k, class Use, class T, class C, class D = C>
static void check_shape() {
  check_orders<m, n, k, Use, T, C, D, row_major, col_major>();
  check_orders<m, n, k, Use, T, C, D, col_major, row_major>();
}

template <class T, class C>
static void check_type() {
  check_shape<16, 16, 16, T, T, C>();
  check_shape<32, 8, 16, T, T, C>();
  check_shape<8, 32, 16, T, T, C>();
}

int main(int argc, char **) {
  check_type<half, float>();
  check_type<half, half>();
  check_orders<16, 16, 16, half, half, half, float, row_major, row_major>();
  check_orders<16, 16, 16, half, half, float, half, col_major, col_major>();
  if (argc == 1) return verdict();
  check_type<__nv_bfloat16, float>();
  check_type<signed char, int>();
  check_shape<16, 16, 16, unsigned char, unsigned char, int>();
  check_shape<16, 16, 8, precision::tf32, float, float>();
  check_shape<8, 8, 4, double, double, double>();
  return verdict();
}
