#include "sw/passes/compiler.h"

#include <string.h>

#include "base/alloc.h"
#include "csim/lower/lower.h"
#include "csim/ptx/liveness.h"
#include "sw/passes/pass.h"

static Lowering lowering_of(const Job *job) {
  return (Lowering){job->module, job->function, job->options->config, job->options->explanation};
}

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

/* A profile is of the code as written, so traces are formed before it is lowered. Scheduling first
 * shows the occupancy that they have to keep. */
static bool form_traces(Job *job, Error *error) {
  if (!job->profile) {
    explain(job, job->function->line, "trace: kept %s: it is not in the profile",
            job->function->name);
    return true;
  }
  survey_occupancy(job);
  if (!schedule_function(job, PASS_LIST, error)) return false;
  trace_function(job);
  return true;
}

static bool run_passes(Job *job, Error *error) {
  const CompilerOptions *options = job->options;
  const PtxFunction *function = job->function;
  Lowering lowering = lowering_of(job);
  job->profile = options->profile ? profile_find(options->profile, function) : NULL;
  int registers = options->explanation ? ptx_peak_registers(job->module, function) : 0;
  bool traces = passes_have(&options->passes, PASS_TRACE);
  if (traces && !form_traces(job, error)) return false;
  if (!options->skips_lowering) lower_select(&lowering);
  bool is_surveyed = traces && job->profile && options->skips_lowering;
  for (int i = 0; i < options->passes.count; i++) {
    Pass pass = options->passes.passes[i];
    if (pass == PASS_AUTO) {
      lower_schedule(&lowering);
      continue;
    }
    if (!is_surveyed) survey_occupancy(job);
    is_surveyed = true;
    if (!schedule_function(job, pass == PASS_ACO ? PASS_ACO : PASS_LIST, error)) return false;
  }
  if (!options->skips_lowering) lower_allocate(&lowering);
  if (options->explanation)
    explain(
        job, function->line, "%s: %d -> %d registers", function->name, registers,
        (options->skips_lowering ? ptx_peak_registers : lower_registers)(job->module, function));
  return true;
}

static Aco *open_colony(const CompilerOptions *options, Error *error) {
  AcoOptions settings = aco_defaults(options->backend, options->seed);
  settings.threads = options->threads;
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
