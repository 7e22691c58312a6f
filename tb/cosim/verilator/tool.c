#include "tb/cosim/verilator/tool.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/paths.h"
#include "tb/cosim/verilator/bundled.h"

#define BUNDLED_ROOT "lib/heddle/tools/share/verilator"

/* The real path of a program on PATH, or NULL. */
static char *find_program(const char *name, Error *error) {
  char *path = process_find(name), *found = path ? realpath(path, NULL) : NULL;
  free(path);
  if (!found) fail(error, "%s is not installed; it is in the Debian package %s", name, name);
  return found;
}

/* The last line of what it prints: Perl's complaints about the locale come first. */
static char *ask(const char *option, const char *argument, Error *error) {
  char *program = find_program("verilator", error), *output = NULL, *answer = NULL;
  if (!program) return NULL;
  Process verilator = {0};
  process_add(&verilator, program, option, argument);
  int status = process_run(&verilator, &output, error);
  if (status > 0) fail(error, "%s %s failed:\n%s", program, option, output);
  if (!status) {
    const char *last = "";
    for (char *rest = output, *line; (line = strsep(&rest, "\n"));)
      if (*line) last = line;
    answer = xstrdup(last);
  }
  process_free(&verilator);
  free(output);
  free(program);
  return answer;
}

/* The bundled one finds its own files through a link, for the reasons of links.h. */
bool verilator_program(Verilator verilator, Process *process, Error *error) {
  if (verilator == VERILATOR_SYSTEM) {
    process_add(process, "verilator");
    process_setenv(process, "LC_ALL", "C"); /* or Perl complains of a locale that is missing */
    return true;
  }
  if (!bundled_program(process, "verilator_bin", error)) return false;
  char *root = install_path(BUNDLED_ROOT), *link = xasprintf("%s/_verilator", process->folder);
  process_setenv(process, "VERILATOR_ROOT", basename(link));
  bool ok = !symlink(root, link) || fail_on(error, "create", link);
  free(root);
  free(link);
  return ok;
}

char *verilator_include_folder(Verilator verilator, Error *error) {
  char *root = verilator == VERILATOR_BUNDLED ? install_path(BUNDLED_ROOT)
                                              : ask("--getenv", "VERILATOR_ROOT", error);
  char *folder = root ? xasprintf("%s/include", root) : NULL;
  free(root);
  return folder;
}

/* By size and date, since the programs are too large to read on every run. */
static bool digest_program(Digest *digest, const char *path) {
  struct stat file;
  if (stat(path, &file) != 0) return false;
  digest_text(digest, path);
  digest_bytes(digest, &file.st_size, sizeof file.st_size);
  digest_bytes(digest, &file.st_mtime, sizeof file.st_mtime);
  return true;
}

/* Verilator's own script starts the binary that lies beside it, unless the environment says so. */
static bool digest_verilator(Digest *digest, const char *script, Error *error) {
  char *binary = xasprintf("%s_bin", script);
  bool known =
      digest_program(digest, binary) && !getenv("VERILATOR_ROOT") && !getenv("VERILATOR_BIN");
  free(binary);
  if (known) return true;
  char *version = ask("--version", NULL, error);
  if (!version) return false;
  digest_text(digest, version);
  free(version);
  return true;
}

static bool digest_system(Digest *digest, Error *error) {
  char *script = find_program("verilator", error);
  bool ok = script && digest_verilator(digest, script, error);
  free(script);
  return ok;
}

/* By its version, so that copies of Heddle share what it builds. */
static bool digest_bundled(Digest *digest, Error *error) {
  Process present = {0};
  char *version = install_path(BUNDLED_ROOT "/include/verilated_config.h");
  bool ok =
      bundled_program(&present, "verilator_bin", error) && digest_file(digest, version, error);
  process_free(&present);
  free(version);
  return ok;
}

bool verilator_digest(Verilator verilator, Digest *digest, Error *error) {
  if (!(verilator == VERILATOR_BUNDLED ? digest_bundled : digest_system)(digest, error))
    return false;
  char *compiler = find_program("g++", error);
  bool found = compiler && digest_program(digest, compiler);
  free(compiler);
  return found;
}
