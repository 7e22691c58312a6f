// Shortest paths from the nearest of a few depots, by rounds of Bellman-Ford in which each vertex
// pulls from its neighbours. usage: sssp [vertices] [rounds]
#include "graph.h"

#define FAR 1000000000
#define DEPOT_EVERY 97

__host__ __device__ static int relax(const Graph &graph, const int *length, const int *distance,
                                     int v) {
  int best = distance[v];
  for (int e = graph.start[v], end = graph.start[v + 1]; e < end; e++)
    best = min(best, distance[graph.neighbour[e]] + length[e]);
  return best;
}

__global__ void sssp(Graph graph, const int *length, const int *in, int *out) {
  int v = thread_x();
  if (v < graph.vertices) out[v] = relax(graph, length, in, v);
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 2);
  int n = arg(argc, argv, 1, 768), rounds = arg(argc, argv, 2, 4);
  Graph graph = random_graph(n), device_graph = upload(graph);
  int *length = random_below<int>(graph.edges(), 100),
      *device_length = upload(length, graph.edges());
  int *host[2] = {zeros<int>(n), zeros<int>(n)};
  for (int v = 0; v < n; v++) host[0][v] = v % DEPOT_EVERY ? FAR : 0;
  int *device[2] = {upload(host[0], n), upload(host[1], n)};
  for (int r = 0; r < rounds; r++) {
    sssp<<<blocks_for(n, 128), 128>>>(device_graph, device_length, device[r % 2],
                                      device[1 - r % 2]);
    for (int v = 0; v < n; v++) host[1 - r % 2][v] = relax(graph, length, host[r % 2], v);
  }
  return expect(device[rounds % 2], host[rounds % 2], n);
}
