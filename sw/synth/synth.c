#include "sw/synth/synth.h"

#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/json.h"
#include "base/paths.h"
#include "sw/synth/figures.h"

static const char default_liberty[] = "/usr/share/qflow/tech/osu018/osu018_stdcells.lib";

/* Verilog's numbers and strings are JSON's, as far as the parameters use them. */
static json_t *parameter_value(const char *text) {
  json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
  return value ? value : json_text(text);
}

static json_t *describe(const Flow *flow) {
  const Design *design = flow->design;
  json_t *parameters = json_object();
  for (size_t i = 0; i < arrlenu(design->parameters); i++) {
    const char *name = design->parameters[i], *equals = strchr(name, '=');
    json_object_setn_new(parameters, name, (size_t)(equals - name), parameter_value(equals + 1));
  }
  json_t *result = json_pack("{ss si ss ss so}", "format", "heddle-synth", "version",
                             SYNTH_FORMAT_VERSION, "target", synth_target_names[flow->target],
                             "port", design->port.info->name, "parameters", parameters);
  json_object_set_new(result, "yosys", json_text(flow->yosys_version));
  if (design->built_in)
    json_object_set_new(result, "policy", json_string(port_policy_name(&design->port.params)));
  else
    json_object_set_new(result, "rtl", json_text(design->file));
  if (flow->target == SYNTH_ASIC) json_object_set_new(result, "liberty", json_text(flow->liberty));
  return result;
}

static void add_product(json_t *result, const char *key, const char *folder, const char *name) {
  char *path = xasprintf("%s/%s", folder, name);
  if (file_exists(path)) json_object_set_new(result, key, json_text(path));
  free(path);
}

static json_t *read_result(const Flow *flow, const char *folder, Error *error) {
  json_t *result = describe(flow);
  if (!figures_read(flow, folder, result, error)) {
    json_decref(result);
    return NULL;
  }
  add_product(result, "netlist", folder, "netlist.v");
  add_product(result, "timing_report", folder, "timing.txt");
  add_product(result, "bitstream", folder, "bitstream.bin");
  return result;
}

/* Reports that lack a figure are not kept. */
static bool build(void *context, const char *folder, Error *error) {
  Flow *flow = context;
  const Design *design = flow->design;
  const char *name = design->built_in ? port_policy_name(&design->port.params) : design->file;
  const char *target = synth_target_names[flow->target];
  if (flow->target == SYNTH_ASIC && strcmp(flow->liberty, default_liberty) != 0)
    target = flow->liberty;
  fprintf(stderr, "heddle: synthesizing %s for %s\n", name, target);
  json_t *result = flow_run(flow, folder, error) ? read_result(flow, folder, error) : NULL;
  bool ok = result;
  json_decref(result);
  return ok || fail(error, "cannot synthesize %s for %s: %s", name, target, error->message);
}

static bool make_key(void *flow, Digest *key, Error *error) {
  return flow_digest(flow, key, error);
}

static json_t *run_flow(Flow *flow, Error *error) {
  char *folder = cache_get_checked("synth", make_key, build, flow, error);
  json_t *result = folder ? read_result(flow, folder, error) : NULL;
  free(folder);
  return result;
}

static bool open_design(Design *design, const SynthRequest *request, Error *error) {
  PortParams params[PORT_KINDS] = {
      port_params(request->config, PORT_WARP),
      port_params(request->config, PORT_BLOCK),
  };
  return request->rtl_file ? design_from_file(design, request->rtl_file, params, error)
                           : design_built_in(design, &params[request->port], error);
}

json_t *synth_run(const SynthRequest *request, Error *error) {
  if (request->target == SYNTH_ASIC && !request->liberty && !file_exists(default_liberty)) {
    fail(error, "%s is missing; it is in the Debian package qflow-tech-osu018", default_liberty);
    return NULL;
  }
  Design design;
  char *liberty = absolute_path(request->liberty ? request->liberty : default_liberty);
  Flow flow = {.design = &design, .target = request->target, .liberty = liberty};
  json_t *result = open_design(&design, request, error) ? run_flow(&flow, error) : NULL;
  design_free(&design);
  free(flow.rtlil);
  free(liberty);
  return result;
}
