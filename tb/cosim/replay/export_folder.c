#include "tb/cosim/replay/export_folder.h"

#include <libgen.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "tb/cosim/yosys/plain.h"
#include "tb/cosim/yosys/yosys.h"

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

/* A list has no way to quote a macro's value, nor to give Icarus other files. */
static bool needs_design_file(const ExportFolder *folder, const Design *design) {
  return folder->plan.has_systemverilog || design->defines;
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
  for (size_t i = 0; ok && i < arrlenu(folder->plan.copies); i++)
    if (same_file(path, folder->plan.copies[i].from))
      ok = fail(error, "will not replace %s, which the design reads; choose another folder", path);
  free(path);
  return ok;
}

/* The mark names it from now on. */
static bool claim_name(ExportFolder *folder, const char *name, bool was_exported, Error *error) {
  bool is_named = has_name(folder->copied, name);
  if (!is_named) arrput(folder->copied, xstrdup(name));
  return check_name(folder, name, is_named || was_exported, error);
}

static bool check_names(ExportFolder *folder, const Design *design, Error *error) {
  bool is_export = read_mark(folder), ok = true;
  bool names_none = is_export && !folder->copied; /* then all of its rtl/ is copies */
  for (size_t i = 0; ok && i < COUNT_OF(own_names); i++)
    ok = check_name(folder, own_names[i], is_export, error);
  for (size_t i = 0; ok && i < arrlenu(folder->plan.copies); i++) {
    const char *name = folder->plan.copies[i].name;
    ok = claim_name(folder, name, names_none && has_prefix(name, "rtl/"), error);
  }
  return ok &&
         (!needs_design_file(folder, design) || claim_name(folder, "design.sv", false, error)) &&
         (!folder->plan.has_systemverilog || claim_name(folder, "plain.v", false, error));
}

bool export_folder_open(ExportFolder *folder, const char *path, const Design *design,
                        Error *error) {
  *folder = (ExportFolder){.path = path};
  if (!*path) return fail(error, "--export needs a folder");
  bool ok = export_plan(&folder->plan, design, error) && check_names(folder, design, error);
  for (size_t i = 0; ok && i < arrlenu(folder->plan.copies); i++) {
    char *copy = path_of(folder, folder->plan.copies[i].name);
    ok = make_folders(dirname(copy), error);
    free(copy);
  }
  return ok;
}

void export_folder_free(ExportFolder *folder) {
  export_plan_free(&folder->plan);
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
  const ExportCopy *end = folder->plan.renamed + arrlenu(folder->plan.renamed);
  for (const char *at = text; at < text + size;) {
    const ExportCopy *table = folder->plan.renamed;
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

/* The original is still good for other simulators if Yosys cannot read it. */
static bool write_plain(const ExportFolder *folder, const Design *design, Error *error) {
  Error why = {0};
  char *verilog = plain_verilog(design, &why);
  if (!verilog && !has_prefix(why.message, YOSYS_REFUSAL)) {
    error_clear(error);
    *error = why;
    return false;
  }
  if (!verilog)
    fprintf(stderr, "heddle: this bench will not run in Icarus, since %s\n", why.message);
  char *path = path_of(folder, "plain.v");
  const char *text = verilog ? verilog : "`Heddle_could_not_write_this_design_as_plain_Verilog\n";
  bool ok = file_write(path, text, strlen(text), error);
  error_clear(&why);
  free(verilog);
  free(path);
  return ok;
}

static bool write_design_file(const ExportFolder *folder, const Design *design, Error *error) {
  const ExportPlan *plan = &folder->plan;
  Output output;
  if (!export_folder_create(folder, "design.sv", &output, error)) return false;
  fputs("// Written by Heddle: the design's macros, and its files in order.\n", output.stream);
  if (plan->has_systemverilog)
    fputs(
        "// Icarus, or any simulator given HEDDLE_PLAIN, gets the same logic as plain Verilog.\n"
        "`ifdef __ICARUS__\n`ifndef HEDDLE_OWN_FILES\n`define HEDDLE_PLAIN\n`endif\n`endif\n"
        "`ifdef HEDDLE_PLAIN\n`include \"plain.v\"\n`else\n",
        output.stream);
  for (size_t i = 0; i < arrlenu(design->defines); i++) {
    const char *define = design->defines[i], *equals = strchrnul(define, '=');
    fprintf(output.stream, "`define %.*s %s\n", (int)(equals - define), define,
            *equals ? equals + 1 : "1");
  }
  for (size_t i = 0; i < arrlenu(plan->units); i++)
    fprintf(output.stream, "`include \"%s\"\n", plan->units[i]);
  if (plan->has_systemverilog) fputs("`endif\n", output.stream);
  return output_commit(&output, error);
}

static void print_lines(FILE *stream, const char *prefix, char *const *names) {
  for (size_t i = 0; i < arrlenu(names); i++) fprintf(stream, "%s%s\n", prefix, names[i]);
}

static bool write_list(const ExportFolder *folder, const Design *design, Error *error) {
  Output list;
  if (!export_folder_create(folder, "files.f", &list, error)) return false;
  fputs("+incdir+.\n", list.stream);
  print_lines(list.stream, "+incdir+", folder->plan.folders);
  if (!has_name(folder->plan.folders, "rtl")) fputs("+incdir+rtl\n", list.stream);
  fputs("harness.v\n", list.stream);
  if (needs_design_file(folder, design))
    fputs("design.sv\n", list.stream);
  else
    print_lines(list.stream, "", folder->plan.units);
  print_lines(list.stream, "", folder->plan.bench);
  return output_commit(&list, error);
}

bool export_folder_fill(const ExportFolder *folder, const Design *design, Error *error) {
  for (size_t i = 0; i < arrlenu(folder->plan.copies); i++)
    if (!write_copy(folder, &folder->plan.copies[i], error)) return false;
  return (!folder->plan.has_systemverilog || write_plain(folder, design, error)) &&
         (!needs_design_file(folder, design) || write_design_file(folder, design, error)) &&
         write_list(folder, design, error);
}
