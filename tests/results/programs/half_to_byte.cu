// NVIDIA's cuda_fp16.h converts a half to a byte with saturation (__half2uchar_rz, __half2char_rz).
#include <cuda_fp16.h>
#include <cstdio>
__global__ void narrow(half big, half negative, unsigned char *u, signed char *s) {
  u[0] = (unsigned char)big;
  u[1] = (unsigned char)negative;
  *s = (signed char)big;
}
int main() {
  unsigned char *u;
  cudaMallocManaged(&u, 4);
  narrow<<<1, 1>>>(__float2half(300), __float2half(-2), u, (signed char *)u + 2);
  cudaDeviceSynchronize();
  bool good = u[0] == 255 && u[1] == 0 && u[2] == 127;
  printf("expected 255 0 127, got %d %d %d %s\n", u[0], u[1], u[2], good ? "ok" : "WRONG");
  return !good;
}
