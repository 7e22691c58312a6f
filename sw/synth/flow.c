#include "sw/synth/flow.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"
#include "base/paths.h"
#include "base/process.h"
#include "sw/synth/wrapper.h"

typedef struct {
  const char *program, *version_option, *package;
  unsigned targets; /* bit t: target t needs it */
} Tool;

static const Tool tools[] = {
    {"yosys", "-V", "yosys", ~0u},
    {"sta", "-version", "opensta", 1 << SYNTH_ASIC},
    {"nextpnr-ice40", "--version", "nextpnr-ice40", 1 << SYNTH_ICE40},
    {"icepack", NULL, "fpga-icestorm", 1 << SYNTH_ICE40},
};

static bool digest_tool(const Tool *tool, Digest *digest, Error *error) {
  if (!process_on_path(tool->program))
    return fail(error, "%s is not installed; it is in the Debian package %s", tool->program,
                tool->package);
  if (!tool->version_option) return true;
  Process process = {0};
  char *version = NULL;
  process_add(&process, tool->program, tool->version_option);
  bool ok = process_run(&process, &version, error) >= 0;
  if (ok) digest_text(digest, version);
  free(version);
  process_free(&process);
  return ok;
}

static bool digest_scripts(Digest *digest, Error *error) {
  char *folder = install_path("share/heddle/constraints");
  char **names = list_folder(folder, "");
  bool ok = true;
  for (size_t i = 0; ok && i < arrlenu(names); i++) {
    char *path = xasprintf("%s/%s", folder, names[i]);
    ok = digest_file(digest, path, error);
    free(path);
  }
  strings_free(names);
  free(folder);
  return ok;
}

bool flow_digest(const Flow *flow, Digest *digest, Error *error) {
  const Design *design = flow->design;
  char *wrapper = wrapper_verilog(design);
  digest_text(digest, wrapper);
  free(wrapper);
  digest_text(digest, synth_target_names[flow->target]);
  digest_text(digest, design->top);
  for (size_t i = 0; i < arrlenu(design->parameters); i++)
    digest_text(digest, design->parameters[i]);
  for (size_t i = 0; i < arrlenu(design->sources); i++)
    if (!digest_file(digest, design->sources[i], error)) return false;
  for (size_t i = 0; i < COUNT_OF(tools); i++)
    if (tools[i].targets >> flow->target & 1 && !digest_tool(&tools[i], digest, error))
      return false;
  if (flow->target == SYNTH_ASIC && !digest_file(digest, flow->liberty, error)) return false;
  return digest_scripts(digest, error);
}

/* The tools' script languages cannot quote every path, so they see outside files through links. */
static bool add_link(const char *folder, const char *name, const char *target, Error *error) {
  char *link = xasprintf("%s/%s", folder, name);
  char *absolute = absolute_path(target);
  bool ok = !symlink(absolute, link) || fail(error, "cannot create %s: %s", link, strerror(errno));
  free(absolute);
  free(link);
  return ok;
}

/* Sets a variable to an stb_ds array of strings, a line each. */
static void set_list(Process *process, const char *name, char **items) {
  char *lines = xstrdup("");
  for (size_t i = 0; i < arrlenu(items); i++) {
    char *longer = xasprintf("%s%s%s", lines, i ? "\n" : "", items[i]);
    free(lines);
    lines = longer;
  }
  process_setenv(process, name, lines);
  free(lines);
}

static void set_number(Process *process, const char *name, unsigned number) {
  char text[16];
  snprintf(text, sizeof text, "%u", number);
  process_setenv(process, name, text);
}

static Process yosys_script(const Flow *flow, const char *folder, const char *script) {
  Process yosys = {.folder = folder};
  process_add(&yosys, "yosys", "-q", "-c");
  process_addf(&yosys, "constraints/%s.tcl", script);
  process_setenv(&yosys, "TMPDIR", ".");
  process_setenv(&yosys, "TOP", flow->design->top);
  set_number(&yosys, "INPUTS", wrapper_input_bits(flow->design));
  set_number(&yosys, "OUTPUTS", wrapper_output_bits(flow->design));
  return yosys;
}

/* The top file, and then the others that hold modules. Headers are read where they are included. */
static char **module_files(const Design *design) {
  char **files = NULL;
  arrput(files, absolute_path(design->file));
  for (size_t i = 0; i < arrlenu(design->sources); i++) {
    const char *source = design->sources[i];
    if (has_suffix(source, ".v") || has_suffix(source, ".sv")) arrput(files, absolute_path(source));
  }
  return files;
}

static bool elaborate(const Flow *flow, const char *folder, Error *error) {
  const Design *design = flow->design;
  char **links = NULL, **files = module_files(design);
  bool ok = true;
  for (size_t i = 0; ok && i < arrlenu(design->folders); i++) {
    arrput(links, xasprintf("include%zu", i));
    ok = add_link(folder, links[i], design->folders[i], error);
  }
  if (ok) {
    Process yosys = yosys_script(flow, folder, "elaborate");
    set_list(&yosys, "SOURCES", files);
    set_list(&yosys, "INCLUDES", links);
    set_list(&yosys, "PARAMETERS", design->parameters);
    ok = process_check(&yosys, error);
  }
  strings_free(links);
  strings_free(files);
  return ok;
}

/* OpenSTA exits with 0 after an error, and silently when all is well. */
static bool time_netlist(const char *folder, Error *error) {
  Process sta = {.folder = folder};
  char *output = NULL;
  process_add(&sta, "sta", "-no_init", "-no_splash", "-exit", "constraints/timing.tcl");
  int status = process_run(&sta, &output, error);
  bool ok = status == 0 && !strstr(output, "Error");
  if (!ok && status >= 0) fail(error, "sta failed:\n%s", output);
  free(output);
  process_free(&sta);
  return ok;
}

static bool place_and_route(const char *folder, Error *error) {
  Process script = {.folder = folder};
  process_add(&script, "sh", "constraints/ice40-place.sh");
  return process_check(&script, error);
}

static bool prepare(const Flow *flow, const char *folder, Error *error) {
  char *constraints = install_path("share/heddle/constraints");
  char *path = xasprintf("%s/registered.v", folder);
  char *wrapper = wrapper_verilog(flow->design);
  bool ok = file_write(path, wrapper, strlen(wrapper), error) &&
            add_link(folder, "constraints", constraints, error) &&
            (flow->target != SYNTH_ASIC || add_link(folder, "cells.lib", flow->liberty, error));
  free(wrapper);
  free(path);
  free(constraints);
  return ok;
}

bool flow_run(const Flow *flow, const char *folder, Error *error) {
  if (!prepare(flow, folder, error) || !elaborate(flow, folder, error)) return false;
  Process yosys = yosys_script(flow, folder, synth_target_names[flow->target]);
  if (!process_check(&yosys, error)) return false;
  switch (flow->target) {
    case SYNTH_ASIC: return time_netlist(folder, error);
    case SYNTH_ICE40: return place_and_route(folder, error);
    default: return true;
  }
}
