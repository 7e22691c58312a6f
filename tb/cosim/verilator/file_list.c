#include "tb/cosim/verilator/file_list.h"

#include <fnmatch.h>
#include <libgen.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/links.h"
#include "base/paths.h"
#include "tb/cosim/verilator/list_words.h"

enum { MAX_DEPTH = 32, MAX_LISTS = 1000, MAX_PATH_WORDS = 32 };

typedef enum { SOURCE, LIBRARY, FOLDER, DEFINE, EXTENSION, LIST, OWN_LIST, SETTING, IGNORED } Role;

typedef enum {
  NEXT = 1,   /* its value is the next word */
  JOINED = 2, /* or the rest of its own */
  PLUSES = 4, /* or the rest is several, with pluses between */
} Form;

/* The first that fits is taken. Those ignored only tell a simulator how to run or what to print. */
static const struct {
  const char *name;
  Role role;
  unsigned forms;
} options[] = {
    {"+incdir+", FOLDER, PLUSES},
    {"+define+", DEFINE, PLUSES},
    {"+libext+", EXTENSION, PLUSES},
    {"+libdir+", FOLDER, PLUSES},
    {"-I", FOLDER, NEXT | JOINED},
    {"-incdir", FOLDER, NEXT},
    {"-y", FOLDER, NEXT},
    {"-D", DEFINE, NEXT | JOINED},
    {"-define", DEFINE, NEXT},
    {"-v", LIBRARY, NEXT},
    {"-f", LIST, NEXT},
    {"-file", LIST, NEXT},
    {"-F", OWN_LIST, NEXT},
    {"-G", SETTING, NEXT | JOINED},
    {"-pvalue+", SETTING, JOINED},
    {"+parameter+", SETTING, JOINED},
    {"-top", IGNORED, NEXT},
    {"--top", IGNORED, NEXT},
    {"--top-module", IGNORED, NEXT},
    {"-work", IGNORED, NEXT},
    {"-timescale", IGNORED, NEXT | JOINED},
    {"--timescale", IGNORED, NEXT | JOINED},
    {"+timescale+", IGNORED, JOINED},
    {"-W", IGNORED, JOINED},
    {"+lint=", IGNORED, JOINED},
    {"+warn=", IGNORED, JOINED},
    {"-debug_access", IGNORED, JOINED},
    {"+acc", IGNORED, JOINED},
    {"+systemverilogext+", IGNORED, JOINED},
    {"-sv", IGNORED, 0},
    {"--sv", IGNORED, 0},
    {"-sverilog", IGNORED, 0},
    {"+v2k", IGNORED, 0},
    {"-full64", IGNORED, 0},
    {"-64bit", IGNORED, 0},
    {"--assert", IGNORED, 0},
    {"-assert", IGNORED, NEXT},
    {"+librescan", IGNORED, 0},
    {"+notimingchecks", IGNORED, 0},
    {"+nospecify", IGNORED, 0},
};

typedef struct {
  Design *design;
  unsigned lists; /* read so far */
  Error *error;
} Reading;

typedef struct {
  Reading *reading;
  char **bases; /* the folders from which a relative path is tried, in order */
  const ListWord *word, *end;
  unsigned depth;
} List;

static bool read_list(Reading *reading, const char *path, const List *outer, bool own_first);

static bool matches(const char *pattern, const char *path) {
  return !fnmatch(pattern, path, FNM_EXTMATCH | FNM_CASEFOLD);
}

bool is_file_list(const char *path) { return matches("*.@(f|vc|flist|lst)", path); }

static void add_once(char ***strings, const char *text) {
  for (size_t i = 0; i < arrlenu(*strings); i++)
    if (!strcmp((*strings)[i], text)) return;
  arrput(*strings, xstrdup(text));
}

/* The last value of a macro holds. */
static bool add_define(Design *design, const char *define, Error *error) {
  size_t length = strcspn(define, "=");
  if (!matches("[a-z_]*([a-z0-9_$])?(=*)", define))
    return fail(error, "'%s' is not a macro's NAME or NAME=VALUE", define);
  for (size_t i = 0; i < arrlenu(design->defines); i++) {
    char *old = design->defines[i];
    if (strcspn(old, "=") != length || strncmp(old, define, length) != 0) continue;
    free(old);
    arrdel(design->defines, i);
    break;
  }
  arrput(design->defines, xstrdup(define));
  return true;
}

/* ---- Paths ---- */

static char *find_from_bases(const List *list, const char *name, bool wants_folder) {
  const char *home = has_prefix(name, "~/") ? getenv("HOME") : NULL;
  for (size_t i = 0; i < arrlenu(list->bases); i++) {
    char *path = *name == '/' ? xstrdup(name)
                 : home       ? xasprintf("%s%s", home, name + 1)
                              : xasprintf("%s/%s", list->bases[i], name);
    char *found = !file_exists(path) || is_folder(path) != wants_folder ? NULL
                  : wants_folder                                        ? path_without_links(path)
                                 : path_without_links_above(path);
    free(path);
    if (found) return found;
  }
  return NULL;
}

/* A name with spaces and no quotes goes on in the next words of its line, if it may. */
static char *find_path(List *list, const char *name, bool wants_folder, bool may_go_on) {
  char *whole = xstrdup(name), *found;
  const ListWord *last = list->word;
  while (!(found = find_from_bases(list, whole, wants_folder)) && may_go_on &&
         last + 1 < list->end && last[1].line == last->line && last < list->word + MAX_PATH_WORDS) {
    char *longer = xasprintf("%s %s", whole, (++last)->text);
    free(whole);
    whole = longer;
  }
  free(whole);
  if (found) list->word = last;
  return found;
}

