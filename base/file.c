#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/temporary.h"

bool fail_on(Error *error, const char *action, const char *path) {
  return fail(error, "cannot %s %s: %s", action, path, strerror(errno));
}

/* Reads to the end, or to one byte past the limit. A pipe has no size to go by. */
static char *read_stream(FILE *stream, size_t expected, size_t limit, size_t *size) {
  size_t capacity = MAX(expected, 4096) + 1;
  char *bytes = NULL;
  for (*size = 0;; capacity *= 2) {
    bytes = xrealloc(bytes, capacity + 1);
    *size += fread(bytes + *size, 1, capacity - *size, stream);
    if (*size < capacity || *size > limit) break;
  }
  bytes[*size] = '\0';
  return bytes;
}

char *file_read(const char *path, size_t limit, size_t *size, Error *error) {
  FILE *stream = fopen(path, "rbe");
  if (!stream) return fail_on(error, "read", path), NULL;
  struct stat status;
  size_t length = fstat(fileno(stream), &status) == 0 ? (size_t)status.st_size : 0;
  char *bytes = length > limit ? NULL : read_stream(stream, length, limit, &length);
  bool whole = !ferror(stream) || fail_on(error, "read", path);
  if (whole && length > limit)
    whole = fail(error, "%s is too large: the limit is %zu bytes", path, limit);
  fclose(stream);
  if (size) *size = length;
  if (whole) return bytes;
  free(bytes);
  return NULL;
}

bool is_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_check_room(const char *path, Error *error) {
  enum { FULL_BYTES = 64 << 10 }; /* a file system may refuse writes a little before its end */
  struct statvfs disk;
  if (statvfs(path, &disk) != 0 || disk.f_blocks == 0) return true; /* it does not say */
  fsblkcnt_t room = geteuid() == 0 ? disk.f_bfree : disk.f_bavail;
  return room * disk.f_frsize >= FULL_BYTES || fail(error, "the disk that holds %s is full", path);
}

bool file_exists(const char *path) { return access(path, F_OK) == 0; }

bool make_folders(const char *path, Error *error) {
  char *prefix = xstrdup(path);
  for (char *at = prefix; *at; at++) {
    if (*at != '/' || at == prefix) continue;
    *at = '\0';
    mkdir(prefix, 0777); /* a failure shows in the last step */
    *at = '/';
  }
  free(prefix);
  if (mkdir(path, 0777) == 0) return true;
  return (errno == EEXIST && is_folder(path)) || fail_on(error, "create the folder", path);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  remove(path);
  return 0;
}

void remove_tree(const char *path) { nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }

char *make_scratch_folder(Error *error) {
  const char *parent = getenv("TMPDIR");
  char *path = xasprintf("%s/heddle-XXXXXX", parent && *parent ? parent : "/tmp");
  temporary_note(path);
  if (mkdtemp(path)) return path;
  fail_on(error, "create the folder", path);
  temporary_forget(path);
  free(path);
  return NULL;
}

void remove_scratch_folder(char *path) {
  if (path) remove_tree(path);
  temporary_forget(path);
  free(path);
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

char **list_folder(const char *folder, const char *suffix) {
  char **names = NULL;
  DIR *entries = opendir(folder);
  if (!entries) return NULL;
  for (const struct dirent *entry; (entry = readdir(entries));)
    if (entry->d_name[0] != '.' && has_suffix(entry->d_name, suffix))
      arrput(names, xstrndup(entry->d_name, strlen(entry->d_name) - strlen(suffix)));
  closedir(entries);
  if (names) qsort(names, arrlenu(names), sizeof *names, compare_names);
  return names;
}

bool has_prefix(const char *text, const char *prefix) {
  return !strncmp(text, prefix, strlen(prefix));
}

bool has_suffix(const char *text, const char *suffix) {
  size_t length = strlen(text), tail = strlen(suffix);
  return length >= tail && strcmp(text + length - tail, suffix) == 0;
}
