#include "tb/cosim/verilator/declarations.h"

#include <string.h>

#include "base/alloc.h"
#include "base/file.h"

enum { FILE_LIMIT = 16 << 20 };

static void blank_comments(char *text) {
  for (char *at = text, *end; (at = strchr(at, '/')); at++) {
    if (at[1] == '/') memset(at, ' ', strcspn(at, "\n"));
    if (*at == '/' && at[1] == '*' && (end = strstr(at + 2, "*/")))
      memset(at, ' ', (size_t)(end + 2 - at));
  }
}

bool file_declares(const char *path, const char *keyword, const char *name) {
  static const char gaps[] = " \t\r\n;#(";
  Error ignored = {0};
  char *text = file_read(path, FILE_LIMIT, NULL, &ignored), *rest;
  error_clear(&ignored);
  if (!text) return false;
  blank_comments(text);
  const char *before = "";
  bool found = false;
  for (char *word = strtok_r((char *)skip_bom(text), gaps, &rest); word && !found;
       word = strtok_r(NULL, gaps, &rest)) {
    found = !strcmp(before, keyword) && !strcmp(word, name);
    if (strcmp(word, "automatic") != 0 && strcmp(word, "static") != 0) before = word;
  }
  free(text);
  return found;
}

static char *missing_package(const char *message) {
  static const char *const phrases[] = {"Import package not found: '",
                                        "':: reference' not found: '"};
  for (size_t i = 0; i < COUNT_OF(phrases); i++) {
    const char *name = strstr(message, phrases[i]);
    if (!name) continue;
    name += strlen(phrases[i]);
    return xstrndup(name, strcspn(name, "'"));
  }
  return NULL;
}

/* Of the file `stem` in each folder, or with no stem of every file, those that declare it. */
static char **search(const Design *design, const char *stem, const char *package) {
  static const char *const suffixes[] = {".sv", ".svh", ".v"};
  char **found = NULL;
  for (size_t f = 0; !found && f < arrlenu(design->folders); f++)
    for (size_t s = 0; s < COUNT_OF(suffixes); s++) {
      char **stems = stem ? NULL : list_folder(design->folders[f], suffixes[s]);
      if (stem) arrput(stems, xstrdup(stem));
      for (size_t i = 0; i < arrlenu(stems); i++) {
        char *path = xasprintf("%s/%s%s", design->folders[f], stems[i], suffixes[s]);
        if (file_declares(path, "package", package)) arrput(found, xstrdup(path));
        free(path);
      }
      strings_free(stems);
    }
  return found;
}

/* Takes it out of the list, if it is there too late. */
static char *find_package(Design *design, const char *package, Error *refusal) {
  for (size_t i = 0; i < arrlenu(design->listed); i++) {
    char *path = design->listed[i];
    if (!file_declares(path, "package", package)) continue;
    if (!i) return NULL;
    arrdel(design->listed, i);
    return path;
  }
  char **found = search(design, package, package);
  if (!found) found = search(design, NULL, package);
  char *path = arrlenu(found) == 1 ? xstrdup(found[0]) : NULL;
  if (arrlenu(found) > 1)
    error_append(refusal, "\nBoth %s and %s declare %s; name the right one in a .f list.", found[0],
                 found[1], package);
  strings_free(found);
  return path;
}

bool list_missing_package(Design *design, Error *refusal) {
  char *package = missing_package(refusal->message);
  char *path = package ? find_package(design, package, refusal) : NULL;
  free(package);
  if (!path) return false;
  if (!design->listed) arrput(design->listed, xstrdup(design->file));
  arrput(design->listed, path);
  memmove(design->listed + 1, design->listed, (arrlenu(design->listed) - 1) * sizeof path);
  design->listed[0] = path;
  return true;
}
