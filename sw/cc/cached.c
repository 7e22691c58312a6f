/* Executables for `heddle run`, from the cache.
 *
 * Which headers a source reads is known only once it is compiled. So an entry holds the program,
 * the list of files that it was built from and a digest of their contents. If they now have another
 * digest, that joins the key and leads to the next entry, and so on until one is up to date. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "base/alloc.h"
#include "base/cache.h"
#include "base/file.h"
#include "base/output.h"
#include "base/paths.h"
#include "sw/cc/build.h"

enum { LIST_LIMIT = 1 << 24 /* bytes */, CHAIN_LIMIT = 1000 /* entries for one source */ };

typedef struct {
  char *source;
  Compiler compiler;
  char *precompiled; /* the entry of precompiled headers, if the compiler has them */
} Job;

/* The next word of make rules, with its escapes undone in place; NULL at the end. */
static char *next_word(char **cursor) {
  char *from = *cursor;
  while (*from && (strchr(" \t\n", *from) || strncmp(from, "\\\n", 2) == 0)) from++;
  if (!*from) return NULL;
  char *word = from, *to = from;
  for (; *from && !strchr(" \t\n", *from); from++) {
    if ((*from == '\\' && from[1] && strchr(" #", from[1])) || strncmp(from, "$$", 2) == 0) from++;
    *to++ = *from;
  }
  *cursor = *from ? from + 1 : from;
  *to = '\0';
  return word;
}

static bool changed_since(const char *path, struct timespec then) {
  struct stat status;
  if (stat(path, &status) != 0) return false;
  struct timespec change = status.st_ctim;
  return change.tv_sec <= time(NULL) &&
         (change.tv_sec != then.tv_sec ? change.tv_sec > then.tv_sec
                                       : change.tv_nsec > then.tv_nsec);
}

/* Digests the files that an entry lists, as they are now. A missing one counts as a change. With
 * `start`, fails if one was written since then, as the compiler may have read it before that. */
static bool digest_listed(const char *folder, const struct timespec *start, Digest *digest,
                          Error *error) {
  char *path = xasprintf("%s/headers", folder), *rules = file_read(path, LIST_LIMIT, NULL, error);
  bool ok = rules != NULL;
  struct {
    char *key;
    bool value;
  } *seen = NULL;
  for (char *cursor = rules, *word; ok && (word = next_word(&cursor));) {
    if (shgeti(seen, word) >= 0) continue;
    shput(seen, word, true);
    digest_text(digest, word);
    if (*word == '/' && file_exists(word)) ok = digest_file(digest, word, error);
    if (ok && start && *word == '/' && changed_since(word, *start))
      ok = fail(error, "%s changed while it was being compiled; try again", word);
  }
  shfree(seen);
  free(rules);
  free(path);
  return ok;
}

/* Builds one file of an entry. The host's code is optimized, since programs check the
 * device's results with it, and has OpenMP, which changes nothing unless it is used. */
static bool build_file(const Job *job, Goal goal, char *source, const char *folder,
                       const char *name, Error *error) {
  char *output = xasprintf("%s/%s", folder, name), *headers = xasprintf("%s/headers", folder);
  Request request;
  bool ok = request_parse(&request, (char *[]){"-O2", "-fopenmp", "-x", "cu", source, NULL}, error);
  request.output = output;
  request.goal = goal;
  request.compiler = job->compiler;
  request.precompiled = job->precompiled;
  ok = ok && build_run(&request, headers, error);
  request_free(&request);
  free(output);
  free(headers);
  return ok;
}

static struct timespec now(void) {
  struct timespec time;
  clock_gettime(CLOCK_REALTIME, &time);
  return time;
}

static bool write_digest(const char *folder, struct timespec start, Error *error) {
  Digest digest = {0};
  char *path = xasprintf("%s/digest", folder);
  bool ok = digest_listed(folder, &start, &digest, error) &&
            file_write(path, &digest, sizeof digest, error);
  free(path);
  return ok;
}

