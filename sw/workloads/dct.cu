// The 8 x 8 cosine transform of JPEG, a tile to a thread: 64 values stay in registers between the
// pass over the rows and the pass over the columns. usage: dct [tiles, a multiple of 64]
#include "workload.h"

#define THREADS 64

// cos(k pi / 16)
__device__ constexpr float cosine(int k) {
  constexpr float table[] = {1,           0.98078528f, 0.92387953f,
                             0.83146961f, 0.70710678f, 0.55557023f,
                             0.38268343f, 0.19509032f, 0};
  k = k % 32 > 16 ? 32 - k % 32 : k % 32;
  return k > 8 ? -table[16 - k] : table[k];
}

// Even frequencies see only the sums of mirrored samples, and odd ones only their differences.
__device__ __forceinline__ void transform(float *v, int stride) {
  float folded[2][4];
#pragma unroll
  for (int i = 0; i < 4; i++) {
    folded[0][i] = v[i * stride] + v[(7 - i) * stride];
    folded[1][i] = v[i * stride] - v[(7 - i) * stride];
  }
#pragma unroll
  for (int k = 0; k < 8; k++) {
    v[k * stride] = cosine(k) * folded[k % 2][0];
#pragma unroll
    for (int i = 1; i < 4; i++) v[k * stride] += cosine((2 * i + 1) * k) * folded[k % 2][i];
  }
}

// A block's tiles are interleaved, so that its accesses coalesce.
__global__ void dct(const float *__restrict__ in, float *__restrict__ out) {
  int first = blockIdx.x * THREADS * 64 + threadIdx.x;
  in += first, out += first;
  float v[64];
#pragma unroll
  for (int s = 0; s < 64; s++) v[s] = in[s * THREADS];
#pragma unroll
  for (int row = 0; row < 8; row++) transform(v + 8 * row, 1);
#pragma unroll
  for (int column = 0; column < 8; column++) transform(v + column, 8);
#pragma unroll
  for (int s = 0; s < 64; s++) out[s * THREADS] = v[s];
}

// The definition, along one axis of every tile.
static float *transform_on_host(const float *in, int n, int stride) {
  float *out = zeros<float>(n), weight[8][8];
  for (int k = 0; k < 8; k++)
    for (int i = 0; i < 8; i++) weight[k][i] = cos((2 * i + 1) * k * M_PI / 16);
  for (int at = 0; at < n; at++)
    for (int i = 0, k = at / stride % 8; i < 8; i++)
      out[at] += weight[k][i] * in[at + (i - k) * stride];
  return out;
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 1);
  int tiles = multiple_arg(argc, argv, 1, 384, THREADS), n = size_product(64, tiles);
  float *in = random_between(n, -1, 1), *out = device_zeros<float>(n);
  dct<<<tiles / THREADS, THREADS>>>(upload(in, n), out);
  return expect(out, transform_on_host(transform_on_host(in, n, THREADS), n, 8 * THREADS), n, 1e-4);
}
