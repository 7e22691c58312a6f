/* An occupancy-first list scheduler, in two steps.
 *
 * First it looks for frugal orders, which keep few values live. Then it walks each of them, and
 * pulls urgent nodes forward wherever the rest of that order would still fit under the ceiling. So
 * it hides latency with every register that is free, and never runs into a dead end. */
#include <string.h>

#include "base/alloc.h"
#include "csim/lower/region.h"

/* A schedule under construction. */
typedef struct {
  const Region *region;
  int *order, count;
  int *waiting_for; /* by node: unscheduled predecessors, or -1 once it is scheduled itself */
  int *ready_at;    /* by node */
  int *users_left;  /* by value */
  int cycle, pressure;
} Partial;

static int *new_ints(size_t count) { return xcalloc(count + 1, sizeof(int)); }

static Partial partial_start(const Region *region, int *order) {
  size_t nodes = (size_t)region->node_count, values = arrlenu(region->values);
  Partial partial = {region,
                     order,
                     .waiting_for = new_ints(nodes),
                     .ready_at = new_ints(nodes),
                     .users_left = new_ints(values),
                     .pressure = region->entry_pressure};
  for (size_t n = 0; n < nodes; n++)
    partial.waiting_for[n] = (int)arrlen(region->nodes[n].predecessors);
  for (size_t v = 0; v < values; v++) partial.users_left[v] = region->values[v].users;
  return partial;
}

static void partial_end(Partial *partial) {
  free(partial->waiting_for);
  free(partial->ready_at);
  free(partial->users_left);
}

static void count_uses(const RegionNode *node, int *users_left) {
  for (int i = 0; i < arrlen(node->uses); i++) users_left[node->uses[i]]--;
}

static void partial_add(Partial *partial, int n) {
  const RegionNode *node = &partial->region->nodes[n];
  int cycle = MAX(partial->cycle, partial->ready_at[n]);
  partial->cycle = cycle + 1;
  partial->pressure += region_pressure_change(partial->region, n, partial->users_left);
  count_uses(node, partial->users_left);
  partial->order[partial->count++] = n;
  partial->waiting_for[n] = -1;
  for (int i = 0; i < arrlen(node->successors); i++) {
    RegionEdge edge = node->successors[i];
    partial->waiting_for[edge.node]--;
    partial->ready_at[edge.node] = MAX(partial->ready_at[edge.node], cycle + edge.latency);
  }
}

/* Appends node n to the order, after whatever it needs that is not yet there. */
static void visit(const Region *region, int n, bool *is_visited, int **order) {
  if (is_visited[n]) return;
  is_visited[n] = true;
  const RegionEdge *before = region->nodes[n].predecessors;
  for (int i = 0; i < arrlen(before); i++) visit(region, before[i].node, is_visited, order);
  *(*order)++ = n;
}

/* Computes nothing until a result of the region needs it. */
static void order_on_demand(const Region *region, int *order) {
  bool *is_visited = xcalloc((size_t)region->node_count + 1, sizeof *is_visited);
  for (int n = 0; n < region->node_count; n++)
    if (!arrlen(region->nodes[n].successors)) visit(region, n, is_visited, &order);
  free(is_visited);
}

/* The input order, except that a node which adds pressure waits until another needs it. */
static void order_lazily(const Region *region, int *order) {
  int *input = new_ints((size_t)region->node_count);
  bool *is_visited = xcalloc((size_t)region->node_count + 1, sizeof *is_visited);
  Partial partial = partial_start(region, input);
  for (int n = 0; n < region->node_count; n++) {
    int before = partial.pressure;
    partial_add(&partial, n);
    if (partial.pressure <= before || !arrlen(region->nodes[n].successors))
      visit(region, n, is_visited, &order);
  }
  partial_end(&partial);
  free(is_visited);
  free(input);
}

/* Follows `guide`, except that a node which adds no pressure goes as soon as it can. */
static void order_frugally(const Region *region, const int *guide, int *order) {
  Partial partial = partial_start(region, order);
  while (partial.count < region->node_count) {
    int chosen = -1;
    for (const int *n = guide; n < guide + region->node_count; n++) {
      if (partial.waiting_for[*n]) continue;
      bool is_free = region_pressure_change(region, *n, partial.users_left) <= 0;
      if (is_free || chosen < 0) chosen = *n;
      if (is_free) break;
    }
    partial_add(&partial, chosen);
  }
  partial_end(&partial);
}

