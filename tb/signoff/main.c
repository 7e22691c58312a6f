/* signoff STEP POLICY FOLDER [quick]: one cell of the table of `make signoff`. */
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/paths.h"
#include "base/suggest.h"
#include "tb/signoff/job.h"
#include "tb/stimulus/sizes.h"

static const char *const step_names[] = {"random", "coverage", "mutants", "simulators"};
static bool (*const steps[])(const Job *, Error *) = {signoff_random, signoff_coverage,
                                                      signoff_mutants, signoff_simulators};

/* By the ends of their names. */
static const struct {
  const char *suffix;
  uint32_t value;
} small_constants[] = {{"_patience", 200}, {"_active", 2}, {"_victims", 3}, {"_decay", 5}};

static PortParams small_params(const PortParams *usual) {
  PortParams params = params_at_size(usual, SIZE_ODD);
  for (const Parameter *parameter = port_parameters(params.kind); parameter->name; parameter++)
    for (size_t i = 0; i < COUNT_OF(small_constants); i++)
      if (has_suffix(parameter->name, small_constants[i].suffix))
        parameter_set(parameter, &params, small_constants[i].value);
  return params;
}

static void narrow_grid(Design *design) {
  enum { X_BITS = 8, YZ_BITS = 6 };
  arrput(design->parameters, xasprintf("XW=%d", X_BITS));
  arrput(design->parameters, xasprintf("YW=%d", YZ_BITS));
  Signals *sides[] = {&design->port.inputs, &design->port.outputs};
  for (size_t i = 0; i < COUNT_OF(sides); i++)
    for (Signal *signal = sides[i]->list; signal->name; signal++) {
      const char *axis = strncmp(signal->name, "grid_", strlen("grid_"))
                             ? signal->name
                             : signal->name + strlen("grid_");
      if (strlen(axis) == 1) signal->bits = *axis == 'x' ? X_BITS : YZ_BITS;
    }
}

static bool find_policy(const char *name, PortParams *params, Error *error) {
  GpuConfig config = config_default();
  for (PortKind kind = 0; kind < PORT_KINDS; kind++) {
    error_clear(error);
    *params = port_params(&config, kind);
    if (port_set_policy(params, name, error)) return true;
  }
  return false;
}

static bool run(int argc, char **argv, Error *error) {
  if (argc != 4 && argc != 5) return fail(error, "usage: signoff STEP POLICY FOLDER [quick]");
  int step = find_name("step", argv[1], step_names, COUNT_OF(step_names), error);
  Job job = {.quick = argc == 5};
  if (step < 0 || !find_policy(argv[2], &job.params, error)) return false;
  char *folder = absolute_path(argv[3]);
  PortParams small = small_params(&job.params);
  job.folder = folder;
  bool ok = dut_built_in(&job.small, &small, error);
  bool measures_bench = steps[step] == signoff_coverage || steps[step] == signoff_mutants;
  if (measures_bench && small.kind == PORT_BLOCK) narrow_grid(&job.small.design);
  ok = ok && steps[step](&job, error);
  dut_free(&job.small);
  free(folder);
  return ok;
}

int main(int argc, char **argv) {
  Error error = {0};
  return run(argc, argv, &error) ? 0 : error_report(&error);
}
