#include "sw/synth/elaborate.h"

#include <fnmatch.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/json.h"
#include "base/output.h"
#include "base/paths.h"
#include "base/process.h"
#include "tb/cosim/verilator/links.h"

enum { FILE_LIMIT = 1 << 30 };

/* Which of the design's folders holds a source, most closely; and its name from there. */
static const char *name_in_folder(const Design *design, const char *source, size_t *folder) {
  const char *name = source;
  *folder = 0;
  for (size_t i = 0; i < arrlenu(design->folders); i++) {
    size_t length = strlen(design->folders[i]);
    if (strncmp(source, design->folders[i], length) != 0 || source[length] != '/' ||
        source + length < name)
      continue;
    name = source + length + 1;
    *folder = i;
  }
  return name;
}

/* ---- Yosys has its own order of places to look, but always begins with its working folder. So
 * that gets a copy of each included file and each table, under the name that the design uses. */

typedef struct {
  const char *name, *path;
} Copy;

static Copy *list_copies(const Design *design) {
  Copy *copies = NULL;
  size_t folder;
  for (size_t i = 0; i < arrlenu(design->sources); i++)
    arrput(copies,
           ((Copy){name_in_folder(design, design->sources[i], &folder), design->sources[i]}));
  for (size_t i = 0; i < arrlenu(design->tables); i++)
    if (design->tables[i].name)
      arrput(copies, ((Copy){design->tables[i].name, design->tables[i].path}));
  return copies;
}

/* So deep in `scratch` that no name with ".." leads out of it. */
static char *working_folder(const char *scratch, const Copy *copies) {
  size_t depth = 0;
  for (size_t i = 0; i < arrlenu(copies); i++) {
    size_t ups = 0;
    for (const char *at = copies[i].name; (at = strstr(at, "..")); at += 2) ups++;
    depth = MAX(depth, ups);
  }
  char *folder = xstrdup(scratch);
  while (depth--) {
    char *deeper = xasprintf("%s/_", folder);
    free(folder);
    folder = deeper;
  }
  return folder;
}

/* Without a byte order mark, which Verilator passes over and Yosys does not. */
static bool make_copy(const char *folder, Copy copy, Error *error) {
  size_t size;
  char *bytes = file_read(copy.path, FILE_LIMIT, &size, error);
  if (!bytes) return false;
  const char *text = skip_bom(bytes);
  char *path = xasprintf("%s/%s", folder, copy.name), *parent = xstrdup(path);
  unlink(path);
  bool ok = make_folders(dirname(parent), error) &&
            file_write(path, text, size - (size_t)(text - bytes), error);
  free(bytes);
  free(path);
  free(parent);
  return ok;
}

/* The links come after the copies, so that none is written through one. A copy of the top file then
 * takes the place of its link. */
static bool fill_folder(const Design *design, const char *folder, const Copy *copies,
                        Error *error) {
  bool ok = make_folders(folder, error);
  for (size_t i = 0; ok && i < arrlenu(copies); i++)
    ok = copies[i].name[0] == '/' || make_copy(folder, copies[i], error);
  char *top = link_name(design, 0);
  ok = ok && links_make(design, folder, error) &&
       make_copy(folder, (Copy){top, design->file}, error);
  free(top);
  return ok;
}

/* ---- The script's variables, each a list with an item on a line ---- */

static void set_list(Process *process, const char *name, char **items) {
  char *lines = xstrdup("");
  for (size_t i = 0; i < arrlenu(items); i++) {
    char *longer = xasprintf("%s%s%s", lines, i ? "\n" : "", items[i]);
    free(lines);
    lines = longer;
  }
  process_setenv(process, name, lines);
  free(lines);
}

/* A library's file is named after its module. Any other source is read where it is included. The
 * original is preferred to its copy, so that Yosys can find a table beside it that only it loads.
 */
static char *as_module_file(const Design *design, const char *source) {
  size_t folder;
  const char *name = name_in_folder(design, source, &folder);
  if (fnmatch("+([a-zA-Z0-9_]).?(s)v", name, FNM_EXTMATCH) != 0) return NULL;
  Error ignored = {0};
  char *text = file_read(source, FILE_LIMIT, NULL, &ignored), *link = link_name(design, folder + 1);
  char *file = NULL;
  if (text && strstr(text, "endmodule"))
    file = skip_bom(text) == text ? xasprintf("%s/%s", link, name) : xstrdup(name);
  error_clear(&ignored);
  free(text);
  free(link);
  return file;
}

static void set_files(Process *yosys, const Design *design) {
  char **files = NULL, **folders = NULL, *top = as_module_file(design, design->file);
  arrput(files, top ? top : link_name(design, 0));
  for (size_t i = 0; i < arrlenu(design->sources); i++) {
    if (!strcmp(design->sources[i], design->file)) continue;
    char *file = as_module_file(design, design->sources[i]);
    if (file) arrput(files, file);
  }
  for (size_t link = 1; link < link_count(design); link++) arrput(folders, link_name(design, link));
  set_list(yosys, "SOURCES", files);
  set_list(yosys, "INCLUDES", folders);
  strings_free(files);
  strings_free(folders);
}

static bool run_yosys(const Design *design, const char *folder, Error *error) {
  char *scripts = install_path("share/heddle/constraints");
  Process link = {.folder = folder}, yosys = link;
  process_add(&link, "ln", "-sT", scripts, "_scripts");
  free(scripts);
  if (!process_check(&link, error)) return false;
  process_add(&yosys, "yosys", "-q", "-c", "_scripts/elaborate.tcl");
  process_setenv(&yosys, "LC_ALL", "C");
  process_setenv(&yosys, "TOP", design->top);
  set_list(&yosys, "PARAMETERS", design->parameters);
  set_files(&yosys, design);
  if (process_check(&yosys, error)) return true;
  char *said = verilator_real_paths(design, error->message);
  fail(error, "%s", said);
  free(said);
  return false;
}

char *elaborate(const Design *design, Error *error) {
  char *scratch = make_scratch_folder(error), *rtlil = NULL;
  if (!scratch) return NULL;
  Copy *copies = list_copies(design);
  char *folder = working_folder(scratch, copies), *path = xasprintf("%s/unit.il", folder);
  if (fill_folder(design, folder, copies, error) && run_yosys(design, folder, error))
    rtlil = file_read(path, FILE_LIMIT, NULL, error);
  remove_scratch_folder(scratch);
  arrfree(copies);
  free(folder);
  free(path);
  return rtlil;
}
