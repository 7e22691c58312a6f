#include "tb/cosim/lockstep/reference.h"

#include <ctype.h>
#include <dlfcn.h>
#include <string.h>

#include "base/alloc.h"
#include "base/paths.h"
#include "csim/sched/block_reference.h"
#include "csim/sched/warp_reference.h"
#include "tb/cosim/plugin/answers.h"
#include "tb/cosim/plugin/plugin.h"

Reference reference_built_in(const PortParams *params) {
  Reference reference = {.name = xstrdup(port_policy_name(params))};
  if (params->kind == PORT_WARP)
    reference.create_warp = warp_reference_create;
  else
    reference.create_block = block_reference_create;
  PortStats stats = port_policy_stats(params);
  for (unsigned i = 0; i < stats.count; i++)
    port_stats_add(&reference.stats, xstrdup(stats.list[i].name), stats.list[i].bits);
  return reference;
}

void reference_free(Reference *reference) {
  free(reference->name);
  free(reference->object);
  for (unsigned i = 0; i < reference->stats.count; i++) free((char *)reference->stats.list[i].name);
  *reference = (Reference){0};
}

InputSet reference_reads(const Reference *reference, const PortParams *params) {
  InputSet reads = reference->named;
  if (!reference->name) return reads;
  if (params->kind == PORT_WARP) {
    WarpPort *port = reference->create_warp(&params->warp);
    reads |= port->reads;
    port->destroy(port);
  } else {
    BlockPort *port = reference->create_block(&params->block);
    reads |= port->reads;
    port->destroy(port);
  }
  return reads;
}

char *reference_beside(const char *verilog) {
  const char *dot = strrchr(basename(verilog), '.');
  return xasprintf("%.*s.c", (int)(dot ? (size_t)(dot - verilog) : strlen(verilog)), verilog);
}

static Process compiler_with(const RtlSettings *settings) {
  char *headers = install_path("share/heddle");
  Process compiler = {0};
  process_add(&compiler, "gcc", "-std=gnu11", "-g", "-Werror=implicit-function-declaration", "-I",
              headers);
  for (unsigned i = 0; i < settings->count; i++)
    process_addf(&compiler, "-D%s=%d", settings->list[i].name, settings->list[i].value);
  free(headers);
  return compiler;
}

char *reference_build(const char *path, const RtlSettings *settings, Error *error) {
  Process command = compiler_with(settings);
  arrput(command.argv, NULL);
  char *library = install_path("lib/heddle/libreference.a");
  const char *const *compiler = (const char *const *)command.argv;
  const char *linking[] = {"-Wl,-z,defs", "-Wl,-Bsymbolic", library, "-lm", NULL};
  char *object = plugin_build(&(PluginRecipe){"reference", compiler, linking, .library = library},
                              path, error);
  free(library);
  process_free(&command);
  return object;
}

/* Whether `name` follows a dot or an arrow anywhere in the code. */
static bool names_field(const char *code, const char *name) {
  for (const char *at = code; (at = strstr(at, name)); at++) {
    char after = at[strlen(name)];
    const char *before = at;
    while (before > code && isspace((unsigned char)before[-1])) before--;
    if (before > code && strchr(".>", before[-1]) && !isalnum((unsigned char)after) && after != '_')
      return true;
  }
  return false;
}

/* A field of another struct may count too, which costs time and changes no result. */
static bool find_named_inputs(const char *path, const PortParams *params, InputSet *named,
                              Error *error) {
  char *source = absolute_path(path), *code = NULL;
  Process compiler = compiler_with(&params->rtl);
  process_add(&compiler, "-O2", "-fPIC", "-w", "-E", "-P", source);
  int status = answer_of_tool(&compiler, &code, error);
  if (status > 0) fail(error, "cannot compile the reference %s: %s", path, code);
  Port port = port_describe(params);
  FOR_EACH_SIGNAL(input, &port.inputs) {
    if (!status && names_field(code, input->name)) *named |= input->self;
  }
  process_free(&compiler);
  free(code);
  free(source);
  return !status;
}

static bool find_stats(Reference *reference, void *library, PortKind kind, Error *error) {
  char *symbol = xasprintf("%s_stats", port_infos[kind].module);
  const char *const *names = dlsym(library, symbol);
  for (; names && *names && reference->stats.count < PORT_MAX_STATS; names++)
    port_stats_add(&reference->stats, xasprintf("stat_%s", *names), 0);
  bool ok = !names || !*names ||
            fail(error, "%s: %s must end with NULL, after at most %d names", reference->name,
                 symbol, PORT_MAX_STATS);
  free(symbol);
  return ok;
}

bool reference_from_file(Reference *reference, const char *path, const PortParams *params,
                         Error *error) {
  char *object = reference_build(path, &params->rtl, error);
  if (!object) return fail(error, "cannot compile the reference %s: %s", path, error->message);
  char *function = xasprintf("%s_create", port_infos[params->kind].module);
  void *library = dlopen(object, RTLD_NOW | RTLD_LOCAL);
  void *create = library ? dlsym(library, function) : NULL;
  if (!library)
    fail(error, "cannot load the reference %s: %s", path, dlerror());
  else if (!create)
    fail(error, "%s is taken as the Verilog's reference, but does not define %s", path, function);
  else
    *reference = (Reference){xstrdup(path), xstrdup(object), .create_warp = create};
  free(function);
  free(object);
  return create && find_stats(reference, library, params->kind, error) &&
         find_named_inputs(path, params, &reference->named, error);
}
