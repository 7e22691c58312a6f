#include "sw/synth/elaborate.h"

#include <ctype.h>
#include <string.h>

#include "base/alloc.h"
#include "base/digest.h"
#include "base/file.h"
#include "tb/cosim/yosys/yosys.h"

/* slang makes a module of every instance. Copies that are alike become one again, so that a module
 * that keeps its hierarchy is mapped once. */
typedef struct {
  char *key;    /* its name */
  char **lines; /* stb_ds array, from its attributes to its end */
  const char *stand_in;
} Module;

typedef struct {
  Module *modules; /* stb_ds map */
  struct {
    Digest key;
    const char *value;
  } *by_shape; /* stb_ds map */
} Modules;

static char *word_after(const char *line, const char *start) {
  return has_prefix(line, start)
             ? xstrndup(line + strlen(start), strcspn(line + strlen(start), " "))
             : NULL;
}

static void split(Modules *all, char *rtlil, FILE *header) {
  char **lines = NULL, *name = NULL;
  for (char *line; (line = strsep(&rtlil, "\n"));) {
    if (has_prefix(line + strspn(line, " "), "attribute \\src ")) continue;
    if (has_prefix(line, "autoidx ")) fprintf(header, "%s\n", line);
    if (*line && *line != '#' && !has_prefix(line, "autoidx ")) arrput(lines, line);
    if (!name) name = word_after(line, "module ");
    if (strcmp(line, "end") != 0) continue;
    shputs(all->modules, ((Module){name, .lines = lines}));
    lines = NULL;
    name = NULL;
  }
  arrfree(lines);
}

static const char *stand_in_for(Modules *all, Module *module);

/* The module that a line instantiates, or NULL. */
static const char *child_on(Modules *all, const char *line) {
  char *type = word_after(line, "  cell ");
  Module *child = type ? shgetp_null(all->modules, type) : NULL;
  free(type);
  return child ? stand_in_for(all, child) : NULL;
}

static bool is_numbered(const char *word) {
  for (const char *at = word; *word == '$' && (at = strchr(at, '$')); at++)
    if (isdigit((unsigned char)at[1])) return true;
  return false;
}

/* Yosys's own names are numbered through the whole design, so they count by their order here. */
static Digest shape_of(Modules *all, const Module *module) {
  Digest digest = {0};
  struct {
    char *key;
    bool value;
  } *numbered = NULL;
  sh_new_arena(numbered);
  digest_bytes(&digest, module->key, strcspn(module->key, "$"));
  for (size_t i = 0; i < arrlenu(module->lines); i++) {
    const char *line = module->lines[i], *child = child_on(all, line);
    if (has_prefix(line, "module ")) continue;
    if (child) digest_text(&digest, child);
    char *words = xstrdup(child ? strrchr(line, ' ') : line), *rest = words;
    for (char *word; (word = strsep(&rest, " "));) {
      if (is_numbered(word)) shput(numbered, word, true);
      ptrdiff_t number = shgeti(numbered, word);
      digest_bytes(&digest, &number, sizeof number);
      if (number < 0) digest_text(&digest, word);
    }
    free(words);
  }
  shfree(numbered);
  return digest;
}

static const char *stand_in_for(Modules *all, Module *module) {
  if (module->stand_in) return module->stand_in;
  Digest shape = shape_of(all, module);
  if (hmgeti(all->by_shape, shape) < 0) hmput(all->by_shape, shape, module->key);
  return module->stand_in = hmget(all->by_shape, shape);
}

static void write_module(Modules *all, const Module *module, FILE *stream) {
  for (size_t i = 0; i < arrlenu(module->lines); i++) {
    const char *line = module->lines[i], *child = child_on(all, line);
    if (child)
      fprintf(stream, "  cell %s%s\n", child, strrchr(line, ' '));
    else
      fprintf(stream, "%s\n", line);
  }
}

char *elaborate(const Design *design, Error *error) {
  char *read = yosys_read(design, &(YosysReading){0}, error), *rtlil;
  if (!read) return NULL;
  size_t size;
  FILE *stream = open_memstream(&rtlil, &size);
  Modules all = {0};
  split(&all, read, stream);
  Module *end = all.modules + shlen(all.modules);
  for (Module *module = all.modules; module < end; module++)
    if (stand_in_for(&all, module) == module->key) write_module(&all, module, stream);
  fclose(stream);
  for (Module *module = all.modules; module < end; module++) {
    free(module->key);
    arrfree(module->lines);
  }
  shfree(all.modules);
  hmfree(all.by_shape);
  free(read);
  return rtlil;
}
