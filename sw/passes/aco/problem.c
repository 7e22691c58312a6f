#include "sw/passes/aco/problem.h"

#include "base/alloc.h"

enum {
  PHEROMONE_MOST = 8 * PHEROMONE_ONE,
  KEPT_PERCENT = 80,
  DRAWS_IN_A_WALK = 5,
  SMALL_REGION = 25,
  SMALL_REGION_ANTS = 4, /* times as many */
  STALLING_KINDS = 4     /* one in so many; a power of two */
};

/* The tables, while they are still being written. */
typedef struct {
  AntNode *nodes;
  AntEdge *edges;
  uint16_t *uses;
  int16_t *weights, *start;
  uint8_t *appeal;
  int *place;  /* by the region's node */
  int *listed; /* by the region's value: its number in the problem, or -1 */
} Tables;

static uint32_t round_up(size_t count) { return (uint32_t)((count + 15) / 16 * 16); }

static int *list_values(const Region *region, uint32_t *count) {
  int *listed = xcalloc(arrlenu(region->values) + 1, sizeof *listed);
  for (size_t v = 0; v < arrlenu(region->values); v++) {
    const RegionValue *value = &region->values[v];
    listed[v] = value->weight && value->users > 1 && !value->is_live_out ? (int)(*count)++ : -1;
  }
  return listed;
}

static AntCells lay_out_cells(uint32_t row, uint32_t values) {
  AntCells cells = {.waiting = round_up(row / 16)};
  cells.ready_at = cells.waiting + row;
  cells.change = cells.ready_at + row;
  cells.users = cells.change + row;
  cells.last_user = cells.users + values;
  cells.count = round_up(cells.last_user + values);
  return cells;
}

static void allocate(Problem *problem, const Region *region, uint32_t values, Tables *tables) {
  size_t nodes = (size_t)region->node_count, row = round_up(nodes), edges = 0, uses = 0;
  for (size_t n = 0; n < nodes; n++) {
    edges += arrlenu(region->nodes[n].successors);
    uses += arrlenu(region->nodes[n].uses);
  }
  const size_t sizes[] = {(nodes + 1) * sizeof(AntNode),
                          edges * sizeof(AntEdge),
                          uses * sizeof(uint16_t),
                          values * sizeof(int16_t),
                          problem->ants.cells.count * sizeof(int16_t),
                          2 * row,
                          (nodes + 1) * row};
  size_t offsets[COUNT_OF(sizes)];
  for (size_t i = 0; i < COUNT_OF(sizes); i++) {
    offsets[i] = problem->bytes;
    problem->bytes += round_up(sizes[i]);
  }
  uint8_t *block = problem->block = xaligned(problem->bytes);
  AntProblem *ants = &problem->ants;
  ants->nodes = tables->nodes = (AntNode *)(block + offsets[0]);
  ants->edges = tables->edges = (AntEdge *)(block + offsets[1]);
  ants->uses = tables->uses = (uint16_t *)(block + offsets[2]);
  ants->weights = tables->weights = (int16_t *)(block + offsets[3]);
  ants->start = tables->start = (int16_t *)(block + offsets[4]);
  ants->appeal = tables->appeal = block + offsets[5];
  ants->trails = problem->trails = memset(block + offsets[6], PHEROMONE_ONE, sizes[6]);
}

static void add_edges(const AntProblem *ants, const Tables *tables, const RegionNode *node, int n) {
  Ant start = {.cells = tables->start, .stride = 1};
  uint32_t at = tables->nodes[n].first_edge;
  for (const RegionEdge *edge = node->successors;
       edge < node->successors + arrlen(node->successors); edge++)
    tables->edges[at++] =
        (AntEdge){(uint16_t)tables->place[edge->node], (uint16_t)MIN(edge->latency, ANT_NEVER)};
  tables->nodes[n + 1].first_edge = at;
  CELL(&start, ants, waiting, n) = (int16_t)arrlen(node->predecessors);
  if (arrlen(node->predecessors) == 0) ant_flip_ready(&start, ants, n);
}

