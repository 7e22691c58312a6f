// Lattice Boltzmann flow with 19 velocities in a periodic cube. A thread pulls a cell's populations
// from its neighbours, and relaxes them towards equilibrium. usage: lattice [log2 of side] [steps]
#include "workload.h"

#define SPEEDS 19
#define RELAXATION 1.2f

// Calls visit(q, x, y, z) for each velocity: at rest, along an axis, or along a face's diagonal.
template <class Visit>
__host__ __device__ __forceinline__ void each_velocity(Visit visit) {
  int q = 0;
#pragma unroll
  for (int i = 0; i < 27; i++) {
    int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
    if (x * y * z == 0) visit(q++, x, y, z);
  }
}

__host__ __device__ __forceinline__ void update(const float *__restrict__ in,
                                                float *__restrict__ out, int cell, int bits) {
  int cells = 1 << 3 * bits, mask = (1 << bits) - 1;
  float f[SPEEDS], density = 0, ux = 0, uy = 0, uz = 0;
  each_velocity([&](int q, int x, int y, int z) {
    int from = ((cell - x) & mask) | (((cell >> bits) - y) & mask) << bits |
               (((cell >> 2 * bits) - z) & mask) << 2 * bits;
    f[q] = in[q * cells + from];
    density += f[q];
    if (x) ux += x * f[q];
    if (y) uy += y * f[q];
    if (z) uz += z * f[q];
  });
  float scale = 1 / density;
  ux *= scale, uy *= scale, uz *= scale;
  float rest = 1 - 1.5f * (ux * ux + uy * uy + uz * uz);
  each_velocity([&](int q, int x, int y, int z) {
    int axes = x * x + y * y + z * z;
    float weight = axes == 0 ? 1 / 3.0f : axes == 1 ? 1 / 18.0f : 1 / 36.0f;
    float along = x * ux + y * uy + z * uz;
    float equilibrium = weight * density * (rest + along * (3 + 4.5f * along));
    out[q * cells + cell] = f[q] + RELAXATION * (equilibrium - f[q]);
  });
}

__global__ void lattice(const float *__restrict__ in, float *__restrict__ out, int bits) {
  if (thread_x() < 1 << 3 * bits) update(in, out, thread_x(), bits);
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 2);
  int bits = arg(argc, argv, 1, 3, 1, 8), steps = arg(argc, argv, 2, 2);
  int cells = 1 << 3 * bits, n = SPEEDS * cells;
  float *host[2] = {random_between(n, 0.04f, 0.06f), zeros<float>(n)};
  float *device[2] = {upload(host[0], n), upload(host[1], n)};
  for (int s = 0; s < steps; s++) {
    lattice<<<blocks_for(cells, 128), 128>>>(device[s % 2], device[1 - s % 2], bits);
    for (int cell = 0; cell < cells; cell++) update(host[s % 2], host[1 - s % 2], cell, bits);
  }
  return expect(device[steps % 2], host[steps % 2], n, 1e-5);
}
