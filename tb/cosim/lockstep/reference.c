#include "tb/cosim/lockstep/reference.h"

#include <dlfcn.h>
#include <string.h>

#include "base/alloc.h"
#include "base/paths.h"
#include "csim/sched/block_reference.h"
#include "csim/sched/warp_reference.h"
#include "tb/cosim/plugin/plugin.h"

Reference reference_built_in(const PortParams *params) {
  char *name = xstrdup(port_policy_name(params));
  if (params->kind == PORT_WARP) return (Reference){name, .create_warp = warp_reference_create};
  return (Reference){name, .create_block = block_reference_create};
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

bool reference_from_file(Reference *reference, const char *path, PortKind kind, Error *error) {
  char *object = reference_build(path, error);
  if (!object) return fail(error, "cannot compile the reference %s: %s", path, error->message);
  char *function = xasprintf("%s_create", port_infos[kind].module);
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
  return create;
}
