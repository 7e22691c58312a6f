#include "tb/cosim/verilator/bundled.h"

#include <libgen.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/paths.h"

bool bundled_program(Process *process, const char *name, Error *error) {
  char *path = install_path("lib/heddle/tools/bin/%s", name);
  bool ok = file_exists(path) ||
            fail(error,
                 "this needs %s, which Heddle's build takes from conda-forge; put micromamba on "
                 "PATH, and run make again",
                 path);
  if (ok) {
    process_add(process, path);
    process_setenv(process, "LC_ALL", "C"); /* in which Tcl takes any path as it is */
    process_setenv(process, "HEDDLE_TOOLS", dirname(path));
  }
  free(path);
  return ok;
}
