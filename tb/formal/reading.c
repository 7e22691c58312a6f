#include "tb/formal/reading.h"

#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"
#include "base/paths.h"
#include "tb/cosim/verilator/run.h"
#include "tb/cosim/yosys/yosys.h"
#include "tb/formal/harness.h"

/* ---- The design as one text ---- */

static char *preprocessed(const Design *design, char **files, Error *error) {
  Design whole = *design;
  whole.listed = files;
  whole.libraries = NULL;
  Process arguments = {0};
  process_add(&arguments, "-E", "--no-std", "-DFORMAL", "-Wno-REDEFMACRO", "-Wno-DEFOVERRIDE",
              "-Wno-BSSPACE", "-Wno-PREPROCZERO");
  char *folder = make_scratch_folder(error);
  char *text = folder ? verilator_run(&whole, folder, &arguments, error) : NULL;
  remove_scratch_folder(folder);
  process_free(&arguments);
  return text;
}

/* Whether a `line names it. The path there may lead through other folders. */
static bool was_read(const char *text, const char *path) {
  char *ending = xasprintf("/%s\" 1\n", basename(path));
  bool found = strstr(text, ending);
  free(ending);
  return found;
}

/* The preprocessor does not look for modules, so the files that hold them are added. */
static char *whole_text(const Design *design, Error *error) {
  char **files = NULL;
  if (!design->listed) arrput(files, design->file);
  for (size_t i = 0; i < arrlenu(design->listed); i++) arrput(files, design->listed[i]);
  for (size_t i = 0; i < arrlenu(design->libraries); i++) arrput(files, design->libraries[i]);
  char *first = preprocessed(design, files, error);
  for (size_t i = 0; first && i < arrlenu(design->sources); i++) {
    char *source = design->sources[i];
    bool has_modules = has_suffix(source, ".v") || has_suffix(source, ".sv"), is_listed = false;
    for (size_t e = 0; e < arrlenu(design->extensions); e++)
      has_modules |= has_suffix(source, design->extensions[e]);
    for (size_t f = 0; f < arrlenu(files); f++) is_listed |= same_file(source, files[f]);
    if (has_modules && !is_listed && !was_read(first, source)) arrput(files, source);
  }
  char *text = first ? preprocessed(design, files, error) : NULL;
  free(first);
  arrfree(files);
  return text;
}

static char **lemma_files(const Design *design) {
  char **files = NULL;
  for (size_t i = 0; i < arrlenu(design->sources); i++) {
    const char *name = basename(design->sources[i]);
    char *path =
        install_path("share/heddle/tb/formal/lemmas/%.*s.sv", (int)strcspn(name, "."), name);
    if (has_suffix(name, ".v") && file_exists(path))
      arrput(files, path);
    else
      free(path);
  }
  return files;
}

/* ---- Yosys ---- */

/* The harness is told whose lemmas there are, by a macro LEMMAS_module for each. */
static char *joined(const char *rewritten, const char *harness, char **lemmas) {
  char *text;
  size_t size;
  FILE *verilog = open_memstream(&text, &size);
  fputs(rewritten, verilog);
  for (size_t i = 0; i < arrlenu(lemmas); i++) {
    const char *name = basename(lemmas[i]);
    fprintf(verilog, "\n`define LEMMAS_%.*s\n", (int)strcspn(name, "."), name);
  }
  fputs(harness, verilog);
  fclose(verilog);
  return text;
}

static char *read_once(const Design *design, const char *rewritten, const char *harness,
                       char **lemmas, Error *error) {
  char *folder = make_scratch_folder(error);
  if (!folder) return NULL;
  char *path = xasprintf("%s/design.sv", folder), *text = joined(rewritten, harness, lemmas),
       *rtlil = NULL;
  Design whole = *design;
  whole.file = path;
  whole.listed = whole.libraries = NULL;
  YosysReading reading = {
      .assertions = true, .flat = true, .no_memories = true, .files = lemmas, .top = HARNESS_TOP};
  arrput(reading.folders, install_path("share/heddle/tb/checkers"));
  arrput(reading.folders, install_path("share/heddle/tb/formal/lemmas"));
  if (file_write(path, text, strlen(text), error)) rtlil = yosys_read(&whole, &reading, error);
  strings_free(reading.folders);
  remove_scratch_folder(folder);
  free(path);
  free(text);
  return rtlil;
}

/* A complaint is a line with "error: WORDS", and then the line of Verilog. Returns those words, or
 * NULL. */
static char *complaint_about(const char *refusal, size_t tag) {
  static const char mark[] = "error: ";
  char *attribute = xasprintf("heddle_tag = \"%zu\"", tag), *complaint = NULL;
  for (const char *at = refusal; !complaint && (at = strstr(at, mark));) {
    const char *words = at + strlen(mark), *end = strchrnul(words, '\n'),
               *found = strstr(end, attribute);
    if (found && found < strchrnul(end + 1, '\n'))
      complaint = xasprintf("Yosys refuses it: %.*s", (int)(end - words), words);
    at = end;
  }
  free(attribute);
  return complaint;
}

static bool leave_out_the_refused(const char *refusal, Assertion *assertions, char **lemmas) {
  bool has_any = false;
  for (size_t i = 0; i < arrlenu(assertions); i++)
    if (!assertions[i].problem && (assertions[i].problem = complaint_about(refusal, i)))
      has_any = true;
  bool names_one = false; /* if not, the fault may be in a module that they share */
  for (size_t i = 0; i < arrlenu(lemmas); i++) names_one |= strstr(refusal, lemmas[i]) != NULL;
  for (size_t i = arrlenu(lemmas); i--;) {
    if (!strstr(refusal, names_one ? lemmas[i] : "/tb/formal/lemmas/")) continue;
    free(lemmas[i]);
    arrdel(lemmas, i);
    has_any = true;
  }
  return has_any;
}

char *read_for_proofs(const Design *design, Assertion **assertions, Error *error) {
  char *text = whole_text(design, error), *harness = text ? harness_verilog(design, error) : NULL;
  char **lemmas = lemma_files(design), *rtlil = NULL;
  for (bool again = harness; again;) {
    char *rewritten = assertions_rewrite(text, HARNESS_FREE_BIT, assertions);
    rtlil = read_once(design, rewritten, harness, lemmas, error);
    again = !rtlil && leave_out_the_refused(error->message, *assertions, lemmas);
    if (again) error_clear(error);
    free(rewritten);
  }
  strings_free(lemmas);
  free(text);
  free(harness);
  return rtlil;
}
