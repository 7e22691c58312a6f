#include "tb/cosim/replay/export_plan.h"

#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/links.h"
#include "base/output.h"
#include "base/paths.h"
#include "tb/cosim/verilator/declarations.h"

enum { SOURCE_LIMIT = 256 << 20 }; /* bytes; a netlist can be large */

typedef struct {
  char *path, *text; /* the path has no links or ".." above the file */
  char *stem;        /* its name up to the last dot */
  bool is_users, is_unit, is_package, is_placed;
  size_t copy;
} File;

typedef struct {
  ExportPlan *plan;
  const Design *design;
  File *files;
  char **folders; /* those of the design's through which a user's file is reached, without links */
  size_t root;    /* the length of the start that all those paths share, up to a slash */
  Error *error;
} Planner;

static bool is_below(const char *path, const char *folder) {
  return has_prefix(path, folder) && path[strlen(folder)] == '/';
}

static bool some_file_has(const Planner *planner, const char *text) {
  for (size_t i = 0; i < arrlenu(planner->files); i++)
    if (strstr(planner->files[i].text, text)) return true;
  return false;
}

/* Takes `name`. */
static bool add_copy(Planner *planner, const char *from, char *name) {
  for (size_t i = 0; i < arrlenu(planner->plan->copies); i++) {
    const ExportCopy *other = &planner->plan->copies[i];
    if (strcmp(other->name, name) != 0) continue;
    free(name);
    return same_file(other->from, from) ||
           fail(planner->error, "%s and %s would both be exported as %s", other->from, from,
                other->name);
  }
  arrput(planner->plan->copies, ((ExportCopy){xstrdup(from), name}));
  return true;
}

/* ---- What each file is ---- */

static File *find_file(const Planner *planner, const char *path) {
  for (size_t i = 0; i < arrlenu(planner->files); i++)
    if (same_file(planner->files[i].path, path)) return &planner->files[i];
  return NULL;
}

static bool read_files(Planner *planner) {
  const Design *design = planner->design;
  char *heddle = install_path("share/heddle");
  bool ok = true;
  for (size_t i = 0; ok && i < arrlenu(design->sources); i++) {
    const char *path = design->sources[i], *name = basename(path), *dot = strrchr(name, '.');
    if (has_suffix(path, ".vlt") || find_file(planner, path)) continue;
    File file = {path_without_links_above(path),
                 file_read(path, SOURCE_LIMIT, NULL, planner->error),
                 xstrndup(name, dot ? (size_t)(dot - name) : strlen(name)),
                 .is_users = !design->built_in && !is_below(path, heddle)};
    arrput(planner->files, file);
    ok = file.text;
  }
  free(heddle);
  return ok;
}

static bool is_included(const Planner *planner, const File *file) {
  char *quoted = xasprintf("\"%s\"", basename(file->path));
  bool found = some_file_has(planner, quoted);
  *quoted = '/';
  found = found || some_file_has(planner, quoted);
  free(quoted);
  return found;
}

static void mark_units(const Planner *planner, char *const *paths, size_t count) {
  for (size_t i = 0; i < count; i++) {
    File *file = find_file(planner, paths[i]);
    if (file) file->is_unit = true;
  }
}

/* A file is compiled if the user named it, or if a tool found it by the name of what it declares.
 */
static void find_units(Planner *planner) {
  const Design *design = planner->design;
  mark_units(planner, &design->file, 1);
  mark_units(planner, design->listed, arrlenu(design->listed));
  mark_units(planner, design->libraries, arrlenu(design->libraries));
  for (File *file = planner->files; file < planner->files + arrlenu(planner->files); file++) {
    planner->plan->has_systemverilog |=
        has_suffix(file->path, ".sv") || has_suffix(file->path, ".svh");
    if (file->is_unit || is_included(planner, file)) continue;
    file->is_package = file_declares(file->path, "package", file->stem);
    file->is_unit = file->is_package || file_declares(file->path, "module", file->stem) ||
                    file_declares(file->path, "interface", file->stem);
  }
}

/* ---- Where each goes ---- */

static void narrow_root(Planner *planner, const char *first, const char *path) {
  while (planner->root &&
         (strncmp(first, path, planner->root) != 0 || first[planner->root] != '/' ||
          (path[planner->root] && path[planner->root] != '/')))
    planner->root--;
}

static void find_folders(Planner *planner) {
  const Design *design = planner->design;
  const char *first = NULL;
  for (const File *file = planner->files; file < planner->files + arrlenu(planner->files); file++) {
    if (!file->is_users) continue;
    if (!first) planner->root = (size_t)(strrchr(first = file->path, '/') - file->path);
    narrow_root(planner, first, file->path);
  }
  for (size_t f = 0; first && f < arrlenu(design->folders); f++)
    for (size_t i = 0; i < arrlenu(design->sources); i++) {
      const File *file = find_file(planner, design->sources[i]);
      if (!file || !file->is_users || !is_below(design->sources[i], design->folders[f])) continue;
      arrput(planner->folders, path_without_links(design->folders[f]));
      narrow_root(planner, first, arrlast(planner->folders));
      break;
    }
}

