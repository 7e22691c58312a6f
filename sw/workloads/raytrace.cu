// Parallel rays into a scene of spheres. Neighbouring rays mostly agree on what they hit and on how
// it is shaded. usage: raytrace [side, a multiple of 16] [spheres]
#include "workload.h"

enum { MATT, SHINY, CHEQUERED, MATERIALS };

// Whole numbers, so that the host and the device take the same branches.
struct Sphere {
  float x, y, z, radius, brightness;
  int material;
};

__host__ __device__ static float shade(const Sphere &sphere, int x, int y, float height) {
  float lit = fmaxf(0, (0.6f * (x - sphere.x) + 0.8f * height) / sphere.radius);
  if (sphere.material == SHINY) lit += lit * lit * lit * lit;
  if (sphere.material == CHEQUERED && (x ^ y) & 8) lit /= 2;
  return sphere.brightness * (0.1f + lit);
}

__host__ __device__ static float trace(const Sphere *spheres, int count, int x, int y) {
  int hit = -1;
  float nearest = -1;
  for (int i = 0; i < count; i++) {
    float dx = x - spheres[i].x, radius = spheres[i].radius;
    if (fabsf(dx) >= radius) continue;
    float dy = y - spheres[i].y, inside = radius * radius - dx * dx - dy * dy;
    if (inside <= 0) continue;
    float z = spheres[i].z + sqrtf(inside);
    if (z > nearest) nearest = z, hit = i;
  }
  return hit < 0 ? 0 : shade(spheres[hit], x, y, nearest - spheres[hit].z);
}

__global__ void raytrace(const Sphere *spheres, int count, float *image, int n) {
  image[thread_y() * n + thread_x()] = trace(spheres, count, thread_x(), thread_y());
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 2);
  int n = multiple_arg(argc, argv, 1, 48, 16), count = arg(argc, argv, 2, 8);
  Sphere *spheres = zeros<Sphere>(count);
  auto below = [](int limit) { return float(next_random() % limit); };
  for (int i = 0; i < count; i++)
    spheres[i] = {below(n), below(n), below(n), n / 8 + below(n / 4), 1 + below(9), i % MATERIALS};
  float *want = zeros<float>(size_product(n, n)), *image = upload(want, n * n);
  raytrace<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(upload(spheres, count), count, image, n);
  for (int i = 0; i < n * n; i++) want[i] = trace(spheres, count, i % n, i / n);
  return expect(image, want, n * n, 1e-5);
}
