/* The two passes, and the iterations of each. */
#include "sw/passes/aco/aco.h"

#include "base/alloc.h"
#include "base/random.h"
#include "sw/passes/aco/bounds.h"
#include "sw/passes/aco/colony.h"

enum { MOST_DEPOSIT = 6 * PHEROMONE_ONE };

struct Aco {
  AcoOptions options;
  Accelerator *own;
};

AcoOptions aco_defaults(Backend backend, uint64_t seed) {
  return (AcoOptions){.backend = backend,
                      .seed = seed,
                      .ants = 36 * ACO_BLOCK_ANTS,
                      .near_enough = 21,
                      .shares_coin = true,
                      .groups_kinds = true,
                      .prunes = true,
                      .interleaves = true};
}

static Accelerator *open_any_accelerator(Error *error) {
  Error absence = {0};
  Accelerator *gpu = accelerator_open_driver(&absence);
  error_clear(&absence);
  GpuConfig config = config_default();
  return gpu ? gpu : accelerator_open_model(&config, NULL, error);
}

Aco *aco_open(const AcoOptions *options, Error *error) {
  if (options->ants == 0 || options->ants % ACO_BLOCK_ANTS || options->ants > ACO_MAX_ANTS) {
    fail(error, "a colony has a multiple of %d ants, up to %d, not %u", ACO_BLOCK_ANTS,
         ACO_MAX_ANTS, options->ants);
    return NULL;
  }
  Aco *aco = xcalloc(1, sizeof *aco);
  aco->options = *options;
  if (options->backend != BACKEND_CUDA) return aco;
  if (!options->accelerator) aco->options.accelerator = aco->own = open_any_accelerator(error);
  if (aco->options.accelerator && colony_load_kernel(aco->options.accelerator, error)) return aco;
  aco_close(aco);
  return NULL;
}

void aco_close(Aco *aco) {
  if (aco && aco->own) aco->own->close(aco->own);
  free(aco);
}

const char *aco_device(const Aco *aco) {
  return aco->options.backend == BACKEND_CUDA ? aco->options.accelerator->name : NULL;
}

/* One pass over a region. */
typedef struct {
  const AcoOptions *options;
  const Region *region;
  int *order; /* the best so far, and its cost */
  int cost;
  int goal; /* the search may stop at this cost */
  int pressure_limit;
} Search;

static bool run_colony(const AcoOptions *options, const Problem *problem, uint32_t *winner,
                       Error *error) {
  if (options->backend == BACKEND_CUDA) return colony_accelerated(problem, options, winner, error);
  *winner = options->backend == BACKEND_CPU ? colony_threaded(&problem->ants, options)
                                            : colony_sequential(&problem->ants);
  return true;
}

/* A walk as good as the best deposits the most, and one a fifth worse the least. */
static int deposit_for(int cost, int best) {
  return MAX(MOST_DEPOSIT - 25 * PHEROMONE_ONE * MAX(cost - best, 0) / MAX(best, 1), PHEROMONE_ONE);
}

/* Walks an iteration's winner again, to lay its trail and perhaps to keep its schedule. */
static bool learn(Search *search, Problem *problem, const int *guide, uint32_t winner,
                  Error *error) {
  int count = search->region->node_count, *walk = xcalloc((size_t)count, sizeof *walk);
  int16_t *cells = xcalloc(problem->ants.cells.count, sizeof *cells);
  int cost = ant_walk(&problem->ants, rank_number(winner), cells, 1, walk);
  if (cost < ANT_NEVER) problem_reinforce(problem, walk, deposit_for(cost, search->cost));
  if (cost < search->cost) {
    search->cost = cost;
    for (int i = 0; i < count; i++) search->order[i] = guide[walk[i]];
  }
  free(cells);
  free(walk);
  return cost == rank_cost(winner) ||
         fail(error, "aco's %s back end gave ant %u a cost of %d, but it is %d",
              backend_names[search->options->backend], rank_number(winner), rank_cost(winner),
              cost);
}

/* The iterations without a gain that end a pass, as in the paper. */
static int patience_for(int nodes) { return nodes < 50 ? 1 : nodes < 100 ? 2 : 3; }

static bool run_pass(Search *search, Error *error) {
  int count = search->region->node_count, patience = patience_for(count);
  size_t bytes = (size_t)count * sizeof(int);
  int *guide = memcpy(xmalloc(bytes), search->order, bytes);
  Problem problem = problem_create(search->region, guide, search->options, search->pressure_limit);
  Random random = {2 * search->options->seed + problem.ants.is_timed};
  bool ok = true;
  /* The first iteration has no trail to follow, and so is not held against the search. */
  for (int idle = -1; ok && idle < patience && search->cost > search->goal;) {
    int before = search->cost;
    uint32_t winner;
    problem.ants.seed = (uint32_t)random_next(&random);
    ok = run_colony(search->options, &problem, &winner, error) &&
         learn(search, &problem, guide, winner, error);
    idle = search->cost < before ? 0 : idle + 1;
  }
  problem_free(&problem);
  free(guide);
  return ok;
}

/* Fewer registers are worth a longer schedule only if they raise the occupancy. */
static bool lower_pressure(const Aco *aco, const Region *region, int *order, Error *error) {
  ScheduleCost given = schedule_cost(region, order);
  int goal = region_ceiling(region, least_pressure(region));
  if (given.ceiling <= goal || given.pressure >= FIRST_PASS) return true;
  size_t bytes = (size_t)region->node_count * sizeof(int);
  Search search = {.options = &aco->options,
                   .region = region,
                   .order = memcpy(xmalloc(bytes), order, bytes),
                   .cost = given.pressure,
                   .goal = goal,
                   .pressure_limit = FIRST_PASS};
  bool ok = run_pass(&search, error);
  if (region_ceiling(region, search.cost) < given.ceiling) memcpy(order, search.order, bytes);
  free(search.order);
  return ok;
}

bool aco_schedule(Aco *aco, const Region *region, int *order, const char **why, Error *error) {
  if (!lower_pressure(aco, region, order, error)) return false;
  ScheduleCost cost = schedule_cost(region, order);
  if (cost.length >= ANT_NEVER || cost.ceiling >= FIRST_PASS) {
    *why = "too long to search";
    return true;
  }
  Search search = {.options = &aco->options,
                   .region = region,
                   .order = order,
                   .cost = cost.length,
                   .goal = least_length(region),
                   .pressure_limit = cost.ceiling};
  bool is_near = cost.length <= search.goal + aco->options.near_enough;
  if (!is_near && !run_pass(&search, error)) return false;
  *why = search.cost == search.goal ? "at its lower bound"
         : is_near                  ? "near its lower bound"
                                    : "the ants stopped gaining";
  return true;
}
