#include "tb/signoff/job.h"

#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"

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

bool job_yosys(const Job *job, const char *script, unsigned argument, Error *error) {
  const Design *design = &job->small.design;
  char **modules = NULL; /* through the folder's link to rtl/ */
  for (size_t i = 0; i < arrlenu(design->sources); i++) {
    const char *path = design->sources[i];
    for (const char *rtl; (rtl = strstr(path, "/rtl/"));) path = rtl + 1;
    if (has_suffix(path, ".v")) arrput(modules, (char *)path);
  }
  char *includes = xasprintf("rtl/ports\nrtl/common\nrtl/%s/core\nrtl/%s/parts",
                             design->port.info->folder, design->port.info->folder);
  char *number = xasprintf("%u", argument);
  Process yosys = {.folder = job->folder};
  process_add(&yosys, "yosys", "-q", "-c");
  process_addf(&yosys, "tb/signoff/%s.tcl", script);
  process_setenv(&yosys, "TOP", design->top);
  process_setenv(&yosys, "INCLUDES", includes);
  process_setenv(&yosys, "ARGUMENT", number);
  set_lines(&yosys, "SOURCES", modules);
  set_lines(&yosys, "PARAMETERS", design->parameters);
  arrfree(modules);
  free(includes);
  free(number);
  return process_check(&yosys, error);
}

Dut job_rewritten(const Job *job, const char *file) {
  Design design = {job->small.design.port, .built_in = true, .file = job_path(job, file),
                   .top = xstrdup("unit")};
  arrput(design.sources, xstrdup(design.file));
  return (Dut){design, job->small.reference, .reference_is_policy = true};
}
