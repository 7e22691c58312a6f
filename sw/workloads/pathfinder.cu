// The cheapest path down a grid, stepping at most one column sideways. A launch advances several
// rows; blocks overlap, so that their middles stay right without talking to each other.
// usage: pathfinder [columns] [launches]
#include "workload.h"

#define THREADS 256
#define DEPTH 4  // rows a launch, and columns of overlap on each side
#define WIDTH (THREADS - 2 * DEPTH)

__global__ void pathfinder(const int *toll, const int *in, int *out, int columns) {
  __shared__ int cost[THREADS];
  int t = threadIdx.x, x = blockIdx.x * WIDTH + t - DEPTH, mine = 0;
  bool inside = x >= 0 && x < columns;
  cost[t] = inside ? in[x] : INT_MAX;
  for (int row = 0; row < DEPTH; row++) {
    bool known = inside && t > row && t < THREADS - 1 - row;
    __syncthreads();
    if (known) mine = toll[row * columns + x] + min(cost[t], min(cost[t - 1], cost[t + 1]));
    __syncthreads();
    if (known) cost[t] = mine;
  }
  if (inside && t >= DEPTH && t < THREADS - DEPTH) out[x] = mine;
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 2);
  int columns = arg(argc, argv, 1, 1500), launches = arg(argc, argv, 2, 3);
  int rows = size_product(launches, DEPTH),
      *toll = random_below<int>(size_product(rows, columns), 10);
  int *device_toll = upload(toll, rows * columns);
  int *cost[2] = {device_zeros<int>(columns), device_zeros<int>(columns)};
  for (int i = 0; i < launches; i++)
    pathfinder<<<blocks_for(columns, WIDTH), THREADS>>>(device_toll + i * DEPTH * columns,
                                                        cost[i % 2], cost[1 - i % 2], columns);
  for (int row = 1; row < rows; row++) {
    const int *above = toll + (row - 1) * columns;
    for (int x = 0; x < columns; x++)
      toll[row * columns + x] +=
          min(above[x], min(above[clamped(x - 1, columns)], above[clamped(x + 1, columns)]));
  }
  return expect(cost[launches % 2], toll + (rows - 1) * columns, columns);
}
