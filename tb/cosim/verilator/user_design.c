/* A design from a user's file or list of files, checked against its port. */
#include <libgen.h>
#include <string.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "base/file.h"
#include "base/paths.h"
#include "base/suggest.h"
#include "tb/cosim/verilator/declarations.h"
#include "tb/cosim/verilator/file_list.h"
#include "tb/cosim/verilator/own_pins.h"

enum { FILE_LIMIT = 16 << 20, MAX_PACKAGE_MOVES = 200 };

static bool check_readable(const char *path, bool needs_module, Error *error) {
  size_t size;
  char *text = file_read(path, FILE_LIMIT, &size, error);
  if (!text) return false;
  bool plain = strlen(text) == size;
  bool has_module = strstr(text, "module") || strstr(text, "`include");
  free(text);
  if (plain && needs_module && !has_module) return fail(error, "%s holds no Verilog module", path);
  return plain || fail(error, "%s is not plain text; save it as UTF-8 rather than UTF-16", path);
}

static bool declares_parameter(const void *top, const char *name) {
  const Pin *pin = outline_pin(top, name);
  return pin && pin->kind == PIN_PARAMETER;
}

/* The port's own name for its module, or that of a built-in one which the user has copied. */
static bool names_port(const char *module, PortKind kind) {
  const PortInfo *info = &port_infos[kind];
  if (!strcmp(module, info->module)) return true;
  size_t length = strlen(info->folder);
  if (strncmp(module, info->folder, length) != 0 || module[length] != '_') return false;
  for (unsigned i = 0; i < info->policy_count; i++)
    if (names_match(module + length + 1, info->policies[i])) return true;
  return false;
}

static bool choose_top(Design *design, const Outline *outline, const PortParams params[PORT_KINDS],
                       Error *error) {
  for (size_t i = 0; i < arrlenu(outline->tops); i++) {
    const OutlineModule *top = &outline->tops[i];
    for (PortKind kind = 0; kind < PORT_KINDS; kind++) {
      if (!names_port(top->name, kind)) continue;
      if (design->top)
        return fail(error, "%s has two schedulers, %s and %s; give each a file of its own",
                    design->file, design->top, top->name);
      design->top = xstrdup(top->name);
      design->top_file = xstrdup(top->file);
      design->port = port_describe(&params[kind]);
      design_add_parameters(design, declares_parameter, top);
      own_parameters_take(design, top);
    }
  }
  return design->top ||
         fail(error, "%s: the top module is %s; name it %s or %s, after the port that it serves",
              design->file, outline->tops ? outline->tops[0].name : "missing",
              port_infos[PORT_WARP].module, port_infos[PORT_BLOCK].module);
}

/* A list may also have a testbench, above the scheduler. NULL unless it has just one of those. */
static const char *only_scheduler(const Design *design) {
  const char *found = NULL;
  for (PortKind kind = 0; kind < PORT_KINDS; kind++)
    for (size_t i = 0; i < arrlenu(design->listed); i++) {
      if (!file_declares(design->listed[i], "module", port_infos[kind].module)) continue;
      if (found && found != port_infos[kind].module) return NULL;
      found = port_infos[kind].module;
    }
  return found;
}

static bool read_with_both_libraries(Outline *outline, const Design *design, Error *error) {
  Design unknown = *design;
  unknown.top = (char *)only_scheduler(design);
  unknown.folders = NULL;
  for (size_t i = 0; i < arrlenu(design->folders); i++)
    arrput(unknown.folders, xstrdup(design->folders[i]));
  design_add_library(&unknown);
  bool ok = outline_recall(outline, &unknown, error);
  strings_free(unknown.folders);
  return ok;
}

/* A first reading, with the module's default parameters. */
static bool find_top(Design *design, const PortParams params[PORT_KINDS], Error *error) {
  Outline outline;
  bool ok;
  for (int moves = 0; !(ok = read_with_both_libraries(&outline, design, error)) &&
                      moves < MAX_PACKAGE_MOVES && list_missing_package(design, error);
       moves++)
    error_clear(error);
  ok = ok && choose_top(design, &outline, params, error);
  outline_free(&outline);
  return ok;
}

/* The pins of the port: the clock, the reset, the inputs and the outputs, in that order. */
enum { FIRST_INPUT = 2 };

static OutlineModule expected_pins(const Port *port) {
  OutlineModule module = {.name = xstrdup(port->info->module)};
  arrput(module.pins, ((Pin){.name = xstrdup("clk_i"), PIN_INPUT, 1}));
  arrput(module.pins, ((Pin){.name = xstrdup("rst_ni"), PIN_INPUT, 1}));
  FOR_EACH_SIGNAL(s, &port->inputs)
    arrput(module.pins, ((Pin){.name = xasprintf("%s_i", s->name), PIN_INPUT, s->bits * s->count}));
  FOR_EACH_SIGNAL(s, &port->outputs)
    arrput(module.pins,
           ((Pin){.name = xasprintf("%s_o", s->name), PIN_OUTPUT, s->bits * s->count}));
  return module;
}

