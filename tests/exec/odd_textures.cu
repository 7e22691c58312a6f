// Prints digests of lookups that textures.cu lacks: integer texels, texels and positions that are
// not finite, and lanes that use different textures or none.
#include <cuda_runtime.h>
#include <stdio.h>

enum { W = 8, H = 4, PITCH = 512, SAMPLES = 256 };

__device__ float position(unsigned salt, float size) {
  const float odd[] = {NAN, INFINITY, -INFINITY, 3e9f, -3e9f, -0.0f, 0.5f};
  unsigned pick = threadIdx.x * salt * 2654435761u >> 24;
  return pick < 7 ? odd[pick] : (pick / 192.0f - 0.125f) * size;
}

template <class T>
__global__ void sample(cudaTextureObject_t first, cudaTextureObject_t second, bool is_unit,
                       T *out) {
  float x = position(1, is_unit ? 1 : W), y = position(77, is_unit ? 1 : H);
  if (threadIdx.x % 7) out[threadIdx.x] = tex2D<T>(threadIdx.x % 5 ? first : second, x, y);
}

template <class T>
static void show(unsigned *words, int filters, unsigned *out) {
  for (int i = 0; i < 8 * filters; i++) {
    cudaResourceDesc from = {cudaResourceTypePitch2D};
    cudaTextureDesc mode = {};
    mode.addressMode[0] = mode.addressMode[1] = (cudaTextureAddressMode)(i % 4);
    mode.normalizedCoords = i / 4 % 2;
    mode.filterMode = (cudaTextureFilterMode)(i / 8);
    cudaTextureObject_t textures[2];
    for (int t = 0; t < 2; t++) {
      from.res.pitch2D = {words + t * H * PITCH / 4, cudaCreateChannelDesc<T>(), W, H, PITCH};
      cudaCreateTextureObject(&textures[t], &from, &mode, NULL);
    }
    sample<<<1, SAMPLES>>>(textures[0], textures[1], mode.normalizedCoords, (T *)out);
    cudaDeviceSynchronize();
    unsigned digest = 0;
    for (size_t n = 0; n < SAMPLES * sizeof(T) / 4; n++)
      digest = (digest ^ out[n] ^ digest >> 15) * 16777619;
    printf("%zu bytes, mode %d: %08x\n", sizeof(T), i, digest);
  }
}

int main() {
  unsigned *words, *out;
  cudaMallocManaged(&words, 2 * H * PITCH);
  cudaMallocManaged(&out, SAMPLES * sizeof(float4));
  for (unsigned i = 0; i < 2 * H * PITCH / 4; i++)
    words[i] = i % 11 ? i * 2654435761u : 0x7f800000 + i % 2;
  show<unsigned char>(words, 1, out);
  show<char4>(words, 1, out);
  show<short2>(words, 1, out);
  show<unsigned>(words, 1, out);
  show<float4>(words, 2, out);
  return cudaGetLastError() != cudaSuccess;
}
