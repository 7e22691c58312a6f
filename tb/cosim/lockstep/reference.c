#include "tb/cosim/lockstep/reference.h"

#include <ctype.h>
#include <dlfcn.h>
#include <string.h>

#include "base/alloc.h"
#include "base/paths.h"
#include "base/process.h"
#include "csim/sched/block_reference.h"
#include "csim/sched/warp_reference.h"
#include "tb/cosim/plugin/plugin.h"

Reference reference_built_in(const PortParams *params) {
  char *name = xstrdup(port_policy_name(params));
  if (params->kind == PORT_WARP) return (Reference){name, .create_warp = warp_reference_create};
  return (Reference){name, .create_block = block_reference_create};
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

char *reference_build(const char *path, Error *error) {
  char *headers = install_path("share/heddle");
  char *library = install_path("lib/heddle/libreference.a");
  const char *compiler[] = {"gcc", "-std=gnu11", "-g", "-Werror=implicit-function-declaration",
                            "-I",  headers,      NULL};
  const char *linking[] = {"-Wl,-z,defs", "-Wl,-Bsymbolic", library, "-lm", NULL};
  char *object = plugin_build(&(PluginRecipe){"reference", compiler, linking, .library = library},
                              path, error);
  free(library);
  free(headers);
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
  char *headers = install_path("share/heddle"), *source = absolute_path(path), *code = NULL;
  Process compiler = {0};
  process_add(&compiler, "gcc", "-std=gnu11", "-O2", "-fPIC", "-w", "-E", "-P", "-I", headers,
              source);
  int status = process_run(&compiler, &code, error);
  if (status > 0) fail(error, "cannot compile the reference %s: %s", path, code);
  Port port = port_describe(params);
  FOR_EACH_SIGNAL(input, &port.inputs) {
    if (!status && names_field(code, input->name)) *named |= input->self;
  }
  process_free(&compiler);
  free(code);
  free(source);
  free(headers);
  return !status;
}

bool reference_from_file(Reference *reference, const char *path, const PortParams *params,
                         Error *error) {
  char *object = reference_build(path, error);
  if (!object) return fail(error, "cannot compile the reference %s: %s", path, error->message);
  char *function = xasprintf("%s_create", port_infos[params->kind].module);
  void *library = dlopen(object, RTLD_NOW | RTLD_LOCAL);
  void *create = library ? dlsym(library, function) : NULL;
  if (!library)
    fail(error, "cannot load the reference %s: %s", path, dlerror());
  else if (!create)
    fail(error, "%s is taken as the Verilog's reference, but does not define %s", path, function);
  else
    *reference = (Reference){xstrdup(path), .create_warp = create};
  free(function);
  free(object);
  return create && find_named_inputs(path, params, &reference->named, error);
}