static bool is_more_urgent(const Partial *partial, int a, int b) {
  int start_a = MAX(partial->cycle, partial->ready_at[a]);
  int start_b = MAX(partial->cycle, partial->ready_at[b]);
  if (start_a != start_b) return start_a < start_b;
  return partial->region->nodes[a].height > partial->region->nodes[b].height;
}

/* A node that jumps the queue adds at most its own change to each moment that it overtakes. */
static int most_urgent(const Partial *partial, const int *guide, int ceiling, int *users_left) {
  const Region *region = partial->region;
  memcpy(users_left, partial->users_left, arrlenu(region->values) * sizeof(int));
  int chosen = -1, pressure = partial->pressure, peak = pressure;
  for (const int *n = guide; n < guide + region->node_count; n++) {
    if (partial->waiting_for[*n] < 0) continue;
    if (chosen < 0 || (!partial->waiting_for[*n] && is_more_urgent(partial, *n, chosen) &&
                       peak + region_pressure_change(region, *n, partial->users_left) <= ceiling))
      chosen = *n;
    pressure += region_pressure_change(region, *n, users_left);
    count_uses(&region->nodes[*n], users_left);
    peak = MAX(peak, pressure);
  }
  return chosen;
}

void hasten_schedule(const Region *region, const int *guide, int ceiling, int *order) {
  Partial partial = partial_start(region, order);
  int *scratch = new_ints(arrlenu(region->values));
  while (partial.count < region->node_count)
    partial_add(&partial, most_urgent(&partial, guide, ceiling, scratch));
  free(scratch);
  partial_end(&partial);
}

static void keep_better(const Region *region, const int *order, int *best,
                        ScheduleCost *best_cost) {
  ScheduleCost cost = schedule_cost(region, order);
  if (!schedule_is_better(cost, *best_cost)) return;
  *best_cost = cost;
  memcpy(best, order, (size_t)region->node_count * sizeof(int));
}

enum { INPUT, LAZY, ON_DEMAND, FRUGAL_INPUT, FRUGAL_LAZY, FRUGAL_ON_DEMAND, GUIDES };

/* The caller frees each. */
static void make_guides(const Region *region, int **guides) {
  for (int g = 0; g < GUIDES; g++) guides[g] = new_ints((size_t)region->node_count);
  for (int n = 0; n < region->node_count; n++) guides[INPUT][n] = n;
  order_lazily(region, guides[LAZY]);
  order_on_demand(region, guides[ON_DEMAND]);
  order_frugally(region, guides[LAZY], guides[FRUGAL_LAZY]);
  order_frugally(region, guides[INPUT], guides[FRUGAL_INPUT]);
  order_frugally(region, guides[ON_DEMAND], guides[FRUGAL_ON_DEMAND]);
}

ScheduleCost frugal_schedule(const Region *region, int *order) {
  int *guides[GUIDES];
  make_guides(region, guides);
  ScheduleCost best = {0};
  for (int g = 0; g < GUIDES; g++) {
    ScheduleCost cost = schedule_cost(region, guides[g]);
    if (g == INPUT || cost.pressure < best.pressure) {
      best = cost;
      memcpy(order, guides[g], (size_t)region->node_count * sizeof(int));
    }
    free(guides[g]);
  }
  return best;
}

ScheduleCost list_schedule(const Region *region, int *order) {
  int *guides[GUIDES], *trial = new_ints((size_t)region->node_count);
  make_guides(region, guides);
  for (int n = 0; n < region->node_count; n++) order[n] = n;
  ScheduleCost best = schedule_cost(region, order);
  for (int g = 0; g < GUIDES; g++) keep_better(region, guides[g], order, &best);
  for (int g = 0; g < GUIDES; g++) {
    if (schedule_cost(region, guides[g]).ceiling != best.ceiling) continue;
    hasten_schedule(region, guides[g], best.ceiling, trial);
    keep_better(region, trial, order, &best);
  }
  for (int g = 0; g < GUIDES; g++) free(guides[g]);
  free(trial);
  return best;
}
