// Texture references, texture objects and surfaces.
#include "claims.h"

texture<int2> pairs;
texture<unsigned char, 2, cudaReadModeNormalizedFloat> shades;

__global__ void through_references() {
  CLAIM(tex1Dfetch(pairs, 1).y == -4);
  CLAIM(tex2D(shades, 1.5f, 1.5f) == 1 && tex2D(shades, -7, 0) == 0);
}

__global__ void store(cudaSurfaceObject_t surface) {
  int x = threadIdx.x, y = threadIdx.y;
  surf2Dwrite(10.0f * y + x, surface, x * sizeof(float), y);
}

__global__ void through_objects(cudaTextureObject_t smooth, cudaSurfaceObject_t surface) {
  CLAIM(tex2D<float>(smooth, 2, 1) == 6.5f);
  CLAIM(surf2Dread<float>(surface, 3 * sizeof(float), 2) == 23);
  CLAIM(surf2Dread<float>(surface, 0, 9, cudaBoundaryModeZero) == 0);
}

static void bind_references() {
  const int numbers[] = {1, 2, 3, -4};
  int *linear;
  cudaMalloc(&linear, sizeof numbers);
  cudaMemcpy(linear, numbers, sizeof numbers, cudaMemcpyHostToDevice);
  CLAIM(cudaBindTexture(0, pairs, linear, sizeof numbers) == cudaSuccess);

  const unsigned char bytes[] = {0, 10, 20, 255};
  cudaArray *array;
  cudaMallocArray(&array, &shades.channelDesc, 2, 2);
  cudaMemcpyToArray(array, 0, 0, bytes, sizeof bytes, cudaMemcpyHostToDevice);
  CLAIM(cudaBindTextureToArray(shades, array) == cudaSuccess);
}

__global__ void through_a_cube(cudaTextureObject_t cube) {
  CLAIM(texCubemapLayered<int>(cube, 1, 0, 0, 1) == 6 && texCubemap<int>(cube, 0, -1, 0) == 3);
}

static void sample_cubes() {
  int faces[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = {faces, sizeof *faces, 1, 1}, copy.extent = {1, 1, 12};
  copy.kind = cudaMemcpyHostToDevice;
  cudaMalloc3DArray(&copy.dstArray, &format, copy.extent, cudaArrayCubemap | cudaArrayLayered);
  cudaResourceDesc resource = {cudaResourceTypeArray, {{copy.dstArray}}};
  cudaTextureDesc sampling = {};
  cudaTextureObject_t cube;
  CLAIM(!cudaMemcpy3D(&copy) && !cudaCreateTextureObject(&cube, &resource, &sampling, NULL));
  through_a_cube<<<1, 1>>>(cube);
}

int main() {
  sample_cubes();
  bind_references();
  through_references<<<1, 1>>>();

  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource = {cudaResourceTypeArray};
  cudaMallocArray(&resource.res.array.array, &format, 4, 4, cudaArraySurfaceLoadStore);
  cudaTextureDesc sampling = {{cudaAddressModeClamp, cudaAddressModeClamp}, cudaFilterModeLinear};
  cudaTextureObject_t smooth;
  cudaSurfaceObject_t surface;
  CLAIM(cudaCreateTextureObject(&smooth, &resource, &sampling, NULL) == cudaSuccess);
  CLAIM(cudaCreateSurfaceObject(&surface, &resource) == cudaSuccess);
  store<<<1, dim3(4, 4)>>>(surface);
  through_objects<<<1, 1>>>(smooth, surface);
  return verdict();
}