/* A list cannot quote, so the first `length` characters of the path are made plain. */
static char *name_of(const Planner *planner, const char *path, size_t length) {
  char *name = xasprintf("rtl%s", path + planner->root);
  for (size_t i = 0; i < strlen("rtl") + length - planner->root; i++)
    if (strchr(" \t\r\n$#\"'+*\\`", name[i])) name[i] = '_';
  return name;
}

/* An included file keeps the name by which it is included. */
static bool place(Planner *planner, File *file) {
  size_t plain = file->is_unit ? strlen(file->path) : planner->root;
  for (size_t i = 0; i < arrlenu(planner->folders); i++)
    if (is_below(file->path, planner->folders[i])) plain = MAX(plain, strlen(planner->folders[i]));
  file->copy = arrlenu(planner->plan->copies);
  return add_copy(planner, file->path,
                  file->is_users ? name_of(planner, file->path, plain)
                                 : xasprintf("rtl/%s", basename(file->path)));
}

/* A package that no list names comes just before the first file that uses it. */
static void add_unit(Planner *planner, File *file) {
  if (!file || !file->is_unit || file->is_placed) return;
  file->is_placed = true;
  for (File *other = planner->files; other < planner->files + arrlenu(planner->files); other++)
    if (other->is_package && strstr(file->text, other->stem)) add_unit(planner, other);
  arrput(planner->plan->units, xstrdup(planner->plan->copies[file->copy].name));
}

static void order_units(Planner *planner) {
  const Design *design = planner->design;
  for (size_t i = 0; i < arrlenu(design->listed); i++)
    add_unit(planner, find_file(planner, design->listed[i]));
  for (size_t i = 0; i < arrlenu(planner->files); i++)
    if (planner->files[i].is_package) add_unit(planner, &planner->files[i]);
  add_unit(planner, find_file(planner, design->file));
  for (size_t i = 0; i < arrlenu(planner->files); i++) add_unit(planner, &planner->files[i]);
}

static bool add_bench(Planner *planner) {
  const char *port = planner->design->port.info->name;
  char *own[] = {install_path("share/heddle/tb/checkers/vector_bench.v"),
                 install_path("share/heddle/tb/checkers/checker.vh"),
                 install_path("share/heddle/tb/checkers/%s_port_rules.vh", port),
                 install_path("share/heddle/tb/checkers/%s_port_checker.v", port)};
  bool ok = true;
  for (size_t i = 0; i < COUNT_OF(own); i++) {
    char *name = xasprintf("rtl/%s", basename(own[i]));
    if (has_suffix(name, ".v")) arrput(planner->plan->bench, xstrdup(name));
    ok = add_copy(planner, own[i], name) && ok;
    free(own[i]);
  }
  return ok;
}

/* A simulator looks for a table in its working folder. A name that leads out of that is changed. */
static bool add_table(Planner *planner, const Table *table) {
  if (table->name && *table->name != '/' && !strstr(table->name, "../"))
    return add_copy(planner, table->path, xstrdup(table->name));
  char *literal = xasprintf("\"%s\"", table->name ? table->name : "");
  if (!table->name || !some_file_has(planner, literal)) {
    free(literal);
    return fail(planner->error,
                "%s:%u: cannot export this table; give its file's name as one string",
                table->source, table->line);
  }
  char *name = xasprintf("tables/%zu.mem", arrlenu(planner->plan->renamed));
  arrput(planner->plan->renamed, ((ExportCopy){literal, xasprintf("\"%s\"", name)}));
  return add_copy(planner, table->path, name);
}

static bool plan_files(Planner *planner) {
  if (!read_files(planner)) return false;
  find_units(planner);
  find_folders(planner);
  for (size_t i = 0; i < arrlenu(planner->files); i++)
    if (!place(planner, &planner->files[i])) return false;
  order_units(planner);
  for (size_t i = 0; i < arrlenu(planner->folders); i++)
    arrput(planner->plan->folders,
           name_of(planner, planner->folders[i], strlen(planner->folders[i])));
  for (size_t i = 0; i < arrlenu(planner->design->tables); i++)
    if (!add_table(planner, &planner->design->tables[i])) return false;
  return add_bench(planner);
}

bool export_plan(ExportPlan *plan, const Design *design, Error *error) {
  *plan = (ExportPlan){0};
  Planner planner = {plan, design, .error = error};
  bool ok = plan_files(&planner);
  for (File *file = planner.files; file < planner.files + arrlenu(planner.files); file++) {
    free(file->path);
    free(file->text);
    free(file->stem);
  }
  arrfree(planner.files);
  strings_free(planner.folders);
  return ok;
}

static void free_copies(ExportCopy *copies) {
  for (size_t i = 0; i < arrlenu(copies); i++) {
    free(copies[i].from);
    free(copies[i].name);
  }
  arrfree(copies);
}

void export_plan_free(ExportPlan *plan) {
  free_copies(plan->copies);
  free_copies(plan->renamed);
  strings_free(plan->bench);
  strings_free(plan->units);
  strings_free(plan->folders);
}
