#include "tb/cosim/verilator/tables.h"

#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/file.h"

static char *file_in(const char *folder, const char *name) {
  char *path = name[0] == '/' ? xstrdup(name) : xasprintf("%s/%s", folder, name);
  struct stat file;
  char *real = !stat(path, &file) && !S_ISDIR(file.st_mode) ? realpath(path, NULL) : NULL;
  free(path);
  return real;
}

/* The simulators would only call the mark a syntax error. */
static bool check_plain(const char *path, Error *error) {
  FILE *stream = fopen(path, "rbe");
  if (!stream) return fail_on(error, "read", path);
  int first = fgetc(stream);
  fclose(stream);
  return first < 0x80 ||
         fail(error,
              "%s begins with a byte order mark, which $readmem cannot read; save it as ASCII",
              path);
}

static bool find(Table *table, const char *design_file, Error *error) {
  char *source = xstrdup(table->source), *named = xstrdup(design_file);
  const char *const folders[] = {dirname(source), dirname(named), "."};
  for (size_t i = 0; i < COUNT_OF(folders) && !table->path; i++)
    table->path = file_in(folders[i], table->name);
  free(source);
  free(named);
  return table->path ||
         fail(error, "%s:%u: $readmem cannot find \"%s\"%s", table->source, table->line,
              table->name,
              table->name[0] == '/' ? "" : " beside this file, or in the working folder");
}

bool tables_find(Table *tables, const char *design_file, Error *error) {
  for (Table *table = tables; table < tables + arrlenu(tables); table++) {
    if (!table->name) continue;
    if (!find(table, design_file, error) || !check_plain(table->path, error)) return false;
    for (const Table *other = tables; other < table; other++)
      if (other->name && !strcmp(other->name, table->name) && strcmp(other->path, table->path) != 0)
        return fail(error, "%s:%u: \"%s\" is %s here, and %s at %s:%u; rename one of them",
                    table->source, table->line, table->name, table->path, other->path,
                    other->source, other->line);
  }
  return true;
}

void tables_free(Table *tables) {
  for (size_t i = 0; i < arrlenu(tables); i++) {
    free(tables[i].name);
    free(tables[i].source);
    free(tables[i].path);
  }
  arrfree(tables);
}
