// Counts for a long time in each launch, and uses the SFU only at the end of the last.
#include <cstdlib>

__global__ void spin(float *out, int rounds, bool is_last) {
  float sum = out[0];
  for (int i = 0; i < rounds; i++) sum = sum * 0.5f + 1;
  if (is_last) sum = __sinf(sum);
  out[threadIdx.x] = sum;
}

int main(int, char **argv) {
  int launches = atoi(argv[1]), rounds = atoi(argv[2]);
  float *out;
  cudaMalloc(&out, 256 * sizeof *out);
  cudaMemset(out, 0, 256 * sizeof *out);
  for (int i = 1; i <= launches; i++) spin<<<1, 256>>>(out, rounds, i == launches);
  cudaDeviceSynchronize();
}
