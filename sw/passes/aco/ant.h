/* One ant's walk. It is both C and CUDA: the sequential back end and the kernel run this code, and
 * vector_ant.c must agree with it. It uses only integers, so that every machine does. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define ANT_FUNCTION __device__ static inline
#define lowest_bit(bits) (__ffs(bits) - 1)
#else
#define ANT_FUNCTION static inline
#define lowest_bit(bits) __builtin_ctz(bits)
#endif

enum {
  PHEROMONE_ONE = 16,   /* a trail is from 1 to 8 of these */
  HEURISTIC_ONE = 128,  /* a heuristic is from 1 to just under 2 of these */
  ANT_GROUP = 32,       /* a warp of ants */
  NO_STALL_SHIFT = 15,  /* this many halvings leave nothing of any weight */
  ANT_NEVER = INT16_MAX /* a cycle, and a cost, that no finished walk reaches */
};

/* BY_LAST_USES starts from the middle, and loses a step for each register that a node adds. */
enum {
  MIDDLE_APPEAL = 3 * HEURISTIC_ONE / 2,
  APPEAL_STEP = HEURISTIC_ONE / 8,
  LEAST_CHANGE = -3,
  MOST_CHANGE = 4
};

typedef enum { BY_GUIDE, BY_CRITICAL_PATH, BY_LAST_USES, HEURISTIC_COUNT } Heuristic;

typedef struct {
  uint16_t node, latency;
} AntEdge;

/* Node n's successors and uses end where those of node n + 1 begin. */
typedef struct {
  uint32_t first_edge, first_use;
  int32_t height;
} AntNode;

/* What changes as an ant walks is an array of 16-bit cells, in these parts. */
typedef struct {
  uint32_t ready;     /* a bit for each node whose predecessors are all scheduled */
  uint32_t waiting;   /* by node: how many of its predecessors are not */
  uint32_t ready_at;  /* by node */
  uint32_t change;    /* by node: what scheduling it now would add to the pressure */
  uint32_t users;     /* by value: how many are not yet scheduled */
  uint32_t last_user; /* by value: the exclusive-or of those users */
  uint32_t count;
} AntCells;

/* Nodes are numbered in the order of the best schedule so far, the guide. Only values that die in
 * the region, and have several users, are listed. */
typedef struct {
  const AntNode *nodes;
  const AntEdge *edges;
  const uint16_t *uses;
  const int16_t *weights; /* by value */
  const int16_t *start;   /* the cells before the first step */
  const uint8_t *appeal;  /* a row for BY_GUIDE, and one for BY_CRITICAL_PATH */
  const uint8_t *trails;  /* a row for the start, then one for each previous node */
  AntCells cells;
  int32_t node_count, row_length; /* the second is the first, rounded up to 16 */
  int32_t entry_pressure, pressure_limit;
  uint32_t seed;        /* of this iteration */
  uint32_t draw_chance; /* in 2^32 */
  uint32_t ants;
  uint32_t stall_mask; /* a kind of ant with none of these bits may stall */
  bool is_timed;       /* the second pass, whose cost is length; that of the first is pressure */
  bool shares_coin, groups_kinds;
} AntProblem;

typedef struct {
  int16_t *cells;
  uint32_t stride; /* from one of its cells to the next */
  Heuristic heuristic;
  int stall_shift; /* halvings of the weight of a node that it would stall for */
  uint32_t coin, dice;
  int previous, cycle, pressure, cost;
} Ant;

#define CELL(ant, problem, part, i) \
  ((ant)->cells[((problem)->cells.part + (uint32_t)(i)) * (ant)->stride])

/* The least of these wins an iteration. */
ANT_FUNCTION uint32_t ant_rank(int cost, uint32_t number) { return (uint32_t)cost << 16 | number; }
ANT_FUNCTION int rank_cost(uint32_t rank) { return (int)(rank >> 16); }
ANT_FUNCTION uint32_t rank_number(uint32_t rank) { return rank & 0xffff; }

ANT_FUNCTION uint32_t ant_mix(uint32_t x) {
  x = (x ^ x >> 16) * 0x85ebca6bU;
  x = (x ^ x >> 13) * 0xc2b2ae35U;
  return x ^ x >> 16;
}

ANT_FUNCTION bool ant_tosses_for_a_draw(Ant *ant, const AntProblem *problem) {
  ant->coin = ant->coin * 1664525U + 1013904223U;
  return ant->coin < problem->draw_chance;
}

ANT_FUNCTION int ant_roll(Ant *ant, int sides) {
  return (int)((uint64_t)ant_mix(ant->dice += 0x9e3779b9U) * (uint32_t)sides >> 32);
}

/* Some ants may stall while another node could issue. Those that follow the guide then
 * do so freely; the others need a strong trail or a lucky draw. */
ANT_FUNCTION Ant ant_begin(const AntProblem *problem, uint32_t number, int16_t *cells,
                           uint32_t stride) {
  uint32_t group = number / ANT_GROUP, kind = problem->groups_kinds ? group : number;
  Ant ant;
  ant.cells = cells;
  ant.stride = stride;
  ant.heuristic = (Heuristic)(kind % HEURISTIC_COUNT);
  ant.stall_shift = kind & problem->stall_mask ? NO_STALL_SHIFT : ant.heuristic != BY_GUIDE;
  ant.coin = ant_mix(problem->seed + (problem->shares_coin ? group : number));
  ant.dice = ant_mix(~problem->seed - number);
  ant.previous = -1;
  ant.cycle = 0;
  ant.pressure = problem->entry_pressure;
  ant.cost = problem->is_timed ? 0 : ant.pressure;
  return ant;
}

