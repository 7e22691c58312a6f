#include "tb/cosim/replay/export_folder.h"

#include <libgen.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/paths.h"

#define MARK \
  "// Written by Heddle. harness.v shows where each signal lies in a line of the vectors."
#define COPIED "// Copied: "

enum { SOURCE_LIMIT = 256 << 20 }; /* bytes; a netlist can be large */

static const char *const own_names[] = {"vectors.vh", "inputs.hex", "outputs.hex", "harness.v",
                                        "files.f"};

static char *path_of(const ExportFolder *folder, const char *name) {
  return xasprintf("%s/%s", folder->path, name);
}

static bool has_name(char **names, const char *name) {
  for (size_t i = 0; i < arrlenu(names); i++)
    if (!strcmp(names[i], name)) return true;
  return false;
}

/* ---- What is copied, and where ---- */

/* Takes `name`. */
static bool add_copy(ExportFolder *folder, const char *from, char *name, Error *error) {
  for (size_t i = 0; i < arrlenu(folder->copies); i++) {
    const ExportCopy *other = &folder->copies[i];
    if (strcmp(other->name, name) != 0) continue;
    free(name);
    return same_file(other->from, from) ||
           fail(error, "%s and %s would both be exported as %s", other->from, from, other->name);
  }
  arrput(folder->copies, ((ExportCopy){xstrdup(from), name}));
  return true;
}

static bool is_module_file(const char *name) {
  return has_suffix(name, ".v") || has_suffix(name, ".sv");
}

static bool stays_inside(const char *name) { return *name != '/' && !strstr(name, "../"); }

/* A file below a user's top file keeps its path from there, by which it may be included. */
static bool add_source(ExportFolder *folder, const Design *design, const char *path, Error *error) {
  size_t length = design->folders ? strlen(design->folders[0]) : 0;
  bool is_below = length && !design->built_in && !strncmp(path, design->folders[0], length) &&
                  path[length] == '/' && stays_inside(path + length + 1);
  char *name = xasprintf("rtl/%s", is_below ? path + length + 1 : strrchr(path, '/') + 1);
  if (is_module_file(name))
    for (char *gap; (gap = strpbrk(name, " \t\n$#\"'"));) *gap = '_'; /* a list cannot quote */
  return add_copy(folder, path, name, error);
}

static bool is_in_a_source(const Design *design, const char *literal, Error *error) {
  bool found = false;
  for (size_t i = 0; !found && i < arrlenu(design->sources); i++) {
    char *text = file_read(design->sources[i], SOURCE_LIMIT, NULL, error);
    found = text && strstr(text, literal);
    free(text);
  }
  return found;
}

/* A simulator looks for a table in its working folder. A name that leads out of that is changed. */
static bool add_table(ExportFolder *folder, const Design *design, const Table *table,
                      Error *error) {
  if (table->name && stays_inside(table->name))
    return add_copy(folder, table->path, xstrdup(table->name), error);
  char *literal = xasprintf("\"%s\"", table->name ? table->name : "");
  if (!table->name || !is_in_a_source(design, literal, error)) {
    free(literal);
    return fail(error, "%s:%u: cannot export this table; give its file's name as one string",
                table->source, table->line);
  }
  char *name = xasprintf("tables/%zu.mem", arrlenu(folder->renamed));
  arrput(folder->renamed, ((ExportCopy){literal, xasprintf("\"%s\"", name)}));
  return add_copy(folder, table->path, name, error);
}

static bool plan_copies(ExportFolder *folder, const Design *design, Error *error) {
  char *own[] = {
      install_path("share/heddle/tb/checkers/vector_bench.v"),
      install_path("share/heddle/tb/checkers/checker.vh"),
      install_path("share/heddle/tb/checkers/%s_port_rules.vh", design->port.info->name),
      install_path("share/heddle/tb/checkers/%s_port_checker.v", design->port.info->name)};
  bool ok = true;
  for (size_t i = 0; i < COUNT_OF(own); i++) {
    ok = ok && add_source(folder, design, own[i], error);
    free(own[i]);
  }
  for (size_t i = 0; ok && i < arrlenu(design->sources); i++)
    ok = add_source(folder, design, design->sources[i], error);
  for (size_t i = 0; ok && i < arrlenu(design->tables); i++)
    ok = add_table(folder, design, &design->tables[i], error);
  return ok;
}

/* ---- What is there already ---- */

