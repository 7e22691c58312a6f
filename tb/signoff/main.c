/* The steps of `make signoff`, and its table. */
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"
#include "base/paths.h"
#include "base/suggest.h"
#include "tb/signoff/job.h"
#include "tb/signoff/table.h"
#include "tb/stimulus/sizes.h"

static const char usage[] =
    "usage: signoff STEP POLICY FOLDER [quick]          print one step's figures\n"
    "       signoff targets FOLDER PROOFS [POLICY...]   print the files that the table needs\n"
    "       signoff table FOLDER PROOFS [POLICY...]     print the table; exit 1 on a missed goal\n"
    "PROOFS is their folder, or - for the quick run.";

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

/* The top file becomes one that sets the widths, and includes the policy. */
static bool narrow_grid(Job *job, Error *error) {
  enum { X_BITS = 8, YZ_BITS = 6 };
  Design *design = &job->small.design;
  char *text = xasprintf("`define HEDDLE_XW %d\n`define HEDDLE_YW %d\n`include \"%s\"\n", X_BITS,
                         YZ_BITS, basename(design->file));
  free(design->file);
  design->file = job_path(job, "narrow.v");
  char *policy = design->sources[0];
  arrput(design->sources, policy);
  design->sources[0] = xstrdup(design->file);
  bool ok = file_write(design->file, text, strlen(text), error);
  free(text);

  Signals *sides[] = {&design->port.inputs, &design->port.outputs};
  for (size_t i = 0; i < COUNT_OF(sides); i++)
    for (Signal *signal = sides[i]->list; signal->name; signal++) {
      const char *axis = strncmp(signal->name, "grid_", strlen("grid_"))
                             ? signal->name
                             : signal->name + strlen("grid_");
      if (strlen(axis) == 1) signal->bits = *axis == 'x' ? X_BITS : YZ_BITS;
    }
  return ok;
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

static bool run_step(int argc, char **argv, Error *error) {
  if (argc != 4 && argc != 5) return fail(error, "%s", usage);
  int step = find_name("step", argv[1], step_names, COUNT_OF(step_names), error);
  Job job = {.quick = argc == 5};
  if (step < 0 || !find_policy(argv[2], &job.params, error)) return false;
  char *folder = absolute_path(argv[3]);
  PortParams small = small_params(&job.params);
  job.folder = folder;
  bool ok = dut_built_in(&job.small, &small, error);
  bool measures_bench = steps[step] == signoff_coverage || steps[step] == signoff_mutants;
  if (measures_bench && small.kind == PORT_BLOCK) ok = ok && narrow_grid(&job, error);
  ok = ok && steps[step](&job, error);
  dut_free(&job.small);
  free(folder);
  return ok;
}

/* Those named, as their entries spell them, or else all. */
static bool choose_policies(const char ***policies, char **names, Error *error) {
  for (PortKind kind = 0; !*names && kind < PORT_KINDS; kind++)
    for (unsigned i = 0; i < port_infos[kind].policy_count; i++)
      arrput(*policies, port_infos[kind].policies[i]);
  for (PortParams params; *names; names++) {
    if (!find_policy(*names, &params, error)) return false;
    arrput(*policies, port_policy_name(&params));
  }
  return true;
}

static bool run_table(char **argv, bool *met, Error *error) {
  const char **policies = NULL, *proofs_folder = strcmp(argv[3], "-") ? argv[3] : NULL;
  Proof *proofs = NULL;
  bool ok = choose_policies(&policies, argv + 4, error) &&
            (!proofs_folder || proofs_read(&proofs, error));
  Campaign campaign = {.folder = argv[2],
                       .policies = policies,
                       .policy_count = arrlenu(policies),
                       .steps = step_names,
                       .step_count = COUNT_OF(step_names),
                       .proofs_folder = proofs_folder,
                       .proofs = proofs};
  if (ok && !strcmp(argv[1], "table"))
    *met = table_print(&campaign);
  else if (ok)
    table_print_targets(&campaign);
  proofs_free(proofs);
  arrfree(policies);
  return ok;
}

int main(int argc, char **argv) {
  Error error = {0};
  bool met = true;
  bool tabulates = argc >= 4 && (!strcmp(argv[1], "table") || !strcmp(argv[1], "targets"));
  bool ok = tabulates ? run_table(argv, &met, &error) : run_step(argc, argv, &error);
  return ok ? !met : error_report(&error);
}
