// One finite-volume step of shallow water on an unstructured mesh. A cell's face leads to another
// cell, or now and then to a wall or the open sea. usage: flux [cells]
#include "workload.h"

#define FACES 4
#define GRAVITY 9.8f

enum { WALL = -1, SEA = -2 };

// Per-face arrays are face-major, and `water` holds the depths, then each momentum.
struct Mesh {
  const int *neighbour;
  const float *normal_x, *normal_y, *water;
  int cells;
};

__host__ __device__ static void step_cell(const Mesh &mesh, float *next, int i) {
  int n = mesh.cells;
  float depth = mesh.water[i], u = mesh.water[n + i], v = mesh.water[2 * n + i];
  float pressure = GRAVITY / 2 * depth * depth, lost = 0, pushed_x = 0, pushed_y = 0;
  for (int face = 0; face < FACES; face++) {
    int other = mesh.neighbour[face * n + i];
    float nx = mesh.normal_x[face * n + i], ny = mesh.normal_y[face * n + i];
    if (other >= 0) {
      float depth2 = mesh.water[other], u2 = mesh.water[n + other], v2 = mesh.water[2 * n + other];
      float flow = ((u + u2) * nx + (v + v2) * ny) / 2;
      float force = (pressure + GRAVITY / 2 * depth2 * depth2) / 2;
      lost += flow + 0.5f * (depth - depth2);
      pushed_x += force * nx + flow * (flow > 0 ? u : u2);
      pushed_y += force * ny + flow * (flow > 0 ? v : v2);
    } else if (other == WALL) {
      pushed_x += pressure * nx;
      pushed_y += pressure * ny;
    } else {
      lost += u * nx + v * ny + 0.5f * (depth - 1);
    }
  }
  next[i] = depth - 0.01f * lost;
  next[n + i] = u - 0.01f * pushed_x;
  next[2 * n + i] = v - 0.01f * pushed_y;
}

__global__ void flux(Mesh mesh, float *next) {
  if (thread_x() < mesh.cells) step_cell(mesh, next, thread_x());
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 1);
  int n = arg(argc, argv, 1, 2048), faces = size_product(FACES, n), *neighbour = zeros<int>(faces);
  for (int f = 0; f < faces; f++) {
    int chance = next_random() % 256;
    neighbour[f] = chance == 0 ? WALL : chance == 1 ? SEA : (f + next_random() % 64) % n;
  }
  Mesh mesh = {neighbour, random_between(faces, -1, 1), random_between(faces, -1, 1),
               random_between(3 * n, 0.5f, 1.5f), n};
  Mesh device_mesh = {upload(neighbour, faces), upload(mesh.normal_x, faces),
                      upload(mesh.normal_y, faces), upload(mesh.water, 3 * n), n};
  float *want = zeros<float>(3 * n), *next = upload(want, 3 * n);
  flux<<<blocks_for(n, 192), 192>>>(device_mesh, next);
  for (int i = 0; i < n; i++) step_cell(mesh, want, i);
  return expect(next, want, 3 * n, 1e-5);
}
