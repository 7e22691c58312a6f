/* The bench's vectors on Icarus Verilog: the RTL in four states, and the synthesized gates. */
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "tb/cosim/replay/vectors.h"
#include "tb/signoff/job.h"

enum { CYCLES = 2000, QUICK_CYCLES = 1000 };

/* The vectors come from the RTL in lockstep, whichever design they are exported with. */
static bool export(const Job *job, const Design *design, const char *folder, Error *error) {
  Vectors vectors;
  Bench bench = {
      .unit = {&job->small, .shim = variant_load(&job->small.design, VARIANT_FAST, error)},
      .seed = 1,
      .cycles = job->quick ? QUICK_CYCLES : CYCLES,
      .watcher = vectors_watcher(&vectors)};
  if (!bench.unit.shim || !vectors_open(&vectors, design, folder, error)) return false;
  bool passed = job_bench(job, &bench, &(BenchTally){0}, error);
  return vectors_close(&vectors, error) && passed;
}

static bool run_icarus(const char *folder, const char *figure, Error *error) {
  static const char pass[] = "PASS: ";
  Process compiler = {.folder = folder}, simulator = {.folder = folder};
  process_add(&compiler, "iverilog", "-g2005", "-o", "bench", "-f", "files.f");
  process_add(&simulator, "vvp", "bench");
  char *output = NULL;
  bool ok = process_check(&compiler, error) && process_run(&simulator, &output, error) >= 0;
  if (ok && !has_prefix(output, pass))
    ok = fail_with(error, STATUS_MISMATCH, "Icarus Verilog fails the vectors in %s:\n%s", folder,
                   output);
  if (ok) job_figure(figure, strtoull(output + strlen(pass), NULL, 10));
  process_free(&simulator);
  free(output);
  return ok;
}

static bool simulate(const Job *job, const Design *design, const char *name, Error *error) {
  char *folder = job_path(job, name);
  bool ok = export(job, design, folder, error) && run_icarus(folder, name, error);
  free(folder);
  return ok;
}

bool signoff_simulators(const Job *job, Error *error) {
  Dut gates = job_rewritten(job, "gates.v");
  bool ok = simulate(job, &job->small.design, "icarus", error) &&
            job_yosys(job, "gates", 0, error) && simulate(job, &gates.design, "netlist", error);
  design_free(&gates.design);
  return ok;
}
