#include "csim/lower/region.h"

#include "base/alloc.h"

int region_add_node(Region *region, int tail) {
  arrput(region->nodes, ((RegionNode){.tail = tail}));
  return region->node_count++;
}

int region_add_value(Region *region, int weight, bool is_live_out) {
  arrput(region->values, ((RegionValue){.weight = weight, .is_live_out = is_live_out}));
  return (int)arrlen(region->values) - 1;
}

void region_add_use(Region *region, int node, int value) {
  int **uses = &region->nodes[node].uses;
  for (int i = 0; i < arrlen(*uses); i++)
    if ((*uses)[i] == value) return;
  arrput(*uses, value);
  region->values[value].users++;
}

static void add_end(RegionEdge **edges, int node, int latency) {
  for (RegionEdge *edge = *edges; edge && edge < *edges + arrlen(*edges); edge++) {
    if (edge->node != node) continue;
    edge->latency = MAX(edge->latency, latency);
    return;
  }
  arrput(*edges, ((RegionEdge){node, latency}));
}

void region_add_edge(Region *region, int from, int to, int latency) {
  add_end(&region->nodes[from].successors, to, latency);
  add_end(&region->nodes[to].predecessors, from, latency);
}

void region_finish(Region *region) {
  for (int n = region->node_count - 1; n >= 0; n--) {
    RegionNode *node = &region->nodes[n];
    node->height = node->tail;
    for (int i = 0; i < arrlen(node->successors); i++) {
      RegionEdge edge = node->successors[i];
      node->height = MAX(node->height, edge.latency + region->nodes[edge.node].height);
    }
  }
}

void region_free(Region *region) {
  for (int n = 0; n < region->node_count; n++) {
    arrfree(region->nodes[n].predecessors);
    arrfree(region->nodes[n].successors);
    arrfree(region->nodes[n].uses);
    arrfree(region->nodes[n].defines);
  }
  arrfree(region->nodes);
  arrfree(region->values);
  region->node_count = 0;
}

int region_pressure_change(const Region *region, int n, const int *users_left) {
  const RegionNode *node = &region->nodes[n];
  int change = 0;
  for (int i = 0; i < arrlen(node->defines); i++) change += region->values[node->defines[i]].weight;
  for (int i = 0; i < arrlen(node->uses); i++) {
    const RegionValue *value = &region->values[node->uses[i]];
    if (users_left[node->uses[i]] == 1 && !value->is_live_out) change -= value->weight;
  }
  return change;
}

ScheduleCost schedule_cost(const Region *region, const int *order) {
  int *issued_at = xcalloc((size_t)region->node_count + 1, sizeof(int));
  int *users_left = xcalloc(arrlenu(region->values) + 1, sizeof(int));
  for (int v = 0; v < arrlen(region->values); v++) users_left[v] = region->values[v].users;
  int cycle = 0, pressure = region->entry_pressure;
  ScheduleCost cost = {.pressure = pressure};
  for (int i = 0; i < region->node_count; i++, cycle++) {
    int n = order ? order[i] : i;
    const RegionNode *node = &region->nodes[n];
    for (int e = 0; e < arrlen(node->predecessors); e++)
      cycle = MAX(cycle, issued_at[node->predecessors[e].node] + node->predecessors[e].latency);
    issued_at[n] = cycle;
    pressure += region_pressure_change(region, n, users_left);
    for (int u = 0; u < arrlen(node->uses); u++) users_left[node->uses[u]]--;
    cost.pressure = MAX(cost.pressure, pressure);
    cost.length = MAX(cost.length, cycle + node->tail);
  }
  free(issued_at);
  free(users_left);
  cost.ceiling = region_ceiling(region, cost.pressure);
  return cost;
}