static bool build_program(void *context, const char *folder, Error *error) {
  const Job *job = context;
  struct timespec start = now();
  return build_file(job, GOAL_PROGRAM, job->source, folder, "program", error) &&
         write_digest(folder, start, error);
}

/* Reading cuda_runtime.h, twice, is most of the time that a small program takes to compile. */
static bool build_headers(void *context, const char *folder, Error *error) {
  struct timespec start = now();
  char *source = install_path("lib/heddle/cuda/include/device_functions.h");
  bool ok = build_file(context, GOAL_DEVICE_HEADERS, source, folder, "device.pch", error) &&
            build_file(context, GOAL_HOST_HEADERS, source, folder, "host.pch", error) &&
            write_digest(folder, start, error);
  free(source);
  return ok;
}

static bool holds_digest(const char *folder, Digest digest) {
  Error ignored = {0};
  size_t size;
  char *path = xasprintf("%s/digest", folder),
       *stored = file_read(path, sizeof digest, &size, &ignored);
  bool same = stored && size == sizeof digest && memcmp(stored, &digest, size) == 0;
  error_clear(&ignored);
  free(stored);
  free(path);
  return same;
}

/* Compilers are too large to read on each run: their path, size and time stand for them. */
static bool digest_compiler(Digest *key, Compiler compiler, Error *error) {
  struct stat status = {0};
  char *path = toolchain_for(compiler)->locate(error);
  bool ok = path && (stat(path, &status) == 0 || fail(error, "%s: %s", path, strerror(errno)));
  if (ok) {
    digest_text(key, path);
    digest_bytes(key, &status.st_size, sizeof status.st_size);
    digest_bytes(key, &status.st_mtim, sizeof status.st_mtim);
  }
  free(path);
  return ok;
}

/* What every entry depends on. CC_SOURCES, a checksum of this folder, stands for the options that
 * compilers are given. A program names the toolkit's path, to find its runtime. */
static bool digest_tools(Digest *key, Compiler compiler, Error *error) {
  char *toolkit = cc_toolkit_folder(), *libdevice = xasprintf("%s/libdevice.bc", toolkit);
  digest_text(key, HEDDLE_VERSION " " CC_SOURCES);
  digest_text(key, toolkit);
  for (size_t i = 0; i < COUNT_OF(request_variables); i++)
    digest_text(key, getenv(request_variables[i]) ? getenv(request_variables[i]) : "");
  bool ok = digest_file(key, libdevice, error) && digest_compiler(key, compiler, error);
  free(libdevice);
  free(toolkit);
  return ok;
}

/* The folder of the entry that is up to date. `key` ends up covering all that went into it. */
static char *current_entry(const char *kind, Digest *key, CacheBuilder *build, Job *job,
                           Error *error) {
  for (int i = 0; i < CHAIN_LIMIT; i++) {
    Digest files = {0};
    char *folder = cache_get(kind, *key, build, job, error);
    bool ok = folder && digest_listed(folder, NULL, &files, error);
    digest_bytes(key, &files, sizeof files);
    if (ok && holds_digest(folder, files)) return folder;
    free(folder);
    if (!ok) return NULL;
  }
  fail(error, "the headers of %s keep changing", job->source);
  return NULL;
}

static char *program_entry(Job *job, Error *error) {
  Digest source = {0}, key = {0};
  digest_text(&source, job->source);
  if (!digest_file(&source, job->source, error) || !digest_tools(&key, job->compiler, error))
    return NULL;
  if (job->compiler == COMPILER_CLANG) {
    job->precompiled = current_entry("headers", &key, build_headers, job, error);
    if (!job->precompiled) return NULL;
  }
  digest_bytes(&key, &source, sizeof source);
  return current_entry("programs", &key, build_program, job, error);
}

char *cc_cached_executable(const char *source, Compiler compiler, Error *error) {
  Job job = {.source = absolute_path(source), .compiler = compiler};
  char *folder = program_entry(&job, error);
  char *program = folder ? xasprintf("%s/program", folder) : NULL;
  free(folder);
  free(job.precompiled);
  free(job.source);
  return program;
}
