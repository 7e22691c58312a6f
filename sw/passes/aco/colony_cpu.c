/* The two back ends that run on the host. */
#include <pthread.h>
#include <stdatomic.h>

#include "base/alloc.h"
#include "base/cores.h"
#include "sw/passes/aco/colony.h"

enum { MAX_THREADS = 64, STEPS_WORTH_A_THREAD = 20000 };

static uint32_t walk_plainly(const AntProblem *problem, const Party *party, uint32_t winner) {
  for (uint32_t number = party->first; number < party->first + party->count; number++) {
    uint32_t rank = ant_rank(ant_walk(problem, number, party->scratch, 1, NULL), number);
    winner = MIN(winner, rank);
  }
  return winner;
}

typedef struct {
  const AntProblem *problem;
  PartyWalk *walk;
  bool prunes;
  atomic_uint next, winner;
} Shared;

static void *work(void *argument) {
  Shared *shared = argument;
  const AntProblem *problem = shared->problem;
  size_t cells = 2 * (problem->cells.count + (size_t)problem->row_length);
  Party party = {.count = problem->groups_kinds ? ANT_GROUP : 1,
                 .prunes = shared->prunes,
                 .scratch = xaligned(cells * sizeof(int16_t))};
  while ((party.first = atomic_fetch_add(&shared->next, party.count)) < problem->ants) {
    uint32_t known = shared->winner, rank = shared->walk(problem, &party, known);
    while (rank < known && !atomic_compare_exchange_weak(&shared->winner, &known, rank)) continue;
  }
  free(party.scratch);
  return NULL;
}

uint32_t colony_sequential(const AntProblem *problem) {
  Shared shared = {problem, walk_plainly, .winner = ant_rank(ANT_NEVER, 0)};
  work(&shared);
  return shared.winner;
}

uint32_t colony_threaded(const AntProblem *problem, const AcoOptions *options) {
  PartyWalk *vector = vector_party_walk();
  Shared shared = {problem, vector ? vector : walk_plainly, options->prunes,
                   .winner = ant_rank(ANT_NEVER, 0)};
  unsigned wanted = options->threads ? options->threads : usable_cores();
  wanted = MIN(wanted, problem->ants * (unsigned)problem->node_count / STEPS_WORTH_A_THREAD);
  pthread_t helpers[MAX_THREADS];
  unsigned count = 0;
  while (count + 1 < MIN(wanted, MAX_THREADS) &&
         pthread_create(&helpers[count], NULL, work, &shared) == 0)
    count++;
  work(&shared);
  while (count) pthread_join(helpers[--count], NULL);
  return shared.winner;
}
