/* From a series of accesses to a list of inputs. All of this lives in the observer's process, and
 * is freed by its end. */
#include "base/observe_files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/links.h"

enum { MAX_TURNS = 4096 /* the kernel keeps locks in a list */, HASH_BUDGET = 1 << 30 /* bytes */ };

/* A file under one of its names, since a link on the way to it may change too. */
typedef struct {
  char *key;         /* both of these */
  char *path, *real; /* as it was named, and without links */
  Input input;       /* as the work first found it; kind 0 unless that was before its own writes */
  bool was_read;
} Name;

typedef struct {
  char *key; /* a path without links */
  bool has_turn;
} Written;

struct Files {
  const FileRules *rules;
  Name *names;
  Written *written;
  struct {
    char *key;
    bool value; /* whether one is directly in it */
  } *homes;     /* the folders above written files */
  const char *unknown;
  int turns, turns_taken;
  uint64_t budget;
};

Files *files_create(const FileRules *rules) {
  Files *files = xmalloc(sizeof *files);
  const char *turns = rules->turns;
  *files = (Files){rules, .turns = turns ? open(turns, O_RDWR | O_CREAT, 0666) : -1,
                   .budget = HASH_BUDGET};
  sh_new_arena(files->names);
  sh_new_arena(files->written);
  sh_new_arena(files->homes);
  return files;
}

void files_note_unknown(Files *files, const char *why) {
  if (!files->unknown) files->unknown = xstrdup(why);
}

/* The loader's index changes with every package; the libraries that it leads to are seen. */
static bool is_the_system_s(const char *path) {
  return has_prefix(path, "/proc/") || has_prefix(path, "/sys/") ||
         (has_prefix(path, "/dev/") && !has_prefix(path, "/dev/shm/")) ||
         !strcmp(path, "/etc/ld.so.cache");
}

static bool is_ignored(const Files *files, const char *real) {
  return is_the_system_s(real) || files->rules->ignores(files->rules->context, real);
}

/* Links are resolved each time, as the work may change them. */
static Name *name_of(Files *files, const char *path, bool follows) {
  if (is_the_system_s(path)) return NULL;
  char *real = follows ? path_without_links(path) : path_without_links_above(path);
  char *key = xasprintf("%s\n%s", path, real);
  bool is_new = shgeti(files->names, key) < 0 && !is_ignored(files, real);
  if (is_new && shlenu(files->names) == OBSERVE_MAX_FILES)
    files_note_unknown(files, "it uses too many files to follow");
  else if (is_new)
    shputs(files->names, ((Name){key, xstrdup(path), .real = xstrdup(real)}));
  Name *name = shgetp_null(files->names, key);
  free(key);
  free(real);
  return name;
}

/* Each file has a byte of the lock file. Fails only if two would wait for each other for ever. */
static bool lock(const Files *files, const Name *name, short type) {
  Digest place = {0};
  digest_text(&place, name->real);
  struct flock byte = {.l_type = type, .l_start = (off_t)(place.low >> 2), .l_len = 1};
  return files->turns < 0 || fcntl(files->turns, F_SETLKW, &byte) == 0 || errno != EDEADLK;
}

static void note_clash(Name *name) { name->input = (Input){INPUT_CHANGED, .path = name->path}; }

static bool has_changed(Files *files, Input *input) {
  Input before = *input;
  input_measure(input, &files->budget);
  return input->stamp != before.stamp || input->contents != before.contents;
}

static void note_reading(Files *files, Name *name, Use use) {
  bool is_own = shgeti(files->written, name->real) >= 0;
  if (is_own || (name->input.kind && use == USE_LOOK)) return;
  if (!lock(files, name, F_RDLCK)) note_clash(name);
  if (!name->input.kind || (use == USE_LIST && name->input.kind == INPUT_FILE)) {
    name->input = (Input){use == USE_LIST ? INPUT_LISTING : INPUT_FILE, .path = name->path};
    input_measure(&name->input, &files->budget);
  }
  lock(files, name, F_UNLCK);
  name->was_read |= use != USE_LOOK;
}

static void note_writing(Files *files, Name *name, bool needs_turn) {
  bool is_first = shgeti(files->written, name->real) < 0;
  if (is_first) shputs(files->written, ((Written){.key = name->real}));
  Written *written = shgetp(files->written, name->real);
  if (needs_turn && !written->has_turn) {
    written->has_turn = true;
    if (files->turns_taken++ < MAX_TURNS && !lock(files, name, F_WRLCK)) note_clash(name);
  }
  if (!is_first) return;
  if (name->was_read && has_changed(files, &name->input)) note_clash(name);
  char *folder = xstrdup(name->real);
  bool is_direct = true;
  for (char *slash; (slash = strrchr(folder, '/')); is_direct = false) {
    *slash = '\0';
    if (is_direct || shgeti(files->homes, folder) < 0) shput(files->homes, folder, is_direct);
  }
  free(folder);
}

