// Graph colouring after Jones and Plassmann. Round r gives colour r to each vertex whose priority
// beats all its uncoloured neighbours'. usage: colour [vertices] [rounds]
#include "graph.h"

__global__ void find_rivals(Graph graph, const int *priority, const int *colour, int *rival) {
  int v = thread_x(), best = -1;
  if (v >= graph.vertices || colour[v]) return;
  for (int e = graph.start[v], end = graph.start[v + 1]; e < end; e++) {
    int other = graph.neighbour[e];
    if (!colour[other]) best = max(best, priority[other]);
  }
  rival[v] = best;
}

__global__ void paint(const int *priority, const int *rival, int *colour, int n, int round) {
  int v = thread_x();
  if (v < n && !colour[v] && priority[v] > rival[v]) colour[v] = round;
}

// A vertex is painted in the round after the last of the neighbours that outrank it.
static int round_of(const Graph &graph, const int *priority, int *known, int v) {
  if (known[v]) return known[v];
  int last = 0;
  for (int e = graph.start[v]; e < graph.start[v + 1]; e++)
    if (priority[graph.neighbour[e]] > priority[v])
      last = max(last, round_of(graph, priority, known, graph.neighbour[e]));
  return known[v] = last + 1;
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 2);
  int n = arg(argc, argv, 1, 768), rounds = arg(argc, argv, 2, 3), blocks = blocks_for(n, 128);
  Graph graph = random_graph(n), device_graph = upload(graph);
  int *priority = random_order(n), *device_priority = upload(priority, n);
  int *colour = device_zeros<int>(n), *rival = device_zeros<int>(n);
  for (int round = 1; round <= rounds; round++) {
    find_rivals<<<blocks, 128>>>(device_graph, device_priority, colour, rival);
    paint<<<blocks, 128>>>(device_priority, rival, colour, n, round);
  }
  int *known = zeros<int>(n), *want = zeros<int>(n);
  for (int v = 0; v < n; v++)
    if (round_of(graph, priority, known, v) <= rounds) want[v] = known[v];
  return expect(colour, want, n);
}
