#include "sw/signoff/waivers.h"

#include <limits.h>
#include <regex.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/ini.h"
#include "base/suggest.h"

#define ANY_INSTANCE "*."

const char *const waiver_kind_names[] = {"lint", "line", "toggle", "functional", "cover", "mutant"};

#define PLACE "^[^*/]+:[0-9]+"
static const struct {
  const char *pattern, *form;
} keys[WAIVE_KINDS] = {
    [WAIVE_LINT] = {PLACE " [A-Z0-9_]+$", "one warning, as FILE:LINE CODE"},
    [WAIVE_LINE] = {PLACE "$", "one line, as FILE:LINE"},
    [WAIVE_TOGGLE] = {"^(\\*\\.)?([^][*]|\\[\\*])+(\\[[0-9]+(:[0-9]+)?])?$",
                      "one net, as NAME or NAME[HIGH:LOW], with [*] for each index of an array"},
    [WAIVE_FUNCTIONAL] = {"^[^*]+$", "one situation, in the page's words"},
    [WAIVE_COVER] = {"^[^*]+$", "one cover, by its name"},
    [WAIVE_MUTANT] = {PLACE "$", "the survivors of one line, as FILE:LINE"},
};

typedef struct {
  Waiver **waivers;
  const char *policy;
} Reader;

static bool matches(const char *pattern, const char *text) {
  regex_t regex;
  regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB);
  bool found = !regexec(&regex, text, 0, NULL, 0);
  regfree(&regex);
  return found;
}

static void read_bits(Waiver *waiver) {
  const char *open = strrchr(waiver->key, '[');
  if (!open || open[1] == '*' || !has_suffix(open, "]")) return;
  char *colon;
  unsigned left = (unsigned)strtoul(open + 1, &colon, 10);
  unsigned right = *colon == ':' ? (unsigned)strtoul(colon + 1, NULL, 10) : left;
  waiver->name_length = (size_t)(open - waiver->key);
  waiver->low = MIN(left, right);
  waiver->high = MAX(left, right);
}

static bool read_waiver(void *context, const IniEntry *entry, Error *error) {
  const Reader *reader = context;
  char *section = xstrdup(entry->section), *rest = section;
  int kind = find_name("section", strsep(&rest, " "), waiver_kind_names, WAIVE_KINDS, error);
  bool applies = !rest;
  while (rest && reader->policy && !applies) applies = !strcmp(strsep(&rest, " "), reader->policy);
  free(section);
  if (kind < 0) return false;
  if (!matches(keys[kind].pattern, entry->key))
    return fail(error, "a waiver in [%s] names %s, not '%s'", waiver_kind_names[kind],
                keys[kind].form, entry->key);
  if (!matches("[[:alnum:]]|[^ -~]", entry->value))
    return fail(error, "the waiver of %s needs its reason", entry->key);
  if (!applies) return true;
  Waiver waiver = {(WaiverKind)kind,   xstrdup(entry->key), xstrdup(entry->value),
                   strlen(entry->key), .high = UINT_MAX,    .line = entry->line};
  if (kind == WAIVE_TOGGLE) read_bits(&waiver);
  arrput(*reader->waivers, waiver);
  return true;
}

bool waivers_read(Waiver **waivers, const char *path, const char *policy, Error *error) {
  return ini_read_file(path, read_waiver, &(Reader){waivers, policy}, error);
}

void waivers_free(Waiver *waivers) {
  for (size_t i = 0; i < arrlenu(waivers); i++) {
    free(waivers[i].key);
    free(waivers[i].reason);
  }
  arrfree(waivers);
}

static bool names(const Waiver *waiver, const char *name) {
  size_t any = has_prefix(waiver->key, ANY_INSTANCE) ? strlen(ANY_INSTANCE) : 0;
  size_t length = waiver->name_length - any, have = strlen(name);
  return (have == length || (any && have > length && name[have - length - 1] == '.')) &&
         !memcmp(name + have - length, waiver->key + any, length);
}

const Waiver *waiver_find(const Waiver *waivers, WaiverKind kind, const char *name, unsigned bit) {
  for (const Waiver *each = waivers; each < waivers + arrlenu(waivers); each++)
    if (each->kind == kind && bit >= each->low && bit <= each->high && names(each, name))
      return each;
  return NULL;
}
