#include "sw/runtime/libraries.h"

#include <link.h>
#include <string.h>

#include "sw/runtime/runtime.h"

/* The starts of their file names. Those that only compile, annotate or report do no harm. */
static const char *const libraries[] = {
    "libcublas",   "libcudnn",    "libcudss", "libcufft", "libcufile",  "libcurand", "libcusolver",
    "libcusparse", "libcutensor", "libnccl",  "libnppc.", "libnvinfer", "libnvjpeg", "libnvshmem"};

static int find(struct dl_phdr_info *object, size_t size, void *found) {
  (void)size;
  const char *slash = strrchr(object->dlpi_name, '/'), *name = slash ? slash + 1 : "";
  for (size_t i = 0; i < COUNT_OF(libraries); i++) {
    if (strncmp(name, libraries[i], strlen(libraries[i])) != 0) continue;
    *(const char **)found = name;
    return true;
  }
  return false;
}

void libraries_check(void) {
  const char *name = NULL;
  if (dl_iterate_phdr(find, (void *)&name))
    runtime_unsupported(xasprintf("NVIDIA's library %s", name));
}
