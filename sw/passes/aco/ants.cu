// One iteration of the colony, an ant to a thread. Nothing is allocated here and no schedule is
// stored: the host walks the winner again.
#include "ant.h"

extern "C" __global__ void __launch_bounds__(64)
    ants(const AntProblem problem, int16_t *cells, uint32_t *winner, uint32_t spacing,
         uint32_t stride) {
  uint32_t number = blockIdx.x * blockDim.x + threadIdx.x;
  int cost = ant_walk(&problem, number, cells + (size_t)number * spacing, stride, NULL);
  uint32_t rank = ant_rank(cost, number);
  for (int distance = ANT_GROUP / 2; distance > 0; distance /= 2)
    rank = min(rank, __shfl_down_sync(~0u, rank, distance));
  if (number % ANT_GROUP == 0) atomicMin(winner, rank);
}
