#include "sw/synth/flow.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"
#include "base/paths.h"
#include "base/process.h"
#include "sw/synth/elaborate.h"
#include "sw/synth/layout/layout.h"
#include "sw/synth/wrapper.h"
#include "tb/cosim/verilator/bundled.h"

typedef struct {
  const char *program, *version_option, *package;
  unsigned targets; /* bit t: target t needs it */
} Tool;

static const Tool tools[] = {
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

static bool digest_yosys(Flow *flow, Digest *digest, Error *error) {
  Process yosys = {0};
  char *version = NULL;
  bool ok = bundled_program(&yosys, "yosys", error);
  process_add(&yosys, "-V");
  ok = ok && process_run(&yosys, &version, error) >= 0;
  if (ok) digest_text(digest, version);
  if (ok) sscanf(version, "Yosys %31s", flow->yosys_version);
  free(version);
  process_free(&yosys);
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

static bool need_rtlil(Flow *flow, Error *error) {
  if (!flow->rtlil) flow->rtlil = elaborate(flow->design, error);
  return flow->rtlil;
}

/* Only Yosys knows all that a user's design reads, as under `ifdef SYNTHESIS. A built-in one's
 * files are known, which saves the seconds of elaborating it. */
static bool digest_design(Flow *flow, Digest *digest, Error *error) {
  const Design *design = flow->design;
  if (!design->built_in) {
    if (!need_rtlil(flow, error)) return false;
    digest_text(digest, flow->rtlil);
    return true;
  }
  for (size_t i = 0; i < arrlenu(design->sources); i++)
    if (!digest_file(digest, design->sources[i], error)) return false;
  return true;
}

bool flow_digest(Flow *flow, Digest *digest, Error *error) {
  const Design *design = flow->design;
  char *wrapper = wrapper_verilog(design);
  digest_text(digest, wrapper);
  free(wrapper);
  digest_text(digest, synth_target_names[flow->target]);
  digest_text(digest, FLOW_SOURCES);
  if (flow->is_layout)
    digest_bytes(digest, (bool[]){flow->has_no_gates, flow->has_no_rams}, 2 * sizeof(bool));
  digest_text(digest, design->top);
  for (size_t i = 0; i < arrlenu(design->parameters); i++)
    digest_text(digest, design->parameters[i]);
  for (size_t i = 0; i < COUNT_OF(tools); i++)
    if (tools[i].targets >> flow->target & 1 && !digest_tool(&tools[i], digest, error))
      return false;
  if (flow->target == SYNTH_ASIC && !digest_file(digest, flow->liberty, error)) return false;
  return digest_yosys(flow, digest, error) && digest_scripts(digest, error) &&
         digest_design(flow, digest, error);
}

/* The tools' script languages cannot quote every path, so they see outside files through links. */
static bool add_link(const char *folder, const char *name, const char *target, Error *error) {
  char *link = xasprintf("%s/%s", folder, name);
  char *absolute = absolute_path(target);
  bool ok = !symlink(absolute, link) || fail_on(error, "create", link);
  free(absolute);
  free(link);
  return ok;
}

static void set_number(Process *process, const char *name, unsigned number) {
  char text[16];
  snprintf(text, sizeof text, "%u", number);
  process_setenv(process, name, text);
}

static bool run_yosys(const Flow *flow, const char *folder, const char *script, Error *error) {
  Process yosys = {.folder = folder};
  if (!bundled_program(&yosys, "yosys", error)) return false;
  process_add(&yosys, "-q", "-c");
  process_addf(&yosys, "constraints/%s.tcl", script);
  /* Yosys gives ABC absolute paths without quoting them, and this one needs no quotes. */
  process_setenv(&yosys, "TMPDIR", "/proc/self/cwd");
  set_number(&yosys, "INPUTS", wrapper_input_bits(flow->design));
  set_number(&yosys, "OUTPUTS", wrapper_output_bits(flow->design));
  if (flow->target == SYNTH_ASIC) {
    const Cell *inverter = flow->library->inverter;
    process_setenv(&yosys, "INVERTER", inverter->name);
    set_number(&yosys, "LOAD", (unsigned)ceil(1e3 * inverter->pins->capacitance[RISE]));
    set_number(&yosys, "RAMS", !flow->has_no_rams);
    set_number(&yosys, "GATE_GROUP", flow->has_no_gates ? 0 : layout_gate_group(flow->library));
  }
  return process_check(&yosys, error);
}

static int run_nextpnr(const char *folder, const char *const *options, Error *error) {
  Process nextpnr = {.folder = folder};
  process_add(&nextpnr, "nextpnr-ice40", "--hx8k", "--package", "ct256", "--pcf",
              "constraints/ice40-hx8k.pcf", "--json", "netlist.json", "--report", "nextpnr.json",
              "--quiet");
  process_add_all(&nextpnr, options);
  char *output;
  int status = process_run(&nextpnr, &output, error);
  if (status > 0) fail(error, "nextpnr-ice40 failed with status %d:\n%s", status, output);
  free(output);
  process_free(&nextpnr);
  return status;
}

static void remove_in(const char *folder, const char *name) {
  char *path = xasprintf("%s/%s", folder, name);
  unlink(path);
  free(path);
}

/* nextpnr writes no report when it fails. Packing alone then tells whether the design is
 * too large. */
static bool place_and_route(const char *folder, Error *error) {
  static const char *const route[] = {"--seed",     "1",     "--timing-allow-fail", "--asc",
                                      "routed.asc", "--log", "timing.txt",          NULL};
  static const char *const pack[] = {"--pack-only", NULL};
  char *netlist = xasprintf("%s/netlist.json", folder);
  bool is_far_too_large = !file_exists(netlist);
  free(netlist);
  if (is_far_too_large) return true;
  int status = run_nextpnr(folder, route, error);
  bool ok = status == 0;
  if (ok) {
    Process icepack = {.folder = folder};
    process_add(&icepack, "icepack", "routed.asc", "bitstream.bin");
    ok = process_check(&icepack, error);
  } else if (status > 0) {
    error_clear(error);
    ok = run_nextpnr(folder, pack, error) == 0;
  }
  remove_in(folder, "netlist.json");
  remove_in(folder, "routed.asc");
  return ok;
}

static bool write_in(const char *folder, const char *name, const char *text, Error *error) {
  char *path = xasprintf("%s/%s", folder, name);
  bool ok = file_write(path, text, strlen(text), error);
  free(path);
  return ok;
}

static bool prepare(Flow *flow, const char *folder, Error *error) {
  char *constraints = install_path("share/heddle/constraints");
  char *wrapper = wrapper_verilog(flow->design);
  bool ok = need_rtlil(flow, error) && write_in(folder, "unit.il", flow->rtlil, error) &&
            write_in(folder, "registered.v", wrapper, error) &&
            add_link(folder, "constraints", constraints, error) &&
            (flow->target != SYNTH_ASIC || add_link(folder, "cells.lib", flow->liberty, error));
  free(wrapper);
  free(constraints);
  return ok;
}

/* It is timed without wires, so that the mapping does not change with their model. */
static bool map_gated(const Flow *flow, const char *folder, Layout *layout, Error *error) {
  char *path = xasprintf("%s/trial.blif", folder);
  bool ok = run_yosys(flow, folder, "gated", error) &&
            layout_read(layout, path, flow->library, error) &&
            layout_estimate(layout, &(WireModel){0}, error);
  free(path);
  return ok;
}

static bool keep_trial(const char *folder, Error *error) {
  char *trial = xasprintf("%s/trial.blif", folder), *kept = xasprintf("%s/gated.blif", folder);
  bool ok = !rename(trial, kept) || fail_on(error, "write", kept);
  free(trial);
  free(kept);
  return ok;
}

/* A gate needs its enable early. If that slows the clock, the unit is mapped again without the late
 * gates, and the faster is kept. */
static bool lay_out(const Flow *flow, const char *folder, Error *error) {
  Layout gated = {0}, fewer = {0};
  bool ok = run_yosys(flow, folder, "layout", error) && map_gated(flow, folder, &gated, error) &&
            keep_trial(folder, error);
  char *late = ok ? layout_late_flip_flops(&gated) : NULL;
  if (late && *late)
    ok = write_in(folder, "late.txt", late, error) && map_gated(flow, folder, &fewer, error) &&
         (fewer.timing.worst.period >= gated.timing.worst.period || keep_trial(folder, error));
  free(late);
  layout_free(&gated);
  layout_free(&fewer);
  remove_in(folder, "trial.blif");
  remove_in(folder, "prepared.il");
  return ok;
}

bool flow_run(Flow *flow, const char *folder, Error *error) {
  if (!prepare(flow, folder, error)) return false;
  if (flow->is_layout) return lay_out(flow, folder, error);
  return run_yosys(flow, folder, synth_target_names[flow->target], error) &&
         (flow->target != SYNTH_ICE40 || place_and_route(folder, error));
}
