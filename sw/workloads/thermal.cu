// The temperature of a chip, one launch a time step: each cell is heated by its own power, and
// trades heat with its neighbours and the air. usage: thermal [side, a multiple of 32] [steps]
#include "workload.h"

#define AIR 300.0f

__host__ __device__ static float next_heat(const float *heat, const float *power, int x, int y,
                                           int n) {
  int i = y * n + x;
  float across = heat[i - (x > 0)] + heat[i + (x < n - 1)] - 2 * heat[i];
  float down = heat[y > 0 ? i - n : i] + heat[y < n - 1 ? i + n : i] - 2 * heat[i];
  return heat[i] + power[i] + 0.2f * across + 0.15f * down + 0.01f * (AIR - heat[i]);
}

__global__ void thermal(const float *in, const float *power, float *out, int n) {
  int x = thread_x(), y = thread_y();
  out[y * n + x] = next_heat(in, power, x, y, n);
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 2);
  int n = multiple_arg(argc, argv, 1, 64, 32), steps = arg(argc, argv, 2, 3);
  float *power = random_between(size_product(n, n), 0, 1), *device_power = upload(power, n * n);
  float *host[2] = {random_between(n * n, AIR, AIR + 40), zeros<float>(n * n)};
  float *device[2] = {upload(host[0], n * n), upload(host[1], n * n)};
  for (int s = 0; s < steps; s++) {
    thermal<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(device[s % 2], device_power, device[1 - s % 2],
                                                  n);
    for (int i = 0; i < n * n; i++)
      host[1 - s % 2][i] = next_heat(host[s % 2], power, i % n, i / n, n);
  }
  return expect(device[steps % 2], host[steps % 2], n * n, 1e-5);
}
