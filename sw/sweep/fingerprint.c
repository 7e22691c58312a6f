#include "sw/sweep/fingerprint.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/paths.h"
#include "sw/cc/cc.h"
#include "sw/run/locate.h"
#include "tb/cosim/lockstep/reference.h"
#include "tb/cosim/verilator/design.h"
#include "tb/systemc/systemc.h"

/* A file that cannot be read adds nothing, which differs from any contents. */
static void add_file(Digest *digest, const char *path) {
  Error ignored = {0};
  if (path) digest_file(digest, path, &ignored);
  error_clear(&ignored);
}

/* Adds and frees the path of a file in the cache, if it is not NULL. Its entry's name stands for
 * all that it was built from, even after the cache is cleared. */
static void add_built(Digest *digest, char *path) {
  if (!path) return;
  *strrchr(path, '/') = '\0';
  digest_text(digest, basename(path));
  free(path);
}

static char *compile_quietly(const char *source, const RunOptions *options, Error *error) {
  Compiler compiler;
  if (!cc_compiler_named(run_options_compiler(options), &compiler, error)) return NULL;
  int saved = dup(STDERR_FILENO), nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  dup2(nowhere, STDERR_FILENO);
  char *executable = cc_cached_executable(source, compiler, error);
  dup2(saved, STDERR_FILENO);
  close(saved);
  close(nowhere);
  return executable;
}

static void add_program(Digest *digest, const Study *study, const StudyProgram *program,
                        const RunOptions *options, Error *error) {
  for (size_t i = 0; i < arrlenu(program->command); i++) digest_text(digest, program->command[i]);
  char *file = locate_program(program->command[0], study->folder, error);
  if (file && has_suffix(file, ".cu")) add_built(digest, compile_quietly(file, options, error));
  add_file(digest, file);
  free(file);
}

static void add_options(Digest *digest, const RunOptions *options) {
  for (size_t i = 0; config_keys[i]; i++) {
    char value[CONFIG_TEXT_BYTES];
    config_format(&options->config, i, value);
    digest_text(digest, value);
  }
  for (const Setting *each = options->settings;
       each < options->settings + arrlen(options->settings); each++) {
    if (!strcmp(each->name, "folder") || !strcmp(each->name, "gpu")) continue;
    digest_text(digest, each->name);
    digest_text(digest, each->value);
    if (*each->value == '/' && !run_option_is_output(each->name)) add_file(digest, each->value);
  }
}

static void add_sources(Digest *digest, const Design *design) {
  for (size_t i = 0; i < arrlenu(design->sources); i++) add_file(digest, design->sources[i]);
}

/* Every file that the schedulers read: their included files and their modules count too. */
static void add_verilog(Digest *digest, const RunOptions *options, Error *error) {
  if (options->engine == ENGINE_FUNCTIONAL || options->engine == ENGINE_MODEL) return;
  PortParams params[PORT_KINDS] = {port_params(&options->config, PORT_WARP),
                                   port_params(&options->config, PORT_BLOCK)};
  Design design;
  for (PortKind kind = 0; kind < PORT_KINDS; kind++) {
    if (design_built_in(&design, &params[kind], error)) add_sources(digest, &design);
    design_free(&design);
  }
  for (size_t i = 0; i < COSIM_MAX_RTL_FILES && options->cosim.rtl_files[i]; i++) {
    if (design_from_file(&design, options->cosim.rtl_files[i], params, error))
      add_sources(digest, &design);
    design_free(&design);
  }
}

/* A user's C references and SystemC memory, with their headers. */
static void add_plugins(Digest *digest, const RunOptions *options, Error *error) {
  for (size_t i = 0; i < COSIM_MAX_RTL_FILES && options->cosim.rtl_files[i]; i++) {
    char *reference = reference_beside(options->cosim.rtl_files[i]);
    add_file(digest, reference); /* so that a broken one differs from none */
    if (file_exists(reference))
      add_built(digest, reference_build(reference, &options->config.rtl, error));
    free(reference);
  }
  if (options->memory) add_built(digest, systemc_build_memory(options->memory, error));
}

Digest fingerprint_setup(const Study *study, const StudyProgram *program, size_t combination) {
  Digest digest = {0};
  char *model = install_path("lib/heddle/libcudart.so.13");
  add_file(&digest, model);
  free(model);
  RunOptions options = {0};
  Error ignored = {0};
  if (study_options(study, combination, &options, &ignored)) {
    add_options(&digest, &options);
    add_verilog(&digest, &options, &ignored);
    add_plugins(&digest, &options, &ignored);
    add_program(&digest, study, program, &options, &ignored);
  }
  error_clear(&ignored);
  run_options_free(&options);
  return digest;
}

/* The file that argument `index` names, whole or after an '='. */
static uint64_t input_stamp(const Study *study, const StudyProgram *program, size_t index) {
  if (index + 1 >= arrlenu(program->command)) return 0;
  const char *word = program->command[index + 1], *equals = strchr(word, '=');
  if (*word == '-' && equals) word = equals + 1;
  char *path = *word == '/' ? xstrdup(word) : xasprintf("%s/%s", study->folder, word);
  struct stat status;
  Digest stamp = {0};
  if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
    digest_bytes(&stamp, &status.st_size, sizeof status.st_size);
    digest_bytes(&stamp, &status.st_mtim, sizeof status.st_mtim);
  }
  free(path);
  return stamp.low;
}

static uint64_t file_bytes(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 ? (uint64_t)status.st_size : 0;
}

Fingerprint fingerprint_begin(Digest setup, const Study *study, const StudyProgram *program) {
  Fingerprint print = {.setup = setup};
  for (size_t i = 0; i < WATCHED_ARGUMENTS; i++) print.inputs[i] = input_stamp(study, program, i);
  return print;
}

void fingerprint_end(Fingerprint *print, const Study *study, const StudyProgram *program,
                     const char *stats) {
  print->stats_bytes = file_bytes(stats);
  for (size_t i = 0; i < WATCHED_ARGUMENTS; i++)
    if (print->inputs[i] != input_stamp(study, program, i)) print->inputs[i] = 0;
}

bool fingerprint_holds(const Fingerprint *print, Digest setup, const Study *study,
                       const StudyProgram *program, const char *stats) {
  for (size_t i = 0; i < WATCHED_ARGUMENTS; i++)
    if (print->inputs[i] && print->inputs[i] != input_stamp(study, program, i)) return false;
  return !memcmp(&print->setup, &setup, sizeof setup) && print->stats_bytes == file_bytes(stats);
}
