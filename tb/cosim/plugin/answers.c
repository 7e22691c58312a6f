#include "tb/cosim/plugin/answers.h"

#include <string.h>

#include "base/alloc.h"
#include "base/cache.h"
#include "base/file.h"
#include "base/output.h"
#include "base/paths.h"

enum { ANSWER_LIMIT = 256 << 20 };

typedef struct {
  Asker *ask;
  const void *question;
} Query;

static char *ask_now(const Query *query, size_t *size, Error *error) {
  char *answer;
  FILE *stream = open_memstream(&answer, size);
  bool ok = query->ask(query->question, stream, error);
  fclose(stream);
  if (!ok) free(answer);
  return ok ? answer : NULL;
}

static bool keep_answer(void *query, const char *folder, Error *error) {
  size_t size;
  char *answer = ask_now(query, &size, error), *path = xasprintf("%s/answer", folder);
  bool ok = answer && file_write(path, answer, size, error);
  free(answer);
  free(path);
  return ok;
}

/* A sweep watches its runs. Checking a kept answer lists the folders that Verilator searched, and
 * the sweep would then take each new file in them for a change. */
static bool is_watched(void) {
  Error ignored = {0};
  char *status = file_read("/proc/self/status", ANSWER_LIMIT, NULL, &ignored);
  bool is_traced = !status || !strstr(status, "TracerPid:\t0\n");
  error_clear(&ignored);
  free(status);
  return is_traced;
}

/* Folders of headers may be relative to the working one. */
static void digest_search_paths(Digest *key) {
  static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
  char *here = absolute_path(".");
  digest_text(key, getenv("PATH") ? getenv("PATH") : "");
  for (size_t i = 0; i < COUNT_OF(variables); i++) {
    const char *folders = getenv(variables[i]);
    digest_text(key, folders ? folders : "");
    digest_text(key, folders ? here : "");
  }
  free(here);
}

/* NULL if the tool fails, or cannot be observed. */
static char *kept_answer(Digest key, Query *query) {
  if (is_watched()) return NULL;
  digest_search_paths(&key);
  digest_text(&key, HEDDLE_VERSION);
  Error ignored = {0};
  CacheRecipe recipe = {"answers", keep_answer, query, .is_optional = true};
  char *folder = cache_get_observed(&recipe, &key, &ignored);
  char *path = folder ? xasprintf("%s/answer", folder) : NULL;
  char *answer = path ? file_read(path, ANSWER_LIMIT, NULL, &ignored) : NULL;
  error_clear(&ignored);
  free(folder);
  free(path);
  return answer;
}

char *answer_get(Digest key, Asker *ask, const void *question, Error *error) {
  Query query = {ask, question};
  char *answer = kept_answer(key, &query);
  return answer ? answer : ask_now(&query, &(size_t){0}, error);
}

static bool ask_tool(const void *tool, FILE *answer, Error *error) {
  char *output = NULL;
  bool ok = !process_run((Process *)tool, &output, error) && fputs(output, answer) >= 0;
  free(output);
  return ok;
}

int answer_of_tool(Process *tool, char **output, Error *error) {
  Digest key = {0};
  for (size_t i = 0; i < arrlenu(tool->argv); i++) digest_text(&key, tool->argv[i]);
  *output = kept_answer(key, &(Query){ask_tool, tool});
  return *output ? 0 : process_run(tool, output, error);
}
