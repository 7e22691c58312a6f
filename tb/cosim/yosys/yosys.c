#include "tb/cosim/yosys/yosys.h"

#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/links.h"
#include "base/output.h"
#include "base/paths.h"
#include "tb/cosim/verilator/bundled.h"
#include "tb/cosim/verilator/links.h"
#include "tb/cosim/yosys/synthesizable.h"

#define COPIES "_copies" /* a folder, which has each file under its own absolute path */

enum { RTLIL_LIMIT = 1 << 30 };

/* ---- What slang reads: copies of the design's files, and the reading's own ---- */

static char *copy_path(const char *folder, const char *path) {
  char *real = is_folder(path) ? path_without_links(path) : path_without_links_above(path);
  char *copy = xasprintf("%s/" COPIES "%s", folder, real);
  free(real);
  return copy;
}

/* Adds the copies' paths to `copies`, unless it is NULL. */
static bool copy_files(char ***copies, char *const *files, size_t count, const char *folder,
                       bool assertions, Error *error) {
  bool ok = true;
  for (size_t i = 0; ok && i < count; i++) {
    char *path = copy_path(folder, files[i]), *parent = xstrdup(path);
    if (copies) arrput(*copies, xstrdup(path));
    if (!file_exists(path)) {
      char *verilog = file_read(files[i], RTLIL_LIMIT, NULL, error);
      char *text = verilog ? synthesizable(verilog, assertions) : NULL;
      ok = text && make_folders(dirname(parent), error) &&
           file_write(path, text, strlen(text), error);
      free(verilog);
      free(text);
    }
    free(path);
    free(parent);
  }
  return ok;
}

static void add_all(char ***to, char *const *strings) {
  for (size_t i = 0; i < arrlenu(strings); i++) arrput(*to, xstrdup(strings[i]));
}

/* A folder comes after its copy, for a file that Verilator does not read, as under `ifdef
 * SYNTHESIS. */
static bool stage(Design *staged, const Design *design, const YosysReading *reading,
                  const char *folder, Error *error) {
  bool keep = reading->assertions, ok = true;
  *staged = (Design){.top = xstrdup(reading->top ? reading->top : design->top)};
  add_all(&staged->parameters, reading->top ? reading->parameters : design->parameters);
  add_all(&staged->extensions, design->extensions);
  add_all(&staged->defines, design->defines);
  add_all(&staged->defines, reading->defines);
  for (size_t i = 0; ok && i < arrlenu(design->folders); i++) {
    arrput(staged->folders, copy_path(folder, design->folders[i]));
    ok = make_folders(arrlast(staged->folders), error);
    arrput(staged->folders, xstrdup(design->folders[i]));
  }
  add_all(&staged->folders, reading->folders);
  for (size_t i = 0; ok && i < MAX(1, arrlenu(design->listed)); i++) {
    char *const *file = design->listed ? &design->listed[i] : &design->file;
    ok = has_suffix(*file, ".vlt") || copy_files(&staged->listed, file, 1, folder, keep, error);
  }
  add_all(&staged->listed, reading->files);
  return ok &&
         copy_files(&staged->libraries, design->libraries, arrlenu(design->libraries), folder, keep,
                    error) &&
         copy_files(NULL, design->sources, arrlenu(design->sources), folder, keep, error);
}

/* ---- Tables. slang looks in its working folder, so that gets a link under each one's name. */

/* So deep in `scratch` that no name with ".." leads out of it. */
static char *working_folder(const char *scratch, const Table *tables) {
  char *folder = path_without_links(scratch);
  for (size_t i = 0; i < arrlenu(tables); i++)
    for (const char *at = tables[i].name; at && (at = strstr(at, "..")); at += 2) {
      char *deeper = xasprintf("%s/_", folder);
      free(folder);
      folder = deeper;
    }
  return folder;
}

static bool link_table(const char *folder, const Table *table, Error *error) {
  if (!table->name || table->name[0] == '/') return true;
  char *path = xasprintf("%s/%s", folder, table->name), *parent = xstrdup(path);
  bool ok = make_folders(dirname(parent), error) &&
            (file_exists(path) || !symlink(table->path, path) || fail_on(error, "create", path));
  free(path);
  free(parent);
  return ok;
}

/* ---- Places. slang follows the links, and then names each file from its working folder. */

static void print_place(FILE *stream, const char *folder, const char *place, int length) {
  int kept = (int)strlen(folder);
  if (has_prefix(place, COPIES "/")) {
    kept = 0;
    place += strlen(COPIES "/");
    length -= (int)strlen(COPIES "/");
  }
  for (; length > 3 && has_prefix(place, "../"); place += 3, length -= 3)
    kept = kept ? (int)((char *)memrchr(folder, '/', (size_t)kept) - folder) : 0;
  fprintf(stream, "%.*s/%.*s", kept, folder, length, place);
}