void files_note(Files *files, const char *path, Use use) {
  bool follows = use < USE_MAKE;
  Name *name = name_of(files, path, follows);
  if (!name) return;
  struct stat status;
  bool exists = use != USE_LOOK && (follows ? stat : lstat)(path, &status) == 0;
  if (exists && use == USE_MAKE) use = USE_LOOK;
  if (exists && S_ISFIFO(status.st_mode) && (use == USE_READ || use == USE_UPDATE) &&
      shgeti(files->written, name->real) < 0 && !files->unknown)
    files->unknown = xasprintf("it reads the pipe %s", path);
  if (use <= USE_LIST || use == USE_UPDATE) note_reading(files, name, use);
  if (use > USE_LIST)
    note_writing(files, name,
                 use != USE_APPEND && use != USE_MAKE && (!exists || S_ISREG(status.st_mode)));
}

void files_note_listing(Files *files, const char *folder, const char *program) {
  const char *searcher = files->rules->searcher;
  if (!searcher || !has_prefix(basename(program), searcher)) files_note(files, folder, USE_LIST);
}

/* A folder that the work made or moved brings its files with it. */
static bool is_in_own_folder(Files *files, const char *path) {
  char *folder = xstrdup(path);
  bool is_own = false;
  for (char *slash; !is_own && (slash = strrchr(folder, '/'));) {
    *slash = '\0';
    is_own = shgeti(files->written, folder) >= 0;
  }
  free(folder);
  return is_own;
}

/* Whether the work has made or removed a link on the way, which then says nothing of next time. */
static bool has_own_link(Files *files, const Name *name) {
  char *now = path_without_links(name->path), *way = xstrdup(name->path);
  bool has_moved = strcmp(now, name->real) != 0, is_own = false;
  for (char *slash; has_moved && !is_own && (slash = strrchr(way, '/')); *slash = '\0') {
    char *entry = path_without_links_above(way);
    is_own = shgeti(files->written, entry) >= 0 || is_ignored(files, entry);
    free(entry);
  }
  free(now);
  free(way);
  return is_own;
}

/* Whether the name is an input; if so, leaves it as a later look should find it. */
static bool settle(Files *files, Name *name) {
  Input *input = &name->input;
  if (!input->kind || input->kind == INPUT_CHANGED) return input->kind;
  bool is_written = shgeti(files->written, name->real) >= 0, was_absent = !input->contents;
  if (is_written && !name->was_read) return false;
  /* Such as $TMPDIR, which may be another the next time. */
  if (input->kind == INPUT_FILE && shgeti(files->homes, name->real) >= 0) return false;
  if (has_own_link(files, name)) input->path = name->real;
  bool is_own = is_written || is_in_own_folder(files, name->real);
  bool has_own_names = input->kind == INPUT_LISTING && shget(files->homes, name->real);
  if (has_changed(files, input) && !is_own && !has_own_names) note_clash(name);
  if (!is_own || !was_absent || input->contents) return true;
  char *folder = xstrndup(name->real, (size_t)(strrchr(name->real, '/') - name->real));
  struct stat status;
  bool was_scratch = is_written || stat(folder, &status) != 0;
  free(folder);
  return !was_scratch;
}

Inputs files_conclude(Files *files) {
  Inputs inputs = {0};
  if (files->unknown) arrput(inputs.list, ((Input){INPUT_UNKNOWN, .path = (char *)files->unknown}));
  for (Name *name = files->names; name < files->names + shlen(files->names); name++) {
    if (!settle(files, name)) continue;
    arrput(inputs.list, name->input);
    const Written *written = shgetp_null(files->written, name->real);
    if (written && written->has_turn)
      arrput(inputs.list, ((Input){INPUT_ALTERED, .path = name->real}));
  }
  for (size_t i = 0; i < shlenu(files->written); i++) {
    struct stat status;
    bool has_turn = files->written[i].has_turn;
    Input output = {has_turn ? INPUT_WRITTEN : INPUT_ALTERED, .path = files->written[i].key};
    if (stat(output.path, &status) != 0) continue;
    if (S_ISDIR(status.st_mode)) arrput(inputs.list, ((Input){INPUT_WRITTEN, .path = output.path}));
    if (!S_ISREG(status.st_mode)) continue;
    if (has_turn) input_measure(&output, &files->budget);
    arrput(inputs.list, output);
  }
  return inputs;
}
