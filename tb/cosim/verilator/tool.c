#include "tb/cosim/verilator/tool.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/process.h"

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

unsigned verilator_version(Error *error) {
  static _Atomic unsigned version;
  if (version) return version;
  char *answer = ask("--version", NULL, error), *dot;
  if (!answer) return 0;
  unsigned long major = strtoul(answer + strcspn(answer, " "), &dot, 10);
  if (major >= 5 && *dot == '.')
    version = (unsigned)(1000 * major + strtoul(dot + 1, NULL, 10));
  else
    fail(error, "Heddle needs Verilator 5, and the one on PATH says: %s", answer);
  free(answer);
  return version;
}

char *verilator_include_folder(Error *error) {
  char *root = ask("--getenv", "VERILATOR_ROOT", error);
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

bool verilator_digest(Digest *digest, Error *error) {
  char *script = find_program("verilator", error);
  char *compiler = script ? find_program("g++", error) : NULL;
  if (compiler) digest_program(digest, compiler);
  bool ok = compiler && digest_verilator(digest, script, error);
  free(script);
  free(compiler);
  return ok;
}