/* Visits the nodes that are ready and would keep the pressure within its limit. */
#define FOR_CANDIDATES(n, ant, problem)                                            \
  for (int first = 0; first < (problem)->node_count; first += 16)                  \
    for (int bits = (uint16_t)CELL(ant, problem, ready, first / 16), n;            \
         bits && (n = first + lowest_bit((unsigned)bits), true); bits &= bits - 1) \
      if ((ant)->pressure + CELL(ant, problem, change, n) <= (problem)->pressure_limit)

/* The first cycle at which any candidate could issue. */
ANT_FUNCTION int ant_horizon(const Ant *ant, const AntProblem *problem) {
  int horizon = ANT_NEVER;
  FOR_CANDIDATES(n, ant, problem) {
    int ready_at = CELL(ant, problem, ready_at, n);
    if (ready_at <= ant->cycle) return ant->cycle;
    if (ready_at < horizon) horizon = ready_at;
  }
  return horizon;
}

ANT_FUNCTION int ant_weigh(const Ant *ant, const AntProblem *problem, int n, int horizon) {
  int appeal;
  if (ant->heuristic == BY_LAST_USES) {
    int change = CELL(ant, problem, change, n);
    if (change < LEAST_CHANGE) change = LEAST_CHANGE;
    if (change > MOST_CHANGE) change = MOST_CHANGE;
    appeal = MIDDLE_APPEAL - APPEAL_STEP * change;
  } else {
    appeal = problem->appeal[(int)ant->heuristic * problem->row_length + n];
  }
  int weight = appeal * problem->trails[(ant->previous + 1) * problem->row_length + n];
  bool stalls = problem->is_timed && CELL(ant, problem, ready_at, n) > horizon;
  return stalls ? weight >> ant->stall_shift : weight;
}

/* Returns -1 at a dead end. */
ANT_FUNCTION int ant_choose(Ant *ant, const AntProblem *problem) {
  int horizon = problem->is_timed ? ant_horizon(ant, problem) : 0;
  int heaviest = -1, most = 0, total = 0;
  FOR_CANDIDATES(n, ant, problem) {
    int weight = ant_weigh(ant, problem, n, horizon);
    total += weight;
    if (weight > most) {
      most = weight;
      heaviest = n;
    }
  }
  if (!ant_tosses_for_a_draw(ant, problem) || total == 0) return heaviest;
  int left = ant_roll(ant, total);
  FOR_CANDIDATES(n, ant, problem) {
    left -= ant_weigh(ant, problem, n, horizon);
    if (left < 0) return n;
  }
  return heaviest;
}

/* The cost never falls, and after the last node it is the schedule's. */
ANT_FUNCTION void ant_pay(Ant *ant, const AntProblem *problem, int n, int ready_at, int change) {
  if (ready_at > ant->cycle) ant->cycle = ready_at;
  ant->pressure += change;
  int cost = problem->is_timed ? ant->cycle + problem->nodes[n].height : ant->pressure;
  if (cost > ant->cost) ant->cost = cost < ANT_NEVER ? cost : ANT_NEVER;
  ant->previous = n;
}

ANT_FUNCTION void ant_flip_ready(const Ant *ant, const AntProblem *problem, int n) {
  CELL(ant, problem, ready, n / 16) = (int16_t)(CELL(ant, problem, ready, n / 16) ^ 1 << n % 16);
}

ANT_FUNCTION void ant_take(Ant *ant, const AntProblem *problem, int n) {
  const AntNode *node = &problem->nodes[n];
  ant_pay(ant, problem, n, CELL(ant, problem, ready_at, n), CELL(ant, problem, change, n));
  ant_flip_ready(ant, problem, n);
  for (uint32_t i = node[0].first_edge; i < node[1].first_edge; i++) {
    AntEdge edge = problem->edges[i];
    int16_t *ready_at = &CELL(ant, problem, ready_at, edge.node);
    if (problem->is_timed && ant->cycle + edge.latency > *ready_at)
      *ready_at = (int16_t)(ant->cycle + edge.latency);
    if (--CELL(ant, problem, waiting, edge.node) == 0) ant_flip_ready(ant, problem, edge.node);
  }
  for (uint32_t i = node[0].first_use; i < node[1].first_use; i++) {
    int value = problem->uses[i], user = CELL(ant, problem, last_user, value) ^ n;
    CELL(ant, problem, last_user, value) = (int16_t)user;
    if (--CELL(ant, problem, users, value) != 1) continue;
    int16_t *change = &CELL(ant, problem, change, user);
    *change = (int16_t)(*change - problem->weights[value]);
  }
  ant->cycle++;
}

/* Builds a whole schedule, into `order` unless that is NULL. Returns its cost, or ANT_NEVER. */
ANT_FUNCTION int ant_walk(const AntProblem *problem, uint32_t number, int16_t *cells,
                          uint32_t stride, int *order) {
  Ant ant = ant_begin(problem, number, cells, stride);
  for (uint32_t i = 0; i < problem->cells.count; i++) cells[i * stride] = problem->start[i];
  for (int step = 0; step < problem->node_count && ant.cost < ANT_NEVER; step++) {
    int n = ant_choose(&ant, problem);
    if (n < 0) return ANT_NEVER;
    ant_take(&ant, problem, n);
    if (order) order[step] = n;
  }
  return ant.cost;
}
