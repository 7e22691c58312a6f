// A maximal independent set by Luby's method. In each round a vertex joins if it ranks before all
// its undecided neighbours, which then drop out. usage: mis [vertices]
#include "graph.h"

enum { UNDECIDED, IN, OUT };

__global__ void nominate(Graph graph, const int *rank, const int *state, int *chosen) {
  int v = thread_x(), first = INT_MAX;
  if (v >= graph.vertices || state[v] != UNDECIDED) return;
  for (int e = graph.start[v], end = graph.start[v + 1]; e < end; e++) {
    int other = graph.neighbour[e];
    if (state[other] == UNDECIDED) first = min(first, rank[other]);
  }
  chosen[v] = rank[v] < first;
}

__global__ void decide(Graph graph, const int *chosen, int *state, int *unfinished) {
  int v = thread_x();
  if (v >= graph.vertices || state[v] != UNDECIDED) return;
  int verdict = chosen[v] ? IN : UNDECIDED;
  for (int e = graph.start[v], end = graph.start[v + 1]; e < end && verdict == UNDECIDED; e++)
    if (chosen[graph.neighbour[e]]) verdict = OUT;
  state[v] = verdict;
  if (verdict == UNDECIDED) *unfinished = 1;
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 1);
  int n = arg(argc, argv, 1, 1024), blocks = blocks_for(n, 128);
  Graph graph = random_graph(n), device_graph = upload(graph);
  int *order = random_order(n), *rank = zeros<int>(n), *want = zeros<int>(n);
  for (int i = 0; i < n; i++) rank[order[i]] = i;
  int *device_rank = upload(rank, n), *state = upload(want, n), *chosen = device_zeros<int>(n);
  int *unfinished = device_zeros<int>(1), rounds = 0;
  do {
    CUDA(cudaMemset(unfinished, 0, sizeof(int)));
    nominate<<<blocks, 128>>>(device_graph, device_rank, state, chosen);
    decide<<<blocks, 128>>>(device_graph, chosen, state, unfinished);
  } while (download(unfinished) && ++rounds < n);

  // Taking the vertices greedily, in rank order, gives the same set.
  for (int i = 0; i < n; i++) {
    int v = order[i];
    if (want[v] == OUT) continue;
    want[v] = IN;
    for (int e = graph.start[v]; e < graph.start[v + 1]; e++) want[graph.neighbour[e]] = OUT;
  }
  return expect(state, want, n);
}
