/* What threads gain, and the share of a run that no number of them can spare. */
#include <string.h>

#include "base/alloc.h"
#include "base/cores.h"
#include "sw/sweep/results.h"
#include "tools/tables/measure.h"
#include "tools/tables/tables.h"

enum { RUNS = 3 };
enum { MODEL_GAIN, MODEL_SERIAL, LOCKSTEP_GAIN, LOCKSTEP_SERIAL, FUNCTIONAL_GAIN, FIGURES };

/* Sets the gain, and returns the run on one thread. */
static Run compare(const char *engine, const char *job, double *gain) {
  Run runs[2] = {0};
  for (int i = 0; i < 2 * RUNS; i++)
    keep_best(&runs[i % 2],
              heddle_run("--engine %s --threads %u %s", engine, i % 2 ? usable_cores() : 1, job));
  *gain = runs[0].seconds / runs[1].seconds;
  return runs[0];
}

static double serial_share(Run run) { return 1 - run.parallel_seconds / run.seconds; }

static void add_figures(Table *table, const double *figures) {
  for (int i = 0; i < FIGURES; i++) {
    if (i == MODEL_SERIAL || i == LOCKSTEP_SERIAL)
      table_add(table, "%.1f%%", 100 * figures[i]);
    else
      table_add(table, "%.2f", figures[i]);
  }
}

bool threads_command(char **operands, Error *error) {
  (void)error;
  Table jobs = read_table(operands[0]), table = {0};
  add_row(&table, "job", "model on one, s", "gain", "serial", "lockstep's gain", "serial",
          "functional's gain");
  double *filling = NULL, means[FIGURES];
  for (size_t row = 1; row < arrlenu(jobs.rows); row++) {
    const char *job = cell(&jobs, row, "job");
    double figures[FIGURES];
    Run model = compare("model", job, &figures[MODEL_GAIN]);
    figures[MODEL_SERIAL] = serial_share(model);
    figures[LOCKSTEP_SERIAL] = serial_share(compare("lockstep", job, &figures[LOCKSTEP_GAIN]));
    compare("functional", job, &figures[FUNCTIONAL_GAIN]);
    add_row(&table, job);
    table_add(&table, "%.3f", model.seconds);
    add_figures(&table, figures);
    if (!strcmp(cell(&jobs, row, "fills"), "yes"))
      memcpy(arraddnptr(filling, FIGURES), figures, sizeof figures);
  }
  for (size_t i = 0; i < FIGURES; i++)
    means[i] = geometric_mean(filling + i, arrlenu(filling) / FIGURES, FIGURES);
  add_row(&table, "geometric mean of those that fill the GPU", "");
  add_figures(&table, means);
  printf("%u threads against one.\n\n", usable_cores());
  finish_table(&table);
  table_free(&jobs);
  arrfree(filling);
  return true;
}
