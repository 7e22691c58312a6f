// Radix-2 Fourier transforms of 256 points, one a block, with a barrier after each stage.
// usage: fft [transforms]
#include "workload.h"

#define LOG_POINTS 8
#define POINTS (1 << LOG_POINTS)

// turns[k] is exp(-2 pi i k / POINTS).
__global__ void fft(float2 *data, const float2 *turns) {
  __shared__ float re[POINTS], im[POINTS];
  int t = threadIdx.x;
  data += blockIdx.x * POINTS;
  for (int i = t; i < POINTS; i += POINTS / 2) {
    int reversed = __brev(i) >> (32 - LOG_POINTS);
    float2 point = data[i];
    re[reversed] = point.x, im[reversed] = point.y;
  }
  for (int stage = 0; stage < LOG_POINTS; stage++) {
    __syncthreads();
    int span = 1 << stage, k = t & (span - 1), a = 2 * t - k, b = a + span;
    float2 turn = turns[k << (LOG_POINTS - 1 - stage)];
    float x = turn.x * re[b] - turn.y * im[b], y = turn.x * im[b] + turn.y * re[b];
    re[b] = re[a] - x, im[b] = im[a] - y;
    re[a] += x, im[a] += y;
  }
  __syncthreads();
  for (int i = t; i < POINTS; i += POINTS / 2) data[i] = make_float2(re[i], im[i]);
}

// The transform of n points that lie `stride` apart, by splitting them into even and odd.
static void transform(const float2 *in, float2 *out, const float2 *turns, int n, int stride) {
  if (n == 1) return void(*out = *in);
  transform(in, out, turns, n / 2, 2 * stride);
  transform(in + stride, out + n / 2, turns, n / 2, 2 * stride);
  for (int k = 0; k < n / 2; k++) {
    float2 even = out[k], odd = out[k + n / 2], turn = turns[k * stride];
    float x = turn.x * odd.x - turn.y * odd.y, y = turn.x * odd.y + turn.y * odd.x;
    out[k] = make_float2(even.x + x, even.y + y);
    out[k + n / 2] = make_float2(even.x - x, even.y - y);
  }
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 1);
  int transforms = arg(argc, argv, 1, 16), n = size_product(transforms, POINTS);
  float2 *in = (float2 *)random_between(size_product(2, n), -1, 1), *want = zeros<float2>(n),
         turns[POINTS / 2];
  for (int k = 0; k < POINTS / 2; k++)
    turns[k] = make_float2(cos(2 * M_PI * k / POINTS), -sin(2 * M_PI * k / POINTS));
  float2 *data = upload(in, n);
  fft<<<transforms, POINTS / 2>>>(data, upload(turns, POINTS / 2));
  for (int i = 0; i < n; i += POINTS) transform(in + i, want + i, turns, POINTS, 1);
  return expect((float *)data, (float *)want, 2 * n, 1e-4);
}
