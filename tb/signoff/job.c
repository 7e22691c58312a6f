#include "tb/signoff/job.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"

#define LINKS "verilog"

void job_figure(const char *name, uint64_t value) { printf("%s %" PRIu64 "\n", name, value); }

char *job_path(const Job *job, const char *name) { return xasprintf("%s/%s", job->folder, name); }

bool job_bench(const Job *job, const Bench *bench, BenchTally *tally, Error *error) {
  if (bench_run(bench, tally)) return true;
  char *name = xasprintf("%s/mismatch", job->folder);
  bench_explain(bench, tally, &(EvidencePlace){.name = name}, error);
  free(name);
  return false;
}

static void set_lines(Process *process, const char *name, char *const *lines) {
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  for (size_t i = 0; i < arrlenu(lines); i++) fprintf(stream, "%s%s", i ? "\n" : "", lines[i]);
  fclose(stream);
  process_setenv(process, name, text);
  free(text);
}

/* Links every source into one folder, so that Yosys sees plain paths. Returns those of modules. */
static bool link_sources(const Job *job, char ***modules, Error *error) {
  const Design *design = &job->small.design;
  char *folder = job_path(job, LINKS);
  bool ok = make_folders(folder, error);
  for (size_t i = 0; ok && i < arrlenu(design->sources); i++) {
    const char *source = design->sources[i];
    char *link = xasprintf("%s/%s", folder, basename(source));
    ok = !symlink(source, link) || errno == EEXIST ||
         fail(error, "cannot make the link %s: %s", link, strerror(errno));
    if (has_suffix(source, ".v")) arrput(*modules, xasprintf(LINKS "/%s", basename(source)));
    free(link);
  }
  free(folder);
  return ok;
}

/* The inputs that the design declares and is not given. */
static void set_tied_inputs(Process *yosys, const Design *design) {
  Port whole = port_describe(&design->port.params);
  char **names = NULL;
  FOR_EACH_SIGNAL(input, &whole.inputs) {
    if (design->declared & ~design->port.reads & input->self)
      arrput(names, xasprintf("%s_i", input->name));
  }
  set_lines(yosys, "TIED", names);
  strings_free(names);
}

bool job_yosys(const Job *job, const char *script, unsigned argument, Error *error) {
  const Design *design = &job->small.design;
  char **modules = NULL;
  if (!link_sources(job, &modules, error)) {
    strings_free(modules);
    return false;
  }
  char *number = xasprintf("%u", argument);
  Process yosys = {.folder = job->folder};
  process_add(&yosys, "yosys", "-q", "-c");
  process_addf(&yosys, "tb/signoff/%s.tcl", script);
  process_setenv(&yosys, "TOP", design->top);
  process_setenv(&yosys, "INCLUDES", LINKS);
  process_setenv(&yosys, "PORT", design->port.info->name);
  process_setenv(&yosys, "ARGUMENT", number);
  set_tied_inputs(&yosys, design);
  set_lines(&yosys, "SOURCES", modules);
  set_lines(&yosys, "PARAMETERS", design->parameters);
  strings_free(modules);
  free(number);
  return process_check(&yosys, error);
}

Dut job_rewritten(const Job *job, const char *file) {
  Design design = {job->small.design.port, .built_in = true, .file = job_path(job, file),
                   .top = xstrdup("unit"), .unused = job->small.design.unused};
  arrput(design.folders, xstrdup(job->folder));
  arrput(design.sources, xstrdup(design.file));
  return (Dut){design, job->small.reference, .reference_is_policy = true};
}