static char *with_absolute_places(const char *rtlil, const char *folder) {
  static const char mark[] = "attribute \\src \"";
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  for (const char *at; (at = strstr(rtlil, mark));) {
    fwrite(rtlil, 1, (size_t)(at - rtlil) + strlen(mark), stream);
    for (rtlil = at + strlen(mark); has_prefix(rtlil, "../") || has_prefix(rtlil, COPIES "/");) {
      int length = (int)strcspn(rtlil, "|\n");
      length += rtlil[length] == '|';
      print_place(stream, folder, rtlil, length);
      rtlil += length;
    }
  }
  fputs(rtlil, stream);
  fclose(stream);
  return text;
}

/* ---- The run ---- */

/* slang's errors are only in the log, between a list of the top modules and a count. */
static void fail_as_yosys(const Design *design, const char *folder, char *output, Error *error) {
  char *path = xasprintf("%s/log.txt", folder), *log = file_read(path, RTLIL_LIMIT, NULL, error);
  char *first = log ? strstr(log, "error: ") : NULL;
  char *count = first ? strstr(first, "Build failed: ") : NULL;
  if (count) *count = '\0';
  while (count && first > log && first[-1] != '\n') first--;
  char *said = verilator_real_paths(design, count ? first : output);
  char *copies = xasprintf("%s/" COPIES, folder);
  for (char *at = said; (at = strstr(at, copies));)
    memmove(at, at + strlen(copies), strlen(at + strlen(copies)) + 1);
  free(copies);
  for (size_t end = strlen(said); end && said[end - 1] == '\n';) said[--end] = '\0';
  fail(error, YOSYS_REFUSAL "\n%s", said);
  free(said);
  free(log);
  free(path);
}

static bool run(const Design *design, const YosysReading *reading, const char *folder,
                Error *error) {
  char *script = install_path("share/heddle/tb/cosim/yosys/read.tcl");
  static const char script_link[] = LINKS "/read.tcl";
  char *link = xasprintf("%s/%s", folder, script_link);
  Process yosys = {.folder = folder};
  bool ok = bundled_program(&yosys, "yosys", error) && links_make(design, folder, error) &&
            (!symlink(script, link) || fail_on(error, "create", link));
  free(script);
  free(link);
  process_add(&yosys, "-q", "-l", "log.txt", "-c", script_link, "--",
              reading->unchecked ? "unchecked"
              : reading->top     ? "harness"
                                 : "design",
              "--top", design->top);
  if (reading->assertions)
    process_add(&yosys, "--no-synthesis-define", "-DFORMAL");
  else
    process_add(&yosys, "--ignore-assertions");
  if (!reading->flat) process_add(&yosys, "--best-effort-hierarchy");
  if (reading->no_memories && !design->tables) process_add(&yosys, "--no-implicit-memories");
  for (size_t i = 0; i < arrlenu(design->parameters); i++)
    process_add(&yosys, "-G", design->parameters[i]);
  links_add_arguments(design, &yosys);
  char *output = NULL;
  int status = ok ? process_run(&yosys, &output, error) : -1;
  if (status > 0) fail_as_yosys(design, folder, output, error);
  free(output);
  process_free(&yosys);
  return !status;
}

static char *read_in(const char *folder, const Design *design, const YosysReading *reading,
                     Error *error) {
  bool ok = make_folders(folder, error);
  for (size_t i = 0; ok && i < arrlenu(design->tables); i++)
    ok = link_table(folder, &design->tables[i], error);
  Design staged = {0};
  ok = ok && stage(&staged, design, reading, folder, error) && run(&staged, reading, folder, error);
  design_free(&staged);
  if (!ok) return NULL;
  char *path = xasprintf("%s/unit.il", folder), *text = file_read(path, RTLIL_LIMIT, NULL, error);
  char *rtlil = text ? with_absolute_places(text, folder) : NULL;
  free(text);
  free(path);
  return rtlil;
}

char *yosys_read(const Design *design, const YosysReading *reading, Error *error) {
  char *scratch = make_scratch_folder(error);
  if (!scratch) return NULL;
  char *folder = working_folder(scratch, design->tables);
  char *rtlil = read_in(folder, design, reading, error);
  remove_scratch_folder(scratch);
  free(folder);
  if (rtlil || reading->flat || !strstr(error->message, "across preserved module boundary"))
    return rtlil;
  YosysReading flat = *reading;
  flat.flat = true;
  error_clear(error);
  return yosys_read(design, &flat, error);
}
