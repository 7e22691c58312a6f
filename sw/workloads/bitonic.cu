// Bitonic sort of 256 keys in each block: 36 short phases between barriers. usage: bitonic [blocks]
#include "workload.h"

#define KEYS 256

__global__ void bitonic(int *data) {
  __shared__ int keys[KEYS];
  int t = threadIdx.x;
  data += blockIdx.x * KEYS;
  for (int i = t; i < KEYS; i += KEYS / 2) keys[i] = data[i];
  for (int run = 2; run <= 2 * blockDim.x; run *= 2)
    for (int span = run / 2; span > 0; span /= 2) {
      __syncthreads();
      int i = 2 * t - (t & (span - 1)), a = keys[i], b = keys[i + span];
      bool rising = (i & run) == 0;
      if ((a > b) == rising) keys[i] = b, keys[i + span] = a;
    }
  __syncthreads();
  for (int i = t; i < KEYS; i += KEYS / 2) data[i] = keys[i];
}

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int main(int argc, char **argv) {
  limit_args(argc, argv, 1);
  int blocks = arg(argc, argv, 1, 6), n = size_product(blocks, KEYS);
  int *want = random_below<int>(n, 100000), *data = upload(want, n);
  bitonic<<<blocks, KEYS / 2>>>(data);
  for (int i = 0; i < n; i += KEYS) qsort(want + i, KEYS, sizeof *want, compare);
  return expect(data, want, n);
}
