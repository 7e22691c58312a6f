#include "base/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/cache_trim.h"
#include "base/file.h"
#include "base/links.h"
#include "base/observe.h"
#include "base/output.h"
#include "base/paths.h"
#include "base/temporary.h"

enum { CHAIN_LIMIT = 1000 }; /* entries that one key may lead through */
enum { BUILD_ATTEMPTS = 3 }; /* while an input changes, as when packages are being installed */

static char *cache_folder(void) {
  const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
  char *folder = cache && *cache ? xasprintf("%s/heddle", cache)
                                 : xasprintf("%s/.cache/heddle", home ? home : ".");
  char *absolute = absolute_path(folder);
  free(folder);
  return absolute;
}

static char *entry_path(const char *kind, Digest key) {
  char *root = cache_folder();
  char *entry = xasprintf("%s/%s/%016" PRIx64 "%016" PRIx64, root, kind, key.high, key.low);
  free(root);
  return entry;
}

bool cache_contains(const char *path) {
  static char *real; /* an observer asks for every file */
  if (!real) {
    char *folder = cache_folder();
    real = path_without_links(folder);
    free(folder);
  }
  size_t length = strlen(real);
  return !strncmp(path, real, length) && (!path[length] || path[length] == '/');
}

typedef struct {
  Digest key;
  CacheKeyMaker *make_key; /* NULL if the key cannot change */
  CacheBuilder *build;
  void *context;
} Order;

static bool key_holds(const Order *order, Error *error) {
  Digest key = {0};
  if (!order->make_key) return true;
  return order->make_key(order->context, &key, error) &&
         (memcmp(&key, &order->key, sizeof key) == 0 ||
          fail(error, "a source file changed during the build; try again"));
}

/* Runs with the lock held, so what the temporary folder holds is a dead build's. That build's tools
 * may still be running, and so each build works under a name of its own. */
static bool fill(const char *entry, const Order *order, Error *error) {
  char *temporary = xasprintf("%s.tmp", entry), *work = xasprintf("%s/%d", temporary, getpid());
  remove_tree(temporary);
  temporary_note(temporary);
  bool ok = make_folders(work, error) && order->build(order->context, work, error) &&
            key_holds(order, error) &&
            (entry_hold(work) || fail(error, "%s was removed during the build", work));
  if (ok && rename(work, entry) != 0) ok = fail_on(error, "create", entry);
  remove_tree(temporary);
  temporary_forget(temporary);
  free(temporary);
  free(work);
  return ok;
}

/* The lock's file is removed by whoever holds it, so one that has lost its name locks nothing. */
static int take_lock(const char *path) {
  for (struct stat status;;) {
    int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0) return -1;
    bool is_locked = TEMP_FAILURE_RETRY(flock(lock, LOCK_EX)) == 0;
    if (is_locked && fstat(lock, &status) == 0 && status.st_nlink) return lock;
    close(lock);
    if (!is_locked) return -1;
  }
}

static bool fill_once(const char *root, const char *entry, const Order *order, Error *error) {
  uint64_t limit;
  if (!cache_limit(&limit, error)) return false;
  char *path = xasprintf("%s.lock", entry);
  int lock = take_lock(path);
  bool ok = lock >= 0 || fail(error, "cannot lock %s: %s", path, strerror(errno));
  bool is_new = ok && !entry_hold(entry);
  if (is_new) ok = fill(entry, order, error);
  if (lock >= 0) unlink(path), close(lock);
  if (ok && is_new) cache_note_growth(root, entry, limit);
  free(path);
  return ok;
}

static char *get(const char *kind, const Order *order, Error *error) {
  char *root = cache_folder(), *folder = xasprintf("%s/%s", root, kind);
  char *entry = entry_path(kind, order->key);
  bool ok =
      entry_hold(entry) || (make_folders(folder, error) && fill_once(root, entry, order, error));
  free(root);
  free(folder);
  if (ok) return entry;
  free(entry);
  return NULL;
}

char *cache_get(const char *kind, Digest key, CacheBuilder *build, void *context, Error *error) {
  return get(kind, &(Order){key, NULL, build, context}, error);
}