static void add_values(const AntProblem *ants, const Tables *tables, const Region *region,
                       const RegionNode *node, int n) {
  Ant start = {.cells = tables->start, .stride = 1};
  uint32_t at = tables->nodes[n].first_use;
  int change = 0;
  for (int i = 0; i < arrlen(node->defines); i++) change += region->values[node->defines[i]].weight;
  for (int i = 0; i < arrlen(node->uses); i++) {
    const RegionValue *value = &region->values[node->uses[i]];
    int v = tables->listed[node->uses[i]];
    if (value->users == 1 && !value->is_live_out) change -= value->weight;
    if (v < 0) continue;
    tables->uses[at++] = (uint16_t)v;
    tables->weights[v] = (int16_t)value->weight;
    CELL(&start, ants, users, v)++;
    CELL(&start, ants, last_user, v) ^= (int16_t)n;
  }
  tables->nodes[n + 1].first_use = at;
  CELL(&start, ants, change, n) = (int16_t)change;
}

static uint8_t appeal_of(int part, int whole) {
  return (uint8_t)(HEURISTIC_ONE + (int64_t)(HEURISTIC_ONE - 1) * part / whole);
}

static void set_rules(AntProblem *ants, const AcoOptions *options, int pressure_limit) {
  uint64_t count = (uint64_t)MAX(ants->node_count, DRAWS_IN_A_WALK + 1);
  ants->draw_chance = (uint32_t)(((uint64_t)DRAWS_IN_A_WALK << 32) / count);
  /* Walks in a small region are cheap, and its optimum often hides behind a stall. */
  bool is_small = ants->node_count < SMALL_REGION;
  ants->ants = MIN(options->ants * (is_small ? SMALL_REGION_ANTS : 1), ACO_MAX_ANTS);
  ants->stall_mask = is_small ? 0 : STALLING_KINDS - 1;
  ants->is_timed = pressure_limit != FIRST_PASS;
  ants->pressure_limit = pressure_limit;
  ants->shares_coin = options->shares_coin && !ants->is_timed;
  ants->groups_kinds = options->groups_kinds;
}

Problem problem_create(const Region *region, const int *guide, const AcoOptions *options,
                       int pressure_limit) {
  int count = region->node_count, row = (int)round_up((size_t)count), tallest = 1;
  uint32_t values = 0;
  Tables tables = {.listed = list_values(region, &values),
                   .place = xcalloc((size_t)count, sizeof(int))};
  Problem problem = {.ants = {.cells = lay_out_cells((uint32_t)row, values),
                              .node_count = count,
                              .row_length = row,
                              .entry_pressure = region->entry_pressure}};
  set_rules(&problem.ants, options, pressure_limit);
  allocate(&problem, region, values, &tables);
  for (int n = 0; n < count; n++) {
    tables.place[guide[n]] = n;
    tallest = MAX(tallest, region->nodes[n].height);
  }
  for (int n = 0; n < count; n++) {
    const RegionNode *node = &region->nodes[guide[n]];
    tables.nodes[n].height = node->height;
    add_edges(&problem.ants, &tables, node, n);
    add_values(&problem.ants, &tables, region, node, n);
    tables.appeal[BY_GUIDE * row + n] = appeal_of(count - n, count);
    tables.appeal[BY_CRITICAL_PATH * row + n] = appeal_of(node->height, tallest);
  }
  free(tables.place);
  free(tables.listed);
  return problem;
}

void problem_free(Problem *problem) { free(problem->block); }

void problem_reinforce(Problem *problem, const int *order, int amount) {
  int count = problem->ants.node_count, row = problem->ants.row_length;
  for (uint8_t *trail = problem->trails; trail < problem->trails + (count + 1) * row; trail++)
    if (*trail > PHEROMONE_ONE) *trail = (uint8_t)MAX(*trail * KEPT_PERCENT / 100, PHEROMONE_ONE);
  for (int step = 0, previous = -1; step < count; previous = order[step++]) {
    uint8_t *trail = &problem->trails[(previous + 1) * row + order[step]];
    *trail = (uint8_t)MIN(*trail + amount, PHEROMONE_MOST);
  }
}
