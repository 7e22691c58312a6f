#include "sw/passes/aco/bounds.h"

#include <stdint.h>

#include "base/alloc.h"

typedef struct {
  uint64_t words[REGION_MAX_NODES / 64];
} NodeSet;

static bool set_has(const NodeSet *set, int n) { return set->words[n / 64] >> n % 64 & 1; }
static void set_add(NodeSet *set, int n) { set->words[n / 64] |= UINT64_C(1) << n % 64; }

static void set_join(NodeSet *set, const NodeSet *more) {
  for (size_t i = 0; i < COUNT_OF(set->words); i++) set->words[i] |= more->words[i];
}

static NodeSet *find_ancestors(const Region *region) {
  NodeSet *ancestors = xcalloc((size_t)region->node_count + 1, sizeof *ancestors);
  for (int n = 0; n < region->node_count; n++)
    for (int i = 0; i < arrlen(region->nodes[n].predecessors); i++) {
      int before = region->nodes[n].predecessors[i].node;
      set_add(&ancestors[n], before);
      set_join(&ancestors[n], &ancestors[before]);
    }
  return ancestors;
}

/* Just after a node, a value must be live if it cannot be defined later nor be dead already. */
int least_pressure(const Region *region) {
  size_t values = arrlenu(region->values);
  NodeSet *ancestors = find_ancestors(region), *before_use = xcalloc(values + 1, sizeof(NodeSet));
  int *definer = xcalloc(values + 1, sizeof *definer); /* its node plus one, or 0 */
  for (int n = 0; n < region->node_count; n++) {
    const RegionNode *node = &region->nodes[n];
    for (int i = 0; i < arrlen(node->defines); i++) definer[node->defines[i]] = n + 1;
    for (int i = 0; i < arrlen(node->uses); i++)
      set_join(&before_use[node->uses[i]], &ancestors[n]);
  }
  int least = region->entry_pressure;
  for (int n = 0; n <= region->node_count; n++) {
    bool is_end = n == region->node_count;
    int pressure = region->entry_pressure;
    for (size_t v = 0; v < values; v++) {
      const RegionValue *value = &region->values[v];
      bool exists =
          !definer[v] || is_end || definer[v] == n + 1 || set_has(&ancestors[n], definer[v] - 1);
      bool is_needed = value->is_live_out || (!is_end && set_has(&before_use[v], n));
      pressure += value->weight * ((exists && is_needed) - !definer[v]);
    }
    least = MAX(least, pressure);
  }
  free(definer);
  free(before_use);
  free(ancestors);
  return least;
}

/* With each edge relaxed into an earliest cycle and a height, issuing the tallest node that has
 * been released is optimal (Jackson's rule). */
int least_length(const Region *region) {
  int count = region->node_count, least = 0;
  int *release = xcalloc((size_t)count + 1, sizeof *release); /* -1 once it has issued */
  for (int n = 0; n < count; n++)
    for (int i = 0; i < arrlen(region->nodes[n].predecessors); i++) {
      RegionEdge edge = region->nodes[n].predecessors[i];
      release[n] = MAX(release[n], release[edge.node] + edge.latency);
    }
  for (int issued = 0, cycle = 0; issued < count; issued++, cycle++) {
    int next = -1;
    for (int n = 0; n < count; n++) {
      if (release[n] < 0) continue;
      int later = next < 0 ? -1 : MAX(release[n], cycle) - MAX(release[next], cycle);
      if (later < 0 || (later == 0 && region->nodes[n].height > region->nodes[next].height))
        next = n;
    }
    cycle = MAX(cycle, release[next]);
    least = MAX(least, cycle + region->nodes[next].height);
    release[next] = -1;
  }
  free(release);
  return least;
}
