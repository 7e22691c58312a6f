/* Each entry has a file whose time is that of its last use, and on which its users share a lock.
 * The cache has a file with a tally of its size, so that few builds have to walk all of it. */
#include "base/cache_trim.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/number.h"

#define USED "%s/.used"

enum { MB = 1000000, NAME_DIGITS = 32, KEPT_PERCENT = 90 /* of the limit, after a trim */ };
enum { MAX_REMEMBERED = 4096 }; /* entries that a process knows it holds */

bool cache_limit(uint64_t *bytes, Error *error) {
  const char *text = getenv("HEDDLE_CACHE_MB");
  uint64_t megabytes = CACHE_DEFAULT_MB;
  bool ok =
      !text || !*text || parse_whole("HEDDLE_CACHE_MB", text, 1, MB * 1000UL, &megabytes, error);
  *bytes = megabytes * MB;
  return ok;
}

static int open_used(const char *entry) {
  char *path = xasprintf(USED, entry);
  int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  free(path);
  return file;
}

/* A mapping keeps the lock, and unlike a descriptor is safe from the user's program. A process may
 * have only so many, and so each file is mapped once. */
static void keep_lock(int file, ino_t inode) {
  static _Atomic(ino_t) mapped[MAX_REMEMBERED];
  size_t i = 0;
  while (i < MAX_REMEMBERED && mapped[i] && mapped[i] != inode) i++;
  if (i < MAX_REMEMBERED && mapped[i] == inode) return;
  if (mmap(NULL, 1, PROT_NONE, MAP_SHARED, file, 0) != MAP_FAILED && i < MAX_REMEMBERED)
    mapped[i] = inode;
}

bool entry_hold(const char *entry) {
  int file = open_used(entry);
  if (file < 0) return file_exists(entry); /* in a cache that we may only read */
  TEMP_FAILURE_RETRY(flock(file, LOCK_SH));
  struct stat status;
  bool is_there = fstat(file, &status) == 0 && status.st_nlink && file_exists(entry);
  futimens(file, NULL);
  if (is_there) keep_lock(file, status.st_ino);
  close(file);
  return is_there;
}

static _Thread_local uint64_t walked_bytes;

static int add_bytes(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)path, (void)walk;
  if (kind != FTW_NS) walked_bytes += (uint64_t)status->st_blocks * 512;
  return 0;
}

static uint64_t bytes_in(const char *folder) {
  walked_bytes = 0;
  nftw(folder, add_bytes, 16, FTW_PHYS);
  return walked_bytes;
}

typedef struct {
  char *path;
  uint64_t bytes;
  double used; /* seconds */
} Entry;

static Entry describe(char *path) {
  char *used = xasprintf(USED, path);
  struct stat status = {0};
  if (stat(used, &status) != 0) stat(path, &status);
  free(used);
  return (Entry){path, bytes_in(path),
                 (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec * 1e-9};
}

/* What a killed build or trim left, unless a build is at work there now. */
static void remove_remains(const char *entry) {
  char *path = xasprintf("%s.lock", entry), *remains = xasprintf("%s.tmp", entry);
  int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0) remove_tree(remains), unlink(path);
  if (lock >= 0) close(lock);
  free(remains);
  free(path);
}

static void add_entries(Entry **entries, const char *root, const char *kind) {
  char *folder = xasprintf("%s/%s", root, kind), **names = list_folder(folder, "");
  for (size_t i = 0; i < arrlenu(names); i++) {
    if (strspn(names[i], "0123456789abcdef") != NAME_DIGITS) continue;
    char *entry = xasprintf("%s/%.*s", folder, NAME_DIGITS, names[i]);
    if (names[i][NAME_DIGITS])
      remove_remains(entry), free(entry);
    else
      arrput(*entries, describe(entry));
  }
  strings_free(names);
  free(folder);
}

/* It loses its name first, so that nobody finds a part of it. */
static bool remove_if_idle(const char *root, const char *entry) {
  char *trash = xasprintf("%s/.trash", root);
  int file = open_used(entry);
  remove_tree(trash);
  bool is_gone = file >= 0 && flock(file, LOCK_EX | LOCK_NB) == 0 && rename(entry, trash) == 0;
  remove_tree(trash);
  if (file >= 0) close(file);
  free(trash);
  return is_gone;
}

static int older_first(const void *a, const void *b) {
  const Entry *x = a, *y = b;
  return (x->used > y->used) - (x->used < y->used);
}

/* Returns the size that is left. */
static uint64_t trim(const char *root, uint64_t limit) {
  Entry *entries = NULL;
  char **kinds = list_folder(root, "");
  for (size_t i = 0; i < arrlenu(kinds); i++) add_entries(&entries, root, kinds[i]);
  strings_free(kinds);
  uint64_t total = 0;
  for (size_t i = 0; i < arrlenu(entries); i++) total += entries[i].bytes;
  uint64_t goal = total > limit ? limit / 100 * KEPT_PERCENT : limit;
  if (entries) qsort(entries, arrlenu(entries), sizeof *entries, older_first);
  for (size_t i = 0; i < arrlenu(entries); i++) {
    if (total > goal && remove_if_idle(root, entries[i].path)) total -= entries[i].bytes;
    free(entries[i].path);
  }
  arrfree(entries);
  return total;
}

void cache_note_growth(const char *root, const char *entry, uint64_t limit) {
  char *path = xasprintf("%s/.size", root);
  int tally = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  free(path);
  if (tally < 0) return;
  TEMP_FAILURE_RETRY(flock(tally, LOCK_EX));
  uint64_t total = 0;
  bool is_known = pread(tally, &total, sizeof total, 0) == sizeof total;
  total += bytes_in(entry);
  if (!is_known || total > limit) total = trim(root, limit);
  (void)!pwrite(tally, &total, sizeof total, 0);
  close(tally);
}
