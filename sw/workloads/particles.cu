// A step of soft particles in a box, from lists of neighbours. Most listed pairs are within range,
// a few overlap, and a few particles bounce off a wall. usage: particles [count] [neighbours]
#include "workload.h"

#define RANGE 900.0f  // squared, as is CORE
#define CORE 16.0f

// Positions are whole numbers, so that the host and the device take the same branches.
struct Particles {
  const float *x, *y, *charge;
  const int *neighbour;  // slot-major; negative for an empty slot
  int count, slots;
};

__host__ __device__ static float2 velocity_of(const Particles &p, int i) {
  float x = p.x[i], y = p.y[i], vx = 0, vy = 0;
  for (int slot = 0; slot < p.slots; slot++) {
    int j = p.neighbour[slot * p.count + i];
    if (j < 0) continue;
    float dx = x - p.x[j], dy = y - p.y[j], squared = dx * dx + dy * dy;
    if (squared >= RANGE) continue;
    float push = p.charge[j] * (1 - squared * (1 / RANGE));
    if (squared < CORE) push += CORE - squared;
    vx += push * dx, vy += push * dy;
  }
  if (y == 0) vy = fabsf(vy);
  return make_float2(vx, vy);
}

__global__ void particles(Particles p, float2 *velocity) {
  if (thread_x() < p.count) velocity[thread_x()] = velocity_of(p, thread_x());
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 2);
  int n = arg(argc, argv, 1, 1536), slots = arg(argc, argv, 2, 8), listed = size_product(n, slots);
  float *x = random_below<float>(n, 8), *y = random_below<float>(n, 24);
  int *neighbour = zeros<int>(listed);
  for (int i = 0; i < n; i++) x[i] += i;
  for (int e = 0; e < listed; e++)
    neighbour[e] = next_random() % 64 ? clamped(e % n + next_random() % 49 - 24, n) : -1;
  Particles host = {x, y, random_between(n, -1, 1), neighbour, n, slots};
  Particles device = {
      upload(x, n), upload(y, n), upload(host.charge, n), upload(neighbour, listed), n, slots};
  float2 *want = zeros<float2>(n), *velocity = upload(want, n);
  particles<<<blocks_for(n, 128), 128>>>(device, velocity);
  for (int i = 0; i < n; i++) want[i] = velocity_of(host, i);
  return expect((float *)velocity, (float *)want, 2 * n, 1e-4);
}
