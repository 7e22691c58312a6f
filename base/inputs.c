#include "base/inputs.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "base/alloc.h"

enum { COARSEST_TIME = 2 }; /* seconds: FAT's */

static uint64_t stamp_of(const struct stat *status) {
  Digest stamp = {status->st_ino, (uint64_t)status->st_size};
  digest_bytes(&stamp, &status->st_mtim, sizeof status->st_mtim);
  digest_bytes(&stamp, &status->st_ctim, sizeof status->st_ctim);
  return stamp.low;
}

/* A sum, since the order of a folder's names is the file system's business. */
static uint64_t names_in(const char *folder) {
  uint64_t sum = 0;
  DIR *entries = opendir(folder);
  if (!entries) return 0;
  for (const struct dirent *entry; (entry = readdir(entries));) {
    Digest name = {0};
    digest_text(&name, entry->d_name);
    sum += name.low;
  }
  closedir(entries);
  return sum;
}

static uint64_t contents_of(const char *path, mode_t mode) {
  Digest contents = {mode & S_IXUSR, 0};
  Error unreadable = {0}; /* which differs from any contents */
  digest_file(&contents, path, &unreadable);
  error_clear(&unreadable);
  return contents.low;
}

/* A file that still has the stamp of `before` is not read. */
static void measure(Input *input, const Input *before, uint64_t *budget) {
  struct stat status;
  *input = (Input){.kind = input->kind, .path = input->path};
  if (stat(input->path, &status) != 0) return;
  if (!S_ISREG(status.st_mode)) {
    input->contents = status.st_mode & S_IFMT;
    if (input->kind == INPUT_LISTING) input->contents += names_in(input->path);
    return;
  }
  uint64_t size = (uint64_t)status.st_size;
  input->stamp = stamp_of(&status);
  input->is_fresh = time(NULL) - status.st_ctime <= COARSEST_TIME;
  if (before && before->stamp == input->stamp && !before->is_fresh) {
    input->contents = before->contents;
  } else if (size > MIN(*budget, INPUT_MAX_HASHED_BYTES)) {
    input->contents = input->stamp;
  } else {
    *budget -= size;
    input->contents = contents_of(input->path, status.st_mode);
  }
}

void input_measure(Input *input, uint64_t *budget) {
  Input before = *input;
  measure(input, &before, budget);
}

const Input *inputs_changed(const Inputs *inputs, Digest *state) {
  const Input *first = NULL;
  for (size_t i = 0; i < arrlenu(inputs->list) && (state || !first); i++) {
    const Input *before = &inputs->list[i];
    if (before->kind == INPUT_WRITTEN || before->kind == INPUT_ALTERED) continue;
    Input now = *before;
    bool is_known = before->kind == INPUT_FILE || before->kind == INPUT_LISTING;
    bool was_too_large = before->stamp && before->contents == before->stamp;
    if (is_known) measure(&now, before, &(uint64_t){was_too_large ? 0 : UINT64_MAX});
    if (!first && (!is_known || now.contents != before->contents)) first = before;
    if (state) digest_bytes(state, &now.contents, sizeof now.contents);
  }
  return first;
}

const Input *inputs_find(const Inputs *inputs, InputKind kind) {
  for (size_t i = 0; i < arrlenu(inputs->list); i++)
    if (inputs->list[i].kind == kind) return &inputs->list[i];
  return NULL;
}

/* In a file, each of these is followed by a path and a NUL. One of kind 0 ends the list. */
typedef struct {
  uint64_t stamp, contents;
  uint32_t kind, is_fresh;
} Stored;

void inputs_write(const Inputs *inputs, FILE *stream) {
  for (const Input *each = inputs->list; each < inputs->list + arrlen(inputs->list); each++) {
    fwrite(&(Stored){each->stamp, each->contents, each->kind, each->is_fresh}, sizeof(Stored), 1,
           stream);
    fwrite(each->path, 1, strlen(each->path) + 1, stream);
  }
  fwrite(&(Stored){0}, sizeof(Stored), 1, stream);
}

bool inputs_read(Inputs *inputs, FILE *stream) {
  char *path = NULL;
  size_t capacity = 0;
  Stored stored;
  bool ok;
  while ((ok = fread(&stored, sizeof stored, 1, stream) == 1) && stored.kind &&
         (ok = getdelim(&path, &capacity, '\0', stream) > 0))
    arrput(inputs->list, ((Input){(InputKind)stored.kind, xstrdup(path), stored.stamp,
                                  stored.contents, stored.is_fresh}));
  free(path);
  return ok;
}

void inputs_free(Inputs *inputs) {
  for (size_t i = 0; i < arrlenu(inputs->list); i++) free(inputs->list[i].path);
  arrfree(inputs->list);
}
