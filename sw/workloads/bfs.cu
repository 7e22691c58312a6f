// Breadth-first search, one launch a level: the vertices of the frontier mark their new neighbours.
// usage: bfs [vertices]
#include "graph.h"

#define UNSEEN -1

// Reads one copy of the levels, and brings the other, which is a launch behind, up to date.
__global__ void bfs(Graph graph, const int *level, int *next, int *deepest, int depth) {
  int v = thread_x();
  if (v >= graph.vertices || level[v] != depth) return;
  next[v] = depth;
  for (int e = graph.start[v], end = graph.start[v + 1]; e < end; e++) {
    int other = graph.neighbour[e];
    if (level[other] == UNSEEN) next[other] = *deepest = depth + 1;
  }
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 1);
  int n = arg(argc, argv, 1, 1024), *want = zeros<int>(n);
  Graph graph = random_graph(n), device_graph = upload(graph);
  for (int v = 1; v < n; v++) want[v] = UNSEEN;
  int *levels[] = {upload(want, n), upload(want, n)}, *deepest = device_zeros<int>(1);
  for (int depth = 0; download(deepest) == depth; depth++)
    bfs<<<blocks_for(n, 256), 256>>>(device_graph, levels[depth % 2], levels[!(depth % 2)], deepest,
                                     depth);

  int *queue = zeros<int>(n);
  for (int head = 0, tail = 1; head < tail; head++)
    for (int v = queue[head], e = graph.start[v]; e < graph.start[v + 1]; e++)
      if (want[graph.neighbour[e]] == UNSEEN)
        want[queue[tail++] = graph.neighbour[e]] = want[v] + 1;
  return expect(levels[0], want, n);
}