/* Returns whether the folder holds an export. */
static bool read_mark(ExportFolder *folder) {
  Error ignored = {0};
  char *path = path_of(folder, "vectors.vh"), *text = file_read(path, SOURCE_LIMIT, NULL, &ignored);
  bool is_export = text && has_prefix(text, MARK);
  for (char *rest = is_export ? text : NULL, *line; (line = strsep(&rest, "\r\n"));)
    if (has_prefix(line, COPIED)) arrput(folder->copied, xstrdup(line + strlen(COPIED)));
  error_clear(&ignored);
  free(text);
  free(path);
  return is_export;
}

static bool check_name(const ExportFolder *folder, const char *name, bool was_exported,
                       Error *error) {
  char *path = path_of(folder, name);
  bool ok = was_exported || !file_exists(path) ||
            fail(error, "will not replace %s, which no export wrote; choose another folder", path);
  for (size_t i = 0; ok && i < arrlenu(folder->copies); i++)
    if (same_file(path, folder->copies[i].from))
      ok = fail(error, "will not replace %s, which the design reads; choose another folder", path);
  free(path);
  return ok;
}

static bool check_names(ExportFolder *folder, Error *error) {
  bool is_export = read_mark(folder), ok = true;
  bool names_none = is_export && !folder->copied; /* then all of its rtl/ is copies */
  for (size_t i = 0; ok && i < COUNT_OF(own_names); i++)
    ok = check_name(folder, own_names[i], is_export, error);
  for (size_t i = 0; ok && i < arrlenu(folder->copies); i++) {
    const char *name = folder->copies[i].name;
    bool is_named = has_name(folder->copied, name);
    ok = check_name(folder, name, is_named || (names_none && !strncmp(name, "rtl/", 4)), error);
    if (!is_named) arrput(folder->copied, xstrdup(name));
  }
  return ok;
}

bool export_folder_open(ExportFolder *folder, const char *path, const Design *design,
                        Error *error) {
  *folder = (ExportFolder){.path = path};
  if (!*path) return fail(error, "--export needs a folder");
  bool ok = plan_copies(folder, design, error) && check_names(folder, error);
  for (size_t i = 0; ok && i < arrlenu(folder->copies); i++) {
    char *copy = path_of(folder, folder->copies[i].name);
    ok = make_folders(dirname(copy), error);
    free(copy);
  }
  return ok;
}

static void free_copies(ExportCopy *copies) {
  for (size_t i = 0; i < arrlenu(copies); i++) {
    free(copies[i].from);
    free(copies[i].name);
  }
  arrfree(copies);
}

void export_folder_free(ExportFolder *folder) {
  free_copies(folder->copies);
  free_copies(folder->renamed);
  strings_free(folder->copied);
}

/* ---- Writing ---- */

bool export_folder_create(const ExportFolder *folder, const char *name, Output *output,
                          Error *error) {
  char *path = path_of(folder, name);
  bool ok = output_open(output, path, FILE_UNGUARDED, error);
  free(path);
  return ok;
}

void export_folder_print_mark(const ExportFolder *folder, FILE *stream) {
  fputs(MARK "\n", stream);
  for (size_t i = 0; i < arrlenu(folder->copied); i++)
    fprintf(stream, COPIED "%.*s\n", (int)strcspn(folder->copied[i], "\r\n"), folder->copied[i]);
}

static void print_renamed(const ExportFolder *folder, const char *text, size_t size, FILE *stream) {
  const ExportCopy *end = folder->renamed + arrlenu(folder->renamed);
  for (const char *at = text; at < text + size;) {
    const ExportCopy *table = folder->renamed;
    while (table < end && !has_prefix(at, table->from)) table++;
    if (table < end)
      fputs(table->name, stream);
    else
      fputc(*at, stream);
    at += table < end ? strlen(table->from) : 1;
  }
}

static bool write_copy(const ExportFolder *folder, const ExportCopy *copy, Error *error) {
  size_t size;
  char *bytes = file_read(copy->from, SOURCE_LIMIT, &size, error);
  Output output;
  bool ok = bytes && export_folder_create(folder, copy->name, &output, error);
  if (ok) print_renamed(folder, bytes, size, output.stream);
  free(bytes);
  return ok && output_commit(&output, error);
}

bool export_folder_fill(const ExportFolder *folder, Error *error) {
  for (size_t i = 0; i < arrlenu(folder->copies); i++)
    if (!write_copy(folder, &folder->copies[i], error)) return false;
  Output list;
  if (!export_folder_create(folder, "files.f", &list, error)) return false;
  fputs("+incdir+.\n+incdir+rtl\nharness.v\n", list.stream);
  for (size_t i = 0; i < arrlenu(folder->copies); i++)
    if (is_module_file(folder->copies[i].name))
      fprintf(list.stream, "%s\n", folder->copies[i].name);
  return output_commit(&list, error);
}
