// Matrix product on the tensor cores, of halves into floats. A block makes a tile of 128 x 128, and
// loads its next slices of A and B while it multiplies the present ones.
// usage: hgemm [rows, a multiple of 128] [columns, the same] [depth, a multiple of 32]
#include <mma.h>

#include "workload.h"

using namespace nvcuda::wmma;

enum { TILE = 128, SLICE = 32, PITCH = SLICE + 8, THREADS = 256, SIDE = 16 };
enum { DOWN = 4, ACROSS = 2 };                                // a warp's fragments
enum { PIECE = 8, PIECES = TILE * SLICE / PIECE / THREADS };  // a thread's 16-byte loads of a slice

// Field by field and through plain pointers, which is how clang makes one access of 16 bytes.
static __device__ void copy_piece(void *to, const void *from) {
  const int4 *piece = (const int4 *)from;
  *(int4 *)to = make_int4(piece->x, piece->y, piece->z, piece->w);
}

// B is stored by columns, so that both matrices run along the depth.
__global__ void __launch_bounds__(THREADS, 2)
    hgemm(const half *a, const half *b, float *c, int columns, int depth) {
  __shared__ __align__(32) half left[2][TILE][PITCH], right[2][TILE][PITCH];
  int warp = threadIdx.x / 32, top = warp / 4 * DOWN * SIDE, side = warp % 4 * ACROSS * SIDE;
  int line = threadIdx.x / 4, along = threadIdx.x % 4 * PIECE;
  a += (size_t)(blockIdx.y * TILE + line) * depth + along;
  b += (size_t)(blockIdx.x * TILE + line) * depth + along;
  fragment<accumulator, SIDE, SIDE, SIDE, float> sums[DOWN][ACROSS];
#pragma unroll
  for (int i = 0; i < DOWN * ACROSS; i++) fill_fragment(sums[i / ACROSS][i % ACROSS], 0);

  int4 next_a[PIECES], next_b[PIECES];
  auto fetch = [&](int k) {
#pragma unroll
    for (int i = 0; i < PIECES; i++) {
      copy_piece(&next_a[i], &a[i * (TILE / PIECES) * depth + k]);
      copy_piece(&next_b[i], &b[i * (TILE / PIECES) * depth + k]);
    }
  };
  fetch(0);
  for (int k = 0, buffer = 0; k < depth; k += SLICE, buffer ^= 1) {
#pragma unroll
    for (int i = 0; i < PIECES; i++) {
      copy_piece(&left[buffer][i * (TILE / PIECES) + line][along], &next_a[i]);
      copy_piece(&right[buffer][i * (TILE / PIECES) + line][along], &next_b[i]);
    }
    __syncthreads();
    if (k + SLICE < depth) fetch(k + SLICE);
#pragma unroll
    for (int step = 0; step < SLICE; step += SIDE) {
      fragment<matrix_b, SIDE, SIDE, SIDE, half, col_major> of_b[ACROSS];
#pragma unroll
      for (int j = 0; j < ACROSS; j++)
        load_matrix_sync(of_b[j], &right[buffer][side + j * SIDE][step], PITCH);
#pragma unroll
      for (int i = 0; i < DOWN; i++) {
        fragment<matrix_a, SIDE, SIDE, SIDE, half, row_major> of_a;
        load_matrix_sync(of_a, &left[buffer][top + i * SIDE][step], PITCH);
#pragma unroll
        for (int j = 0; j < ACROSS; j++) mma_sync(sums[i][j], of_a, of_b[j], sums[i][j]);
      }
    }
  }
  c += (size_t)(blockIdx.y * TILE + top) * columns + blockIdx.x * TILE + side;
#pragma unroll
  for (int i = 0; i < DOWN * ACROSS; i++)
    store_matrix_sync(c + i / ACROSS * SIDE * columns + i % ACROSS * SIDE,
                      sums[i / ACROSS][i % ACROSS], columns, mem_row_major);
}

static half *upload_halves(const float *values, size_t count) {
  half *halves = zeros<half>(count);
  for (size_t i = 0; i < count; i++) halves[i] = values[i];
  return upload(halves, count);
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 3);
  int rows = multiple_arg(argc, argv, 1, 2 * TILE, TILE);
  int columns = multiple_arg(argc, argv, 2, TILE, TILE),
      depth = multiple_arg(argc, argv, 3, 4 * SLICE, SLICE);
  size_t in_a = size_product(rows, depth), in_b = size_product(columns, depth),
         in_c = size_product(rows, columns);
  float *a = random_below<float>(in_a, 4), *b = random_below<float>(in_b, 4),
        *want = zeros<float>(in_c);
  float *c = upload(want, in_c);
  hgemm<<<dim3(columns / TILE, rows / TILE), THREADS>>>(upload_halves(a, in_a),
                                                        upload_halves(b, in_b), c, columns, depth);
  for (size_t i = 0; i < in_c; i++) {
    const float *row = a + i / columns * depth, *column = b + i % columns * depth;
    int sum = 0;
    for (int k = 0; k < depth; k++) sum += (int)(row[k] * column[k]);
    want[i] = sum;
  }
  return expect(c, want, in_c);
}
