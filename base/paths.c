#include "base/paths.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"

/* The executable or shared library that this code is linked into. */
static char *own_file(void) {
  static const char anchor = 0;
  Dl_info info;
  struct link_map *map = NULL;
  dladdr1(&anchor, &info, (void **)&map, RTLD_DL_LINKMAP);
  char *path = realpath(map && *map->l_name ? map->l_name : "/proc/self/exe", NULL);
  return path ? path : xstrdup("");
}

static char *root;

static void find_root(void) {
  root = own_file();
  for (char *slash; (slash = strrchr(root, '/'));) {
    *slash = '\0';
    char *share = xasprintf("%s/share/heddle", root);
    bool found = file_exists(share);
    free(share);
    if (found) break;
  }
}

char *install_path(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *relative = xvasprintf(format, arguments);
  va_end(arguments);
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, find_root);
  char *path = xasprintf("%s/%s", root, relative);
  free(relative);
  return path;
}

char *absolute_path(const char *path) {
  char *folder = path[0] == '/' ? NULL : getcwd(NULL, 0);
  char *absolute = folder ? xasprintf("%s/%s", folder, path) : xstrdup(path);
  free(folder);
  return absolute;
}
