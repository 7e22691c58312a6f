// Speckle-reducing anisotropic diffusion. In each step one kernel finds every pixel's gradients and
// conductance, and a second moves the image along them.
// usage: diffusion [side, a multiple of 32] [steps]
#include "workload.h"

#define SPECKLE 0.05f  // the variance of the noise, over its squared mean
#define RATE 0.125f

struct Fields {
  float *image, *conductance, *north, *south, *west, *east;
  int n;
};

__host__ __device__ static void measure_pixel(const Fields &f, int x, int y) {
  int n = f.n, i = y * n + x;
  float here = f.image[i];
  float north = f.image[y > 0 ? i - n : i] - here, south = f.image[y < n - 1 ? i + n : i] - here;
  float west = f.image[i - (x > 0)] - here, east = f.image[i + (x < n - 1)] - here;
  float squares = north * north + south * south + west * west + east * east;
  float sum = north + south + west + east, mean = here + sum / 4;
  float variation = (squares / 2 - sum * sum / 16) / (mean * mean);
  f.conductance[i] = fminf(1, SPECKLE * (1 + SPECKLE) / (SPECKLE * SPECKLE + variation));
  f.north[i] = north, f.south[i] = south, f.west[i] = west, f.east[i] = east;
}

__host__ __device__ static void diffuse_pixel(const Fields &f, int x, int y) {
  int n = f.n, i = y * n + x;
  const float *c = f.conductance;
  f.image[i] += RATE * (c[i] * (f.north[i] + f.west[i]) + c[y < n - 1 ? i + n : i] * f.south[i] +
                        c[i + (x < n - 1)] * f.east[i]);
}

__global__ void measure(Fields fields) { measure_pixel(fields, thread_x(), thread_y()); }
__global__ void diffuse(Fields fields) { diffuse_pixel(fields, thread_x(), thread_y()); }

static Fields fields_in(float *planes, int n) {
  int size = n * n;
  return {planes,
          planes + size,
          planes + 2 * size,
          planes + 3 * size,
          planes + 4 * size,
          planes + 5 * size,
          n};
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 2);
  int n = multiple_arg(argc, argv, 1, 64, 32), steps = arg(argc, argv, 2, 1);
  float *planes = random_between(size_product(6, n, n), 1, 3);
  Fields host = fields_in(planes, n), device = fields_in(upload(planes, 6 * n * n), n);
  dim3 grid(n / 32, n / 8), block(32, 8);
  for (int s = 0; s < steps; s++) {
    measure<<<grid, block>>>(device);
    diffuse<<<grid, block>>>(device);
    for (int i = 0; i < n * n; i++) measure_pixel(host, i % n, i / n);
    for (int i = 0; i < n * n; i++) diffuse_pixel(host, i % n, i / n);
  }
  return expect(device.image, host.image, n * n, 1e-5);
}
