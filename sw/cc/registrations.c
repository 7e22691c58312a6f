#include "sw/cc/registrations.h"

#include <string.h>

#include "base/output.h"

void registrations_list(Build *build, const char *bytes, size_t size, const char *infix,
                        const char **units) {
  const char *end = bytes + size, *prefix = build_format(build, DEVICE_LINK_SYMBOL "%s", infix);
  for (const char *at = bytes; (at = memmem(at, (size_t)(end - at), prefix, strlen(prefix)));
       at++) {
    const char *unit =
        build_format(build, "HEDDLE_UNIT(%.*s)\n", (int)strspn(at, SYMBOL_LETTERS), at);
    if (!strstr(*units, unit)) *units = build_format(build, "%s%s", *units, unit);
  }
}

bool registrations_compile(Build *build, const char *units, const char *output) {
  const char *source = build_temporary(build, ".c");
  if (!file_write(source, units, strlen(units), build->error)) return false;
  Process process = {0};
  process_add(&process, CLANG, "-fPIC", "-I", build->scratch, "-I",
              build_format(build, "%s/include", build->toolkit), "-include", "heddle/linked.h",
              "-c", source, "-o", output);
  if (build->request->compiler == COMPILER_NVCC) process_add(&process, "-DHEDDLE_UNLINKED");
  return build_step(build, &process, "embed the linked device code");
}
