#include "tb/dpi/settings.h"

#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/number.h"
#include "base/paths.h"

typedef struct {
  GpuConfig config; /* for its `rtl` */
  PortParams params;
  InputSet added, removed;
  bool takes_macros;
} Request;

const Signal *signal_named(const Port *port, const char *name) {
  if (!has_suffix(name, "_i") && !has_suffix(name, "_o")) return NULL;
  size_t length = strlen(name) - strlen("_i");
  FOR_EACH_SIGNAL(signal, name[length + 1] == 'i' ? &port->inputs : &port->outputs) {
    if (!strncmp(signal->name, name, length) && !signal->name[length]) return signal;
  }
  return NULL;
}

static bool take_input(Request *request, const char *word, Error *error) {
  Port port = port_describe(&request->params);
  const Signal *input = has_suffix(word, "_i") ? signal_named(&port, word + 1) : NULL;
  if (!input || !input->is_optional)
    return fail(error, "%s is not an optional input of the %s port", word + 1, port.info->name);
  *(*word == '+' ? &request->added : &request->removed) |= input->self;
  return true;
}

static bool take_parameter(Request *request, char *word, Error *error) {
  char *value = word, *name = strsep(&value, "=");
  if (!value) return fail(error, "the setting '%s' is not NAME=VALUE, +INPUT or -INPUT", name);
  for (const Parameter *known = port_parameters(request->params.kind); known->name; known++) {
    if (strcasecmp(known->name, name) != 0) continue;
    uint64_t number;
    if (!parse_whole(name, value, known->least, known->most, &number, error)) return false;
    parameter_set(known, &request->params, (uint32_t)number);
    return true;
  }
  if (!request->takes_macros)
    return fail(error, "%s is not a parameter of the port, and the reference is not a C file",
                name);
  char *key = xasprintf("rtl.%s", name);
  bool ok = config_set(&request->config, key, value, error);
  request->params.rtl = request->config.rtl;
  free(key);
  return ok;
}

static bool take_settings(Request *request, const char *settings, Error *error) {
  char *copy = xstrdup(settings), *rest;
  bool ok = true;
  for (char *word = strtok_r(copy, " \t\n", &rest); ok && word;
       word = strtok_r(NULL, " \t\n", &rest))
    ok = strchr("+-", *word) ? take_input(request, word, error)
                             : take_parameter(request, word, error);
  free(copy);
  return ok;
}

static bool open_reference(Dut *dut, const char *name, Request *request, Error *error) {
  if (!*name) return true;
  if (!request->takes_macros) {
    dut->reference_is_policy = port_set_policy(&request->params, name, error);
    if (dut->reference_is_policy) dut->reference = reference_built_in(&request->params);
    return dut->reference_is_policy;
  }
  char *path = absolute_path(name);
  bool ok = reference_from_file(&dut->reference, path, &request->params, error);
  free(path);
  return ok;
}

bool outside_dut(Dut *dut, const char *port, const char *reference, const char *settings,
                 Error *error) {
  *dut = (Dut){0};
  PortKind kind;
  if (!port_find(port, &kind, error)) return false;
  Request request = {config_default(), .takes_macros = has_suffix(reference, ".c")};
  request.params = port_params(&request.config, kind);
  if (!take_settings(&request, settings, error) || !open_reference(dut, reference, &request, error))
    return false;
  Design *design = &dut->design;
  design->file = xstrdup(port_infos[kind].module);
  design->port = port_describe(&request.params);
  design->declared = design->port.reads;
  design->reads =
      (reference_reads(&dut->reference, &request.params) | request.added) & ~request.removed;
  design_select_inputs(design, 0);
  return true;
}
