#include "tb/formal/engine/pdr.h"

#include <limits.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "tb/cosim/verilator/bundled.h"
#include "tb/formal/circuit/aiger.h"
#include "tb/formal/engine/search.h"

/* ABC exits with 0 whatever it finds. It looks at its own time limit only now and then. */
static bool run_abc(const Aig *aig, Lit broken, double seconds, char **said, Error *error) {
  char *folder = make_scratch_folder(error);
  if (!folder) return false;
  char *path = xasprintf("%s/goal.aig", folder);
  Process abc = {0}, limited = {.folder = folder};
  bool ok = aiger_write(aig, &broken, 1, path, error) && bundled_program(&abc, "yosys-abc", error);
  if (ok) {
    process_add(&limited, "timeout", "--foreground", "-sKILL");
    process_addf(&limited, "%.1f", 2 * seconds + 1);
    process_add(&limited, abc.argv[0], "-c");
    process_addf(&limited, "read_aiger goal.aig; scleanup; pdr -T %d", (int)seconds);
    ok = process_run(&limited, said, error) >= 0;
  }
  process_free(&abc);
  process_free(&limited);
  remove_scratch_folder(folder);
  free(path);
  return ok;
}

/* ABC's run is found again here, where its inputs have names. */
static void find_run(const Goals *goals, Goal *goal, unsigned last_cycle, Budget budget) {
  Unrolling runs;
  unrolling_start(&runs, goals->aig, LIT_NONE);
  Sat sat;
  sat_start(&sat, &runs.flat);
  unsigned cycles = goal->cycles;
  goal->cycles = last_cycle;
  search_goal(goals, &runs, &sat, goal, last_cycle + 1, INT_MAX, budget);
  if (goal->state == GOAL_OPEN) goal->cycles = cycles;
  sat_free(&sat);
  unrolling_free(&runs);
}

bool pdr_goal(const Goals *goals, Goal *goal, Budget budget, Error *error) {
  static const char broken[] = "was asserted in frame ";
  double seconds = budget_left(budget);
  if (seconds < 1) return true;
  char *said = NULL;
  bool ok = run_abc(goals->aig, goal->holds ^ 1, seconds, &said, error);
  const char *frame = ok ? strstr(said, broken) : NULL;
  if (ok && strstr(said, "Property proved")) {
    goal->state = GOAL_PROVED;
    goal->depth = 0;
  }
  if (frame) find_run(goals, goal, (unsigned)strtoul(frame + strlen(broken), NULL, 10), budget);
  free(said);
  return ok;
}
