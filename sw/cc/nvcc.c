/* CUDA through NVIDIA's nvcc. It compiles only; Heddle links the program to its own runtime. */
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "sw/cc/registrations.h"

/* A real nvcc has ptxas beside it, which the one in `heddle cc --cuda-dir` lacks. */
static char *locate(Error *error) {
  const char *path = getenv("PATH");
  char *folders = xasprintf("%s:/usr/local/cuda/bin", path ? path : ""), *rest, *found = NULL;
  for (char *folder = strtok_r(folders, ":", &rest); folder && !found;
       folder = strtok_r(NULL, ":", &rest)) {
    char *nvcc = xasprintf("%s/nvcc", folder), *ptxas = xasprintf("%s/ptxas", folder);
    if (file_exists(nvcc) && file_exists(ptxas)) found = xstrdup(nvcc);
    free(nvcc);
    free(ptxas);
  }
  free(folders);
  if (!found) fail(error, "nvcc is not on PATH or in /usr/local/cuda/bin; clang needs no SDK");
  return found;
}

/* CUDA 13 knows no architecture before sm_75. */
static bool begin(Build *build, Process *process) {
  char *nvcc = locate(build->error);
  if (!nvcc) return false;
  process_add(process, nvcc,
              request_architecture(build->request) == 80 ? "-arch=sm_80" : "-arch=sm_75");
  free(nvcc);
  /* It lists its temporary folder, and a shared one would make each cached program stale at once.
   */
  process_setenv(process, "TMPDIR", build->scratch);
  for (size_t i = 0; i < COUNT_OF(request_variables); i++)
    process_setenv(process, request_variables[i], ""); /* these are already in the request */
  if (build->request->host_compiler) process_add(process, "-ccbin", build->request->host_compiler);
  return true;
}

/* nvcc hands its words to a shell inside double quotes, where these characters are not text. */
static bool check_path(Build *build, const char *path) {
  return !strpbrk(path, "$`\"\\") ||
         fail(build->error, "nvcc cannot take a path with $, `, \" or \\ in it: %s", path);
}

static const char *escape_commas(Build *build, const char *word) {
  const char *comma = strchr(word, ',');
  if (!comma) return word;
  return build_format(build, "%.*s\\,%s", (int)(comma - word), word,
                      escape_commas(build, comma + 1));
}

static bool compile(Build *build, const Unit *unit) {
  const Request *request = build->request;
  Process process = {0};
  if (!check_path(build, unit->source) || !begin(build, &process)) return false;
  process_add(&process, "-x", "cu", "-lineinfo", request->relocatable ? "-rdc=true" : "-rdc=false");
  if (request->standard) process_add(&process, "-std", request->standard);
  add_words(&process, request->nvcc);
  for (size_t i = 0; i < arrlenu(request->host); i++)
    process_add(&process, "-Xcompiler", escape_commas(build, request->host[i]));
  add_dependency_options(build, &process, unit);
  if (unit->goal != GOAL_PREPROCESSED)
    process_add(&process, unit->goal == GOAL_PTX          ? "-ptx"
                          : unit->goal == GOAL_FAT_BINARY ? "-fatbin"
                                                          : "-c");
  else if (!request->dependency)
    process_add(&process, "-E");
  process_add(&process, unit->source, "-o", unit->output);
  return build_pass(build, &process, unit);
}

/* nvcc's own device link keeps no PTX, so each file stays a module of its own. */
static bool link_device(Build *build, const char *const *objects, const char *output) {
  const char *units = "";
  for (size_t i = 0; i < arrlenu(objects); i++) {
    size_t size;
    const char *bytes = build_read(build, objects[i], &size);
    if (!bytes) return false;
    registrations_list(build, bytes, size, "_", &units);
  }
  return registrations_compile(build, units, output);
}

const Toolchain nvcc_toolchain = {locate, compile, link_device};
