#include "sw/passes/compiler.h"

#include <string.h>

#include "base/alloc.h"
#include "csim/ptx/liveness.h"
#include "sw/passes/pass.h"

void explain(const Job *job, int line, const char *format, ...) {
  FILE *out = job->options->explanation;
  if (!out) return;
  va_list arguments;
  va_start(arguments, format);
  fprintf(out, "%s:%d: ", job->module->name, line);
  vfprintf(out, format, arguments);
  fputc('\n', out);
  va_end(arguments);
}

/* Scheduling first shows trace the occupancy that it has to keep. */
static bool run_pass(const Job *job, Pass pass, Error *error) {
  if (pass != PASS_TRACE) return schedule_function(job, pass, error);
  if (!job->profile) {
    explain(job, job->function->line, "trace: kept %s: it is not in the profile",
            job->function->name);
    return true;
  }
  return schedule_function(job, PASS_LIST, error) &&
         (!trace_function(job) || schedule_function(job, PASS_LIST, error));
}

static bool run_passes(Job *job, Error *error) {
  const CompilerOptions *options = job->options;
  const PtxFunction *function = job->function;
  job->profile = options->profile ? profile_find(options->profile, function) : NULL;
  survey_occupancy(job);
  int registers = options->explanation ? ptx_peak_registers(job->module, function) : 0;
  for (int i = 0; i < options->passes.count; i++)
    if (!run_pass(job, options->passes.passes[i], error)) return false;
  if (options->explanation)
    explain(job, function->line, "%s: %d -> %d registers", function->name, registers,
            ptx_peak_registers(job->module, function));
  return true;
}

static Aco *open_colony(const CompilerOptions *options, Error *error) {
  AcoOptions settings = aco_defaults(options->backend, options->seed);
  Aco *aco = aco_open(&settings, error);
  if (aco && aco_device(aco) && options->notices)
    fprintf(options->notices, "heddle: aco searches on %s\n", aco_device(aco));
  return aco;
}

bool compiler_run(PtxModule *module, const CompilerOptions *options, Error *error) {
  return compiler_run_on(module, module->functions, options, error);
}

bool compiler_run_on(PtxModule *module, PtxFunction **functions, const CompilerOptions *options,
                     Error *error) {
  Job job = {module, .options = options};
  if (!options->passes.count) return true;
  if (passes_have(&options->passes, PASS_ACO) && !(job.aco = open_colony(options, error)))
    return false;
  bool is_done = true;
  for (int i = 0; is_done && i < arrlen(functions); i++) {
    job.function = functions[i];
    if (job.function->is_defined) is_done = run_passes(&job, error);
  }
  if (job.aco) aco_close(job.aco);
  return is_done;
}