static bool fail_unknown_pin(const Pin *pin, const OutlineModule *port, Error *error) {
  const char **names = NULL;
  for (size_t i = 0; i < arrlenu(port->pins); i++) arrput(names, port->pins[i].name);
  fail(error, "%s is not a signal of the port; did you mean %s?", pin->name,
       suggest_nearest(pin->name, names, arrlenu(names)));
  if (pin->kind == PIN_OUTPUT) error_append(error, " A counter of your own is named stat_NAME_o.");
  arrfree(names);
  return false;
}

static bool check_pin(const Pin *pin, const OutlineModule *port, Error *error) {
  const Pin *expected = outline_pin(port, pin->name);
  if (!expected) return fail_unknown_pin(pin, port, error);
  if (pin->kind != expected->kind)
    return fail(error, "%s must be an %s", pin->name,
                expected->kind == PIN_INPUT ? "input" : "output");
  if (pin->is_unpacked)
    return fail(error, "%s is an unpacked array; the port has a packed one, of %u bits in all",
                pin->name, expected->bits);
  if (pin->bits && pin->bits != expected->bits)
    return fail(error, "%s has %u bits, and on this GPU the port has %u", pin->name, pin->bits,
                expected->bits);
  return true;
}

static bool check_pins(Design *design, const OutlineModule *top, const OutlineModule *port,
                       Error *error) {
  for (const Pin *pin = top->pins; pin < top->pins + arrlen(top->pins); pin++) {
    if (pin->kind == PIN_PARAMETER) continue;
    if (own_stat_is(pin) ? !own_stat_add(design, pin, error) : !check_pin(pin, port, error))
      return false;
  }
  for (unsigned i = 0; i < arrlenu(port->pins); i++) {
    const Pin *pin = outline_pin(top, port->pins[i].name);
    bool is_input = i >= FIRST_INPUT && port->pins[i].kind == PIN_INPUT;
    bool is_needed = !is_input && (strcmp(port->pins[i].name, "kernel_o") != 0 ||
                                   design->reads & BLOCK_READS(launch_kernel));
    if (!pin && is_needed) return fail(error, "%s is missing", port->pins[i].name);
    if (!pin || !is_input) continue;
    design->declared |= bit(i - FIRST_INPUT);
    if (pin->is_read) design->reads |= bit(i - FIRST_INPUT);
  }
  design_select_inputs(design, 0);
  return own_parameters_check(design, top, error);
}

/* The second reading, with the GPU's parameters. */
static bool elaborate(Design *design, Error *error) {
  Outline found, port = {0};
  arrput(port.tops, expected_pins(&design->port));
  bool ok = outline_recall(&found, design, error) &&
            (check_pins(design, found.tops, port.tops, error) ||
             fail(error, "%s: module %s: %s", design->file, design->top, error->message));
  design->sources = found.files;
  design->tables = found.tables;
  found.files = NULL;
  found.tables = NULL;
  ok = ok && tables_find(design->tables, design->file, error);
  outline_free(&found);
  outline_free(&port);
  return ok;
}

static bool find_files(Design *design, const char *path, Error *error) {
  if (!is_file_list(path)) {
    char *copy = xstrdup(design->file);
    arrput(design->folders, xstrdup(dirname(copy)));
    free(copy);
    return check_readable(path, true, error);
  }
  bool ok = file_list_read(design, error);
  for (size_t i = 0; ok && i < arrlenu(design->listed); i++)
    ok = check_readable(design->listed[i], false, error);
  return ok;
}

bool design_from_file(Design *design, const char *path, const PortParams params[PORT_KINDS],
                      Error *error) {
  *design = (Design){.file = absolute_path(path)};
  if (!find_files(design, path, error) || !find_top(design, params, error)) return false;
  design_add_library(design);
  return elaborate(design, error);
}

static bool check_setting(const char *name, char *const *own, const PortParams *params,
                          Error *error) {
  for (size_t i = 0; i < arrlenu(own); i++)
    if (names_match(name, own[i])) return true;
  for (PortKind kind = 0; kind < PORT_KINDS; kind++)
    for (const Parameter *size = port_parameters(params[kind].kind); size->is_size; size++)
      if (names_match(name, size->name))
        return fail(error, "rtl.%s is a size of the GPU; set its key, such as sm.warps or gpu.sms",
                    name);
  if (!own)
    return fail(
        error, "rtl.%s is set, but no scheduler given with --rtl has a parameter of its own", name);
  return fail_unknown(error, "rtl parameter", name, (const char *const *)own, arrlenu(own));
}

bool design_check_settings(const char *const *paths, size_t count,
                           const PortParams params[PORT_KINDS], Error *error) {
  const RtlSettings *settings = &params->rtl;
  char **own = NULL;
  bool ok = true;
  for (size_t i = 0; ok && settings->count && i < count; i++) {
    if (!paths[i]) continue;
    Design design;
    ok = design_from_file(&design, paths[i], params, error);
    for (size_t k = 0; k < arrlenu(design.own_parameters); k++)
      arrput(own, xstrdup(design.own_parameters[k]));
    design_free(&design);
  }
  for (unsigned i = 0; ok && i < settings->count; i++)
    ok = check_setting(settings->list[i].name, own, params, error);
  strings_free(own);
  return ok;
}
