/* The walk of ant.h, tuned for a processor with AVX2.
 *
 * Nodes are numbered along a schedule, so the ready ones lie close together. Each step sweeps the
 * window that holds them, sixteen nodes at a time, with no branch on any one node. Ants of one kind
 * also walk as one until a draw takes one of them aside. */
#include "base/alloc.h"
#include "sw/passes/aco/colony.h"

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))
#define AVX2_INLINE AVX2 static inline __attribute__((always_inline))

typedef int16_t Shorts __attribute__((vector_size(32)));

/* An ant here keeps no ready bits: a node is ready while it waits for 0 predecessors, and waits
 * for -1 once it is scheduled. */
typedef struct {
  Ant ant;
  int steps;
  int first, last; /* the window, in blocks of sixteen nodes */
  Shorts *weights; /* of its latest step */
} Walker;

/* These two are constants wherever a function is inlined. */
typedef struct {
  bool is_timed, by_last_uses;
} Kind;

AVX2_INLINE Shorts splat(int value) { return (Shorts)_mm256_set1_epi16((short)value); }
AVX2_INLINE Shorts least(Shorts a, Shorts b) {
  return (Shorts)_mm256_min_epi16((__m256i)a, (__m256i)b);
}
AVX2_INLINE Shorts most(Shorts a, Shorts b) {
  return (Shorts)_mm256_max_epi16((__m256i)a, (__m256i)b);
}

AVX2_INLINE Shorts widen(const uint8_t *row, int block) {
  return (Shorts)_mm256_cvtepu8_epi16(_mm_load_si128((const __m128i *)row + block));
}

/* The least of sixteen unsigned values, in every place. */
AVX2_INLINE Shorts least_of(Shorts a) {
  __m128i halves =
      _mm_min_epu16(_mm256_castsi256_si128((__m256i)a), _mm256_extracti128_si256((__m256i)a, 1));
  return (Shorts)_mm256_broadcastw_epi16(_mm_minpos_epu16(halves));
}

#define BLOCK(part, b) (((const Shorts *)(ant->cells + problem->cells.part))[b])

/* All ones for a node that is no candidate. */
AVX2_INLINE Shorts is_barred(const Ant *ant, const AntProblem *problem, int b, Kind kind) {
  Shorts waits = BLOCK(waiting, b) != 0;
  return kind.is_timed ? waits | (BLOCK(change, b) > splat(problem->pressure_limit - ant->pressure))
                       : waits;
}

AVX2_INLINE Shorts find_horizon(const Walker *walker, const AntProblem *problem, Kind kind) {
  const Ant *ant = &walker->ant;
  Shorts earliest = splat(ANT_NEVER);
  if (!kind.is_timed || ant->stall_shift == 0) return earliest;
  for (int b = walker->first; b <= walker->last; b++)
    earliest = least(earliest, (BLOCK(ready_at, b) | is_barred(ant, problem, b, kind)) & ANT_NEVER);
  return most(least_of(earliest), splat(ant->cycle));
}

AVX2_INLINE Shorts weigh(const Ant *ant, const AntProblem *problem, int b, Shorts horizon,
                         Kind kind) {
  Shorts change = least(most(BLOCK(change, b), splat(LEAST_CHANGE)), splat(MOST_CHANGE));
  Shorts appeal = kind.by_last_uses
                      ? MIDDLE_APPEAL - APPEAL_STEP * change
                      : widen(problem->appeal + (int)ant->heuristic * problem->row_length, b);
  Shorts weight = appeal * widen(problem->trails + (ant->previous + 1) * problem->row_length, b);
  if (kind.is_timed)
    weight = most(weight & ~(BLOCK(ready_at, b) > horizon), weight >> ant->stall_shift);
  return weight & ~is_barred(ant, problem, b, kind);
}

/* Returns -1 at a dead end. */
AVX2_INLINE int find_heaviest(Walker *walker, const AntProblem *problem, Kind kind) {
  const Ant *ant = &walker->ant;
  while (_mm256_movemask_epi8((__m256i)BLOCK(waiting, walker->first)) == -1) walker->first++;
  Shorts horizon = find_horizon(walker, problem, kind), top = {0}, where = {0};
  Shorts nodes =
      (Shorts){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} + splat(16 * walker->first);
  for (int b = walker->first; b <= walker->last; b++, nodes += 16) {
    Shorts weight = walker->weights[b] = weigh(ant, problem, b, horizon, kind);
    where = most(where, nodes & (weight > top));
    top = most(top, weight);
  }
  Shorts heaviest = ~least_of(~top);
  return heaviest[0] ? least_of(where | (top != heaviest))[0] : -1;
}

AVX2_INLINE int sum_of(Shorts weights) {
  __m256i pairs = _mm256_madd_epi16((__m256i)weights, _mm256_set1_epi16(1));
  __m128i sum = _mm_add_epi32(_mm256_castsi256_si128(pairs), _mm256_extracti128_si256(pairs, 1));
  sum = _mm_hadd_epi32(sum, sum);
  return _mm_cvtsi128_si32(_mm_hadd_epi32(sum, sum));
}

/* Draws for `ant` by the weights that `walker` has just found. */
AVX2_INLINE int draw(Ant *ant, const Walker *walker) {
  int total = 0, b = walker->first, n = 0;
  for (int i = b; i <= walker->last; i++) total += sum_of(walker->weights[i]);
  int left = ant_roll(ant, total);
  for (int sum; left >= (sum = sum_of(walker->weights[b])); b++) left -= sum;
  while ((left -= walker->weights[b][n]) >= 0) n++;
  return 16 * b + n;
}

