// Breadth-first searches of one random graph from many sources, one launch a level. Every launch
// has the same shape, and its work depends on the frontier. usage: search [vertices] [sources]
#include "../../../sw/workloads/check.h"

__global__ void expand(const int *start, const int *neighbour, int *level, int now, int *has_grown,
                       int n) {
  int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex >= n || level[vertex] != now) return;
  for (int i = start[vertex]; i < start[vertex + 1]; i++) {
    if (level[neighbour[i]] >= 0) continue;
    level[neighbour[i]] = now + 1;
    *has_grown = 1;
  }
}

int main(int argc, char **argv) {
  int n = arg(argc, argv, 1, 1024), sources = arg(argc, argv, 2, 2), zero = 0;
  int *start = zeros<int>(n + 1), *neighbour = random_below<int>(8 * n, n);
  for (int i = 0; i < n; i++) start[i + 1] = start[i] + 1 + next_random() % (i % 16 ? 4 : 24);
  int *starts = upload(start, n + 1), *neighbours = upload(neighbour, start[n]);
  int *level = upload(start, n), *has_grown = upload(&zero, 1), source = 0;
  for (int i = 0; i < sources; i++) {
    cudaMemset(level, 0xff, n * sizeof *level);
    cudaMemset(level + (source = next_random() % n), 0, sizeof *level);
    for (int now = 0, goes_on = 1; goes_on; now++) {
      cudaMemset(has_grown, 0, sizeof *has_grown);
      expand<<<(n + 255) / 256, 256>>>(starts, neighbours, level, now, has_grown, n);
      CUDA(cudaMemcpy(&goes_on, has_grown, sizeof goes_on, cudaMemcpyDeviceToHost));
    }
  }

  int *want = zeros<int>(n), *queue = zeros<int>(n), length = 1;
  memset(want, 0xff, n * sizeof *want);
  want[queue[0] = source] = 0;
  for (int at = 0; at < length; at++)
    for (int i = start[queue[at]]; i < start[queue[at] + 1]; i++)
      if (want[neighbour[i]] < 0) want[queue[length++] = neighbour[i]] = want[queue[at]] + 1;
  return expect(level, want, n);
}
