/* Executables for `heddle run`, from the cache. An entry depends on the files that the compilers
 * and the linker opened or looked for, and its key holds what told them where to look. */
#include <string.h>

#include "base/alloc.h"
#include "base/cache.h"
#include "base/paths.h"
#include "sw/cc/build.h"

#define HANDED_DOWN "HEDDLE_EXECUTABLE"

typedef struct {
  char *source;
  Compiler compiler;
  char *precompiled; /* the entry of precompiled headers, or NULL */
} Job;

/* Builds one file of an entry. The host's code is optimized, since programs check the
 * device's results with it, and has OpenMP, which changes nothing unless it is used. */
static bool build_file(const Job *job, Goal goal, char *source, const char *folder,
                       const char *name, Error *error) {
  char *output = xasprintf("%s/%s", folder, name);
  Request request;
  bool ok = request_parse(&request, (char *[]){"-O2", "-fopenmp", "-x", "cu", source, NULL}, error);
  request.output = output;
  request.goal = goal;
  request.compiler = job->compiler;
  request.precompiled = job->precompiled;
  ok = ok && build_run(&request, error);
  request_free(&request);
  free(output);
  return ok;
}

static bool build_program(void *context, const char *folder, Error *error) {
  const Job *job = context;
  return build_file(job, GOAL_PROGRAM, job->source, folder, "program", error);
}

/* Reading cuda_runtime.h, twice, is most of the time that a small program takes to compile. */
static bool build_headers(void *context, const char *folder, Error *error) {
  char *source = install_path("lib/heddle/cuda/include/device_functions.h");
  bool ok = build_file(context, GOAL_DEVICE_HEADERS, source, folder, "device.pch", error) &&
            build_file(context, GOAL_HOST_HEADERS, source, folder, "host.pch", error);
  free(source);
  return ok;
}

/* In a list of folders, an empty one is the working folder. */
static bool is_absolute_throughout(const char *list) {
  for (const char *at = list; *at == '/'; at++)
    if (!(at = strchr(at, ':'))) return true;
  return false;
}

/* Returns whether any of them is set. */
static bool digest_variables(Digest *key, const char *const *names) {
  bool is_any_set = false;
  for (; *names; names++) {
    const char *value = getenv(*names);
    if (!value || !*value) continue;
    is_any_set = true;
    char *here = absolute_path("");
    digest_text(key, *names);
    digest_text(key, value);
    if (!is_absolute_throughout(value)) digest_text(key, here);
    free(here);
  }
  return is_any_set;
}

static const char *const header_variables[] = {"CPATH", "CPLUS_INCLUDE_PATH", NULL};
static const char *const tool_variables[] = {
    "PATH",        "COMPILER_PATH",  "GCC_EXEC_PREFIX",   "LIBRARY_PATH",
    "LD_RUN_PATH", "C_INCLUDE_PATH", "SOURCE_DATE_EPOCH", NULL};
static const char *const option_variables[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS",
                                               "NVCC_CCBIN", "CCC_OVERRIDE_OPTIONS", NULL};

/* CC_SOURCES, a checksum of this folder, stands for the options that compilers are given. A program
 * names the toolkit's path, to find its runtime; what that runtime holds does not go into it. */
static char *program_entry(Job *job, Error *error) {
  Digest key = {0};
  char *toolkit = cc_toolkit_folder();
  digest_text(&key, HEDDLE_VERSION " " CC_SOURCES);
  digest_text(&key, toolkit);
  free(toolkit);
  digest_bytes(&key, &job->compiler, sizeof job->compiler);
  digest_variables(&key, header_variables);
  Digest source = {0};
  digest_text(&source, job->source);
  if (!digest_file(&source, job->source, error)) return NULL;
  if (!digest_variables(&key, option_variables) && job->compiler == COMPILER_CLANG) {
    CacheRecipe headers = {"headers", build_headers, job, .is_optional = true};
    job->precompiled = cache_get_observed(&headers, &key, error);
    if (error->message) return NULL;
  }
  digest_variables(&key, tool_variables);
  digest_bytes(&key, &source, sizeof source);
  CacheRecipe program = {"programs", build_program, job, .ignored = "libcudart.so.13"};
  return cache_get_observed(&program, &key, error);
}

void cc_hand_down(const char *executable) { setenv(HANDED_DOWN, executable, true); }

char *cc_cached_executable(const char *source, Compiler compiler, Error *error) {
  const char *given = getenv(HANDED_DOWN);
  if (given) {
    char *program = xstrdup(given);
    unsetenv(HANDED_DOWN);
    return program;
  }
  Job job = {.source = absolute_path(source), .compiler = compiler};
  char *folder = program_entry(&job, error);
  char *program = folder ? xasprintf("%s/program", folder) : NULL;
  free(folder);
  free(job.precompiled);
  free(job.source);
  return program;
}