AVX2_INLINE void take(Walker *walker, const AntProblem *problem, int n, Kind kind) {
  Ant *ant = &walker->ant;
  int16_t *cells = ant->cells, *waiting = cells + problem->cells.waiting;
  int16_t *ready_at = cells + problem->cells.ready_at, *change = cells + problem->cells.change;
  const AntNode *node = &problem->nodes[n];
  ant_pay(ant, problem, n, ready_at[n], change[n]);
  waiting[n] = -1;
  for (const AntEdge *edge = problem->edges + node[0].first_edge;
       edge < problem->edges + node[1].first_edge; edge++) {
    int next = edge->node, block = next / 16 & -(--waiting[next] == 0);
    if (kind.is_timed) ready_at[next] = (int16_t)MAX(ready_at[next], ant->cycle + edge->latency);
    walker->last = MAX(walker->last, block);
  }
  for (const uint16_t *value = problem->uses + node[0].first_use;
       value < problem->uses + node[1].first_use; value++) {
    int user = cells[problem->cells.last_user + *value] ^ n;
    cells[problem->cells.last_user + *value] = (int16_t)user;
    if (--cells[problem->cells.users + *value] == 1)
      change[user] = (int16_t)(change[user] - problem->weights[*value]);
  }
  ant->cycle++;
  walker->steps++;
}

/* What the finished walk must cost at least: each node that is left takes a cycle to issue. */
AVX2_INLINE int least_cost(const Walker *walker, const AntProblem *problem, Kind kind) {
  int last_cycle = walker->ant.cycle + problem->node_count - walker->steps;
  return kind.is_timed ? MAX(walker->ant.cost, last_cycle) : walker->ant.cost;
}

/* Takes node n and walks on alone. Gives up once the cost must reach `bound`. */
AVX2_INLINE int finish(Walker walker, const AntProblem *problem, int n, int bound, Kind kind) {
  for (;;) {
    take(&walker, problem, n, kind);
    if (least_cost(&walker, problem, kind) >= bound) return ANT_NEVER;
    if (walker.steps == problem->node_count) return walker.ant.cost;
    if ((n = find_heaviest(&walker, problem, kind)) < 0) return ANT_NEVER;
    if (ant_tosses_for_a_draw(&walker.ant, problem)) n = draw(&walker.ant, &walker);
  }
}

static Walker set_out(const AntProblem *problem, uint32_t number, int16_t *scratch) {
  Walker walker = {ant_begin(problem, number, scratch, 1), .last = problem->row_length / 16 - 1,
                   .weights = (Shorts *)(scratch + problem->cells.count)};
  memcpy(scratch, problem->start, problem->cells.count * sizeof *scratch);
  for (int n = problem->node_count; n < problem->row_length; n++)
    CELL(&walker.ant, problem, waiting, n) = -1;
  while (!CELL(&walker.ant, problem, ready, walker.last)) walker.last--;
  return walker;
}

AVX2_INLINE Walker step_aside(const Walker *party, const AntProblem *problem, const Ant *ant) {
  Walker alone = *party;
  alone.ant.cells = (int16_t *)party->weights + problem->row_length;
  alone.weights = (Shorts *)(alone.ant.cells + problem->cells.count);
  alone.ant.coin = ant->coin;
  alone.ant.dice = ant->dice;
  memcpy(alone.ant.cells, party->ant.cells, problem->cells.count * sizeof(int16_t));
  return alone;
}

/* The cost at which an ant can no longer beat the winner. */
static int bound_for(uint32_t number, uint32_t winner, bool prunes) {
  return prunes ? MIN(rank_cost(winner) + (number < rank_number(winner)), ANT_NEVER) : ANT_NEVER;
}

AVX2_INLINE uint32_t walk(const AntProblem *problem, const Party *party, uint32_t winner,
                          Kind kind) {
  Ant ants[ANT_GROUP];
  for (uint32_t i = 0; i < party->count; i++)
    ants[i] = ant_begin(problem, party->first + i, NULL, 1);
  uint32_t together = UINT32_MAX >> (ANT_GROUP - party->count);
  Walker lead = set_out(problem, party->first, party->scratch);
  while (lead.steps < problem->node_count &&
         lead.ant.cost < bound_for(party->first, winner, party->prunes)) {
    int greedy = find_heaviest(&lead, problem, kind);
    if (greedy < 0) return winner;
    for (uint32_t left = together; left; left &= left - 1) {
      uint32_t i = (uint32_t)lowest_bit(left), number = party->first + i;
      int n = ant_tosses_for_a_draw(&ants[i], problem) ? draw(&ants[i], &lead) : greedy;
      if (n == greedy) continue;
      int cost = finish(step_aside(&lead, problem, &ants[i]), problem, n,
                        bound_for(number, winner, party->prunes), kind);
      winner = MIN(winner, ant_rank(cost, number));
      together &= ~(1U << i);
    }
    if (!together) return winner;
    take(&lead, problem, greedy, kind);
  }
  return MIN(winner, ant_rank(lead.ant.cost, party->first + (uint32_t)lowest_bit(together)));
}

AVX2 static uint32_t walk_party(const AntProblem *shared, const Party *party, uint32_t winner) {
  const AntProblem problem = *shared; /* a copy, which no store can alias */
  bool by_last_uses = ant_begin(shared, party->first, NULL, 1).heuristic == BY_LAST_USES;
  if (problem.is_timed)
    return by_last_uses ? walk(&problem, party, winner, (Kind){true, true})
                        : walk(&problem, party, winner, (Kind){true, false});
  return by_last_uses ? walk(&problem, party, winner, (Kind){false, true})
                      : walk(&problem, party, winner, (Kind){false, false});
}

PartyWalk *vector_party_walk(void) { return __builtin_cpu_supports("avx2") ? walk_party : NULL; }
#else
PartyWalk *vector_party_walk(void) { return NULL; }
#endif
