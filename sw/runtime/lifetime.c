/* What the stand-in does as it is loaded, and as the process ends. */
#include <link.h>
#include <string.h>

#include "base/file.h"
#include "sw/runtime/runtime.h"

/* NVIDIA's libraries talk to its driver, past the runtime, so they cannot work here. These are the
 * starts of their file names; those that only compile, annotate or report do no harm. */
static const char *const libraries[] = {
    "libcublas",   "libcudnn",    "libcudss", "libcufft", "libcufile",  "libcurand", "libcusolver",
    "libcusparse", "libcutensor", "libnccl",  "libnppc.", "libnvinfer", "libnvjpeg", "libnvshmem"};

static int find(struct dl_phdr_info *object, size_t size, void *found) {
  (void)size;
  const char *slash = strrchr(object->dlpi_name, '/'), *name = slash ? slash + 1 : "";
  for (size_t i = 0; i < COUNT_OF(libraries); i++) {
    if (!has_prefix(name, libraries[i])) continue;
    *(const char **)found = name;
    return true;
  }
  return false;
}

static void refuse_libraries(void) {
  const char *name = NULL;
  if (dl_iterate_phdr(find, (void *)&name))
    runtime_unsupported(xasprintf("NVIDIA's library %s", name));
}

__attribute__((constructor)) static void arrive(void) {
  session_announce();
  refuse_libraries();
}

/* This runs after the program's own destructors, which may still make calls. */
__attribute__((destructor)) static void depart(void) {
  refuse_libraries(); /* again, for dlopen */
  runtime_finish();
}
