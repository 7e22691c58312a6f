/* Runs the probes at the points of a published curve, and prints a row of the table in
 * docs/calibration.md. POINTS gets each point: its x, the card's figure, the model's, and a label.
 *
 *   compare-probes GPU CURVE CARD.csv POINTS [SECTION.KEY=VALUE...]
 */
#include <math.h>

#include "base/alloc.h"
#include "base/output.h"
#include "base/suggest.h"
#include "base/table.h"
#include "sw/probes/probes.h"

typedef struct {
  Prober *prober;
  Table card;
  FILE *points;
  int part; /* of the figures in a row, the one that is being compared */
  unsigned count;
  double sum, worst; /* of the relative errors */
  Error *error;
} Comparison;

static double cell(Comparison *comparison, size_t row, const char *column) {
  const Table *card = &comparison->card;
  char *end;
  double value = strtod(table_cell(card, row, table_column(card, column)), &end);
  if (value > 0 && value < 1e7 && !*end) return value;
  if (!comparison->error->message)
    fail(comparison->error, "row %zu has no positive number in a column %s", row + 1, column);
  return 1;
}

static void add_point(Comparison *comparison, double x, double card, double model,
                      const char *label) {
  double error = model / card - 1;
  fprintf(comparison->points, "%g %g %.5g %s\n", x, card, model, label);
  comparison->count++;
  comparison->sum += fabs(error);
  if (fabs(error) > fabs(comparison->worst)) comparison->worst = error;
}

static void compare_latency(Comparison *comparison, size_t row) {
  double kb = cell(comparison, row, "buffer_kib");
  add_point(comparison, kb, cell(comparison, row, "median_cycles_per_load"),
            probe_chase(comparison->prober, kb), "chase");
}

static void compare_stream(Comparison *comparison, size_t row) {
  Stream stream = (Stream)comparison->part;
  unsigned threads = (unsigned)cell(comparison, row, "block_threads");
  unsigned resident = (unsigned)cell(comparison, row, "blocks_per_sm");
  char *column = xasprintf("%s_gbs", stream_names[stream]);
  add_point(comparison, threads * resident, cell(comparison, row, column),
            probe_stream(comparison->prober, stream, threads, resident), stream_names[stream]);
  free(column);
}

static void compare_cache(Comparison *comparison, size_t row) {
  unsigned kb = (unsigned)cell(comparison, row, "buffer_kib");
  unsigned sms = prober_gpu(comparison->prober)->attributes.sms;
  add_point(comparison, kb, cell(comparison, row, "gbs"), probe_sweep(comparison->prober, kb, sms),
            "sweep");
}

static void compare_pipes(Comparison *comparison, size_t row) {
  const char *name =
      table_cell(&comparison->card, row, table_column(&comparison->card, "operation"));
  Pipe pipe = !strcmp(name, "DFMA")   ? PIPE_f64_mad
              : !strcmp(name, "DDIV") ? PIPE_f64_div
                                      : PIPE_f64_sqrt;
  unsigned warps = (unsigned)cell(comparison, row, "warps");
  unsigned chains = (unsigned)cell(comparison, row, "independent_chains");
  if (chains == 1 || chains == 4)
    add_point(comparison, warps, cell(comparison, row, "cycles_per_warp_operation"),
              probe_pipe(comparison->prober, pipe, warps, chains == 4), name);
}

static const char *const curve_names[] = {"latency", "stream", "cache", "incore"};

static const struct {
  const char *title;
  size_t step; /* from one row that is compared to the next, from the first */
  int parts;   /* figures in a row */
  void (*compare)(Comparison *comparison, size_t row);
} curves[] = {{"Latency by buffer size", 6, 1, compare_latency},
              {"Streams by occupancy", 6, STREAM_COUNT, compare_stream},
              {"Cache bandwidth by buffer size", 4, 1, compare_cache},
              {"FP64 by warps", 1, 1, compare_pipes}};

static bool compare(Comparison *comparison, const GpuConfig *config, int curve, const char *path) {
  Error *error = comparison->error;
  comparison->prober = prober_open(accelerator_open_card_model(config, error), error);
  if (!comparison->prober) return false;
  for (; comparison->part < curves[curve].parts; comparison->part++)
    for (size_t row = 1; row < arrlenu(comparison->card.rows) && !error->message;
         row += curves[curve].step)
      curves[curve].compare(comparison, row);
  if (error->message)
    fail(error, "%s: %s", path, error->message);
  else if (!comparison->count)
    fail(error, "%s has no rows", path);
  return prober_close(comparison->prober, error) && !error->message;
}

static bool run(int argc, char **argv, Error *error) {
  if (argc < 5)
    return fail(error, "usage: %s GPU CURVE CARD.csv POINTS [SECTION.KEY=VALUE...]", argv[0]);
  GpuConfig config;
  int curve = find_name("curve", argv[2], curve_names, COUNT_OF(curve_names), error);
  if (curve < 0 || !config_load(&config, argv[1], error)) return false;
  for (int i = 5; i < argc; i++)
    if (!config_assign(&config, argv[i], error)) return false;
  Comparison comparison = {.error = error};
  Output points;
  bool ok = config_check(&config, error) && table_read(&comparison.card, argv[3], error) &&
            output_open(&points, argv[4], FILE_UNGUARDED, error);
  if (ok) {
    comparison.points = points.stream;
    ok = compare(&comparison, &config, curve, argv[3]);
    if (ok)
      ok = output_commit(&points, error);
    else
      output_discard(&points);
  }
  if (ok)
    printf("| `%s` | %s | %u | %.1f%% | %+.0f%% |\n", config.name, curves[curve].title,
           comparison.count, 100 * comparison.sum / comparison.count, 100 * comparison.worst);
  table_free(&comparison.card);
  return ok;
}

int main(int argc, char **argv) {
  Error error = {0};
  return run(argc, argv, &error) ? STATUS_OK : error_report(&error);
}