char *cache_find(const char *kind, Digest key) {
  char *entry = entry_path(kind, key);
  if (entry_hold(entry)) return entry;
  free(entry);
  return NULL;
}

char *cache_get_checked(const char *kind, CacheKeyMaker *make_key, CacheBuilder *build,
                        void *context, Error *error) {
  Order order = {{0}, make_key, build, context};
  return make_key(context, &order.key, error) ? get(kind, &order, error) : NULL;
}

/* ---- Entries that know their inputs ---- */

typedef struct {
  const CacheRecipe *recipe;
  const char *folder;
  bool has_run, was_disturbed;
} Watched;

static int do_build(void *context, Error *error) {
  const Watched *watched = context;
  return !watched->recipe->build(watched->recipe->context, watched->folder, error);
}

static bool is_left_out(void *context, const char *path) {
  const char *ignored = ((const Watched *)context)->recipe->ignored;
  return cache_contains(path) || (ignored && !strcmp(basename(path), ignored));
}

/* A folder that goes takes its files along, so those tell all. Tools look at their working folder,
 * and an entry must outlast that. */
static void drop_folders(Inputs *inputs) {
  for (size_t i = arrlenu(inputs->list); i-- > 0;) {
    if (inputs->list[i].kind != INPUT_FILE || inputs->list[i].contents != S_IFDIR) continue;
    free(inputs->list[i].path);
    arrdelswap(inputs->list, i);
  }
}

static bool write_inputs(const Inputs *inputs, const char *folder, Error *error) {
  Output output;
  char *path = xasprintf("%s/inputs", folder);
  bool ok = output_open(&output, path, FILE_UNGUARDED, error);
  free(path);
  if (ok) inputs_write(inputs, output.stream);
  return ok && output_commit(&output, error);
}

static bool build_watched(void *context, const char *folder, Error *error) {
  Watched *watched = context;
  watched->folder = folder;
  watched->has_run = true;
  Observation observation = {do_build, .rules = {is_left_out, .context = watched}};
  if (!observe_start(&observation, error)) return false;
  Inputs inputs = {0};
  int status = observe_finish(&observation, &inputs, error);
  drop_folders(&inputs);
  const Input *changed = inputs_find(&inputs, INPUT_CHANGED);
  if (status && !error->message) fail(error, "the build ended with status %d", status);
  if (!status && changed) fail(error, "%s changed during the build; try again", changed->path);
  watched->was_disturbed = !status && changed;
  bool ok = !status && !changed && write_inputs(&inputs, folder, error);
  inputs_free(&inputs);
  return ok;
}

/* Adds to `key` how the entry's inputs are now. */
static bool is_up_to_date(const char *folder, Digest *key) {
  char *path = xasprintf("%s/inputs", folder);
  FILE *stream = fopen(path, "re");
  Inputs inputs = {0};
  digest_text(key, "inputs");
  bool holds = stream && inputs_read(&inputs, stream) && !inputs_changed(&inputs, key);
  if (stream) fclose(stream);
  inputs_free(&inputs);
  free(path);
  return holds;
}

static bool has_entry(const char *kind, Digest key) {
  char *entry = entry_path(kind, key);
  bool exists = file_exists(entry);
  free(entry);
  return exists;
}

/* Which files a build reads is known only afterwards. So an entry that is out of date leads, by
 * how its inputs are now, to the key of the next, and so on until one is up to date. */
char *cache_get_observed(const CacheRecipe *recipe, Digest *key, Error *error) {
  for (int i = 0, attempts = 0; i < CHAIN_LIMIT; i++) {
    if (!has_entry(recipe->kind, *key) && !observe_is_possible()) {
      if (recipe->is_optional) return NULL;
      (void)!getrandom(key, sizeof *key, 0); /* so that nobody finds it again */
    }
    Watched watched = {.recipe = recipe};
    char *folder = cache_get(recipe->kind, *key, build_watched, &watched, error);
    if (watched.was_disturbed && ++attempts < BUILD_ATTEMPTS) {
      error_clear(error);
      continue;
    }
    if (!folder || is_up_to_date(folder, key) || watched.has_run) return folder;
    free(folder);
  }
  fail(error, "the inputs of the build keep changing");
  return NULL;
}
