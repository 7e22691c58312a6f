#include "sw/run/locate.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"
#include "base/paths.h"
#include "base/process.h"
#include "base/suggest.h"

#define WORKLOADS "share/heddle/workloads"

char **workload_names(void) {
  char *folder = install_path(WORKLOADS);
  char **names = list_folder(folder, ".cu");
  free(folder);
  return names;
}

char *workload_path(const char *name) { return install_path(WORKLOADS "/%s.cu", name); }

static char *find_workload(const char *name, Error *error) {
  char **names = workload_names();
  int index = find_name("workload", name, (const char *const *)names, arrlenu(names), error);
  char *path = index < 0 ? NULL : workload_path(names[index]);
  strings_free(names);
  return path;
}

bool is_workload(const char *file) {
  char *shipped = install_path(WORKLOADS "/%s", basename(file));
  bool is_shipped = same_file(file, shipped);
  free(shipped);
  return is_shipped;
}

static bool is_file(const char *path, int access_mode) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, access_mode) == 0;
}

char *locate_program(const char *program, const char *folder, Error *error) {
  char *path = *program == '/' ? xstrdup(program) : xasprintf("%s/%s", folder, program);
  bool is_source = has_suffix(program, ".cu");
  if (is_file(path, is_source ? R_OK : X_OK)) return path;
  int cause = access(path, R_OK) == 0 ? 0 : errno;
  free(path);
  if (!is_source && !strchr(program, '/')) {
    path = find_workload(program, error);
    if (!path && process_on_path(program)) path = xstrdup(program);
    if (path) error_clear(error);
    if (path || cause) return path;
  }
  fail(error, "cannot run %s: %s", program,
       cause ? strerror(cause) : "it is neither a .cu file nor an executable");
  return NULL;
}