static bool take_path(List *list, Role role, const char *path) {
  Design *design = list->reading->design;
  if (role == LIST || role == OWN_LIST || (role == SOURCE && is_file_list(path)))
    return read_list(list->reading, path, list, role != LIST);
  if (role != FOLDER && matches("*.@(c|cc|cpp|so|vhd|vhdl)", path))
    return fail(list->reading->error, "%s is not Verilog or SystemVerilog", path);
  add_once(role == FOLDER    ? &design->folders
           : role == LIBRARY ? &design->libraries
                             : &design->listed,
           path);
  return true;
}

/* ---- Words ---- */

static bool take(List *list, Role role, const char *value, bool is_last) {
  Error *error = list->reading->error;
  switch (role) {
    case IGNORED: return true;
    case DEFINE: return add_define(list->reading->design, value, error);
    case EXTENSION: return add_once(&list->reading->design->extensions, value), true;
    case SETTING: return fail(error, "set a parameter with --set rtl.%s, and not in a list", value);
    default: break;
  }
  char *path = find_path(list, value, role == FOLDER, is_last);
  if (!path)
    return fail(error, "cannot find the %s '%s'%s", role == FOLDER ? "folder" : "file", value,
                *value == '/' ? "" : " from this list's folder, or from the working folder");
  bool ok = take_path(list, role, path);
  free(path);
  return ok;
}

/* A plus within a string or brackets is part of a macro's value. */
static size_t length_before_plus(const char *values) {
  int depth = 0;
  bool in_string = false;
  const char *at = values;
  for (; *at && (*at != '+' || depth || in_string); at++) {
    in_string ^= *at == '"';
    if (!in_string) depth += (*at == '(') - (*at == ')');
  }
  return (size_t)(at - values);
}

static bool take_each(List *list, Role role, const char *values) {
  char *whole = role == FOLDER ? find_from_bases(list, values, true) : NULL;
  bool ok = !whole || take_path(list, role, whole); /* a folder's own name may have a plus */
  for (size_t length; ok && !whole && *values; values += length + (values[length] == '+')) {
    char *value = xstrndup(values, length = length_before_plus(values));
    ok = !length || take(list, role, value, !values[length]);
    free(value);
  }
  free(whole);
  return ok;
}

static bool take_word(List *list) {
  const char *word = list->word->text;
  if (*word != '-' && *word != '+') return !*word || take(list, SOURCE, word, true);
  for (size_t i = 0; i < COUNT_OF(options); i++) {
    if (!has_prefix(word, options[i].name)) continue;
    const char *rest = word + strlen(options[i].name);
    unsigned forms = options[i].forms;
    if (forms & PLUSES) return take_each(list, options[i].role, rest);
    if (*rest && !(forms & JOINED)) continue;
    if (*rest || !(forms & NEXT)) return take(list, options[i].role, rest, true);
    if (list->word + 1 == list->end) return fail(list->reading->error, "%s needs a value", word);
    return take(list, options[i].role, (++list->word)->text, true);
  }
  return fail(list->reading->error,
              "Heddle does not know the option %s; a list may have files, +incdir+, +define+, -f, "
              "-F, -y, -v and +libext+",
              word);
}

/* ---- Lists ---- */

/* A list given with -f is written from where the simulator starts, which is the outer lists' to
 * say. The working folder comes last. */
static char **bases_of(const char *path, const List *outer, bool own_first) {
  char **bases = NULL, *copy = xstrdup(path), *own = dirname(copy);
  if (own_first) add_once(&bases, own);
  for (size_t i = 0; outer && i + 1 < arrlenu(outer->bases); i++) add_once(&bases, outer->bases[i]);
  add_once(&bases, own);
  arrput(bases, absolute_path("."));
  free(copy);
  return bases;
}

static bool read_list(Reading *reading, const char *path, const List *outer, bool own_first) {
  List list = {reading, .depth = outer ? outer->depth + 1 : 0};
  if (list.depth == MAX_DEPTH || ++reading->lists > MAX_LISTS)
    return fail(reading->error,
                "lists nest more than %d deep, or number more than %d; does %s name itself?",
                MAX_DEPTH, MAX_LISTS, path);
  ListWord *words = NULL;
  bool ok = list_words_read(&words, path, reading->error);
  list.bases = bases_of(path, outer, own_first);
  list.end = words + arrlenu(words);
  for (list.word = words; ok && list.word < list.end; list.word++) {
    unsigned lists = reading->lists;
    ok = take_word(&list);
    if (!ok && lists == reading->lists)
      fail(reading->error, "%s:%u: %s", path, list.word->line, reading->error->message);
  }
  strings_free(list.bases);
  list_words_free(words);
  return ok;
}

static void add_folder_of(Design *design, const char *file) {
  char *copy = xstrdup(file);
  add_once(&design->folders, dirname(copy));
  free(copy);
}

bool file_list_read(Design *design, Error *error) {
  if (!read_list(&(Reading){design, 0, error}, design->file, NULL, true)) return false;
  for (size_t i = 0; i < arrlenu(design->listed); i++) add_folder_of(design, design->listed[i]);
  for (size_t i = 0; i < arrlenu(design->libraries); i++)
    add_folder_of(design, design->libraries[i]);
  add_folder_of(design, design->file);
  return design->listed || fail(error, "%s lists no Verilog file", design->file);
}
