#include "tb/formal/engine/hints.h"

#include <string.h>

#include "base/alloc.h"
#include "tb/formal/circuit/netlist.h"

static size_t place_of(Hints *hints, const char *key) {
  if (shgeti(hints->keys, key) < 0) shputs(hints->keys, (HintsOfKey){.key = (char *)key});
  return (size_t)shgeti(hints->keys, key);
}

size_t hints_key(Hints *hints, const char *name, const char *prefix) {
  char *stem = name_without_indices(name), *start = strstr(stem, ".lemmas.");
  if (start) memmove(start, start + strlen(".lemmas"), strlen(start + strlen(".lemmas")) + 1);
  if (!start) start = strrchr(stem, '.');
  while (start && start > stem && start[-1] != '.') start--;
  char *text = xasprintf("%s%s", prefix, start ? start : stem);
  size_t key = place_of(hints, text);
  free(text);
  free(stem);
  return key;
}

bool hints_have(const Hints *hints, size_t key, unsigned depth, Hint need) {
  const Hint *needs = hints->keys[key].needs[depth];
  for (const Hint *each = needs; each < needs + arrlenu(needs); each++)
    if (each->key == need.key && each->cycle == need.cycle &&
        (need.is_sibling || !each->is_sibling))
      return true;
  return false;
}

void hints_add(Hints *hints, size_t key, unsigned depth, Hint need) {
  if (!hints_have(hints, key, depth, need)) arrput(hints->keys[key].needs[depth], need);
}

static void parse_line(Hints *hints, char *line) {
  char *rest, *name = strtok_r(line, " ", &rest), *number = strtok_r(NULL, " ", &rest);
  unsigned depth = number ? (unsigned)strtoul(number, NULL, 10) : HINT_DEPTHS;
  if (depth >= HINT_DEPTHS || *name == '#') return;
  size_t key = place_of(hints, name);
  hints->keys[key].has_passed[depth] = true;
  for (char *word, *mark; (word = strtok_r(NULL, " ", &rest)) && (mark = strpbrk(word, "@="));) {
    Hint need = {0, (unsigned)strtoul(mark + 1, NULL, 10), *mark == '='};
    *mark = '\0';
    need.key = place_of(hints, word);
    hints_add(hints, key, depth, need);
  }
}

void hints_parse(Hints *hints, const char *text) {
  *hints = (Hints){0};
  sh_new_strdup(hints->keys);
  char *copy = xstrdup(text ? text : "");
  for (char *rest, *line = strtok_r(copy, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
    parse_line(hints, line);
  free(copy);
}

void hints_print(const Hints *hints, FILE *stream) {
  for (const HintsOfKey *each = hints->keys; each < hints->keys + shlenu(hints->keys); each++)
    for (unsigned depth = 0; depth < HINT_DEPTHS; depth++) {
      if (!each->has_passed[depth] || !*each->key || strchr(each->key, ' ')) continue;
      fprintf(stream, "%s %u:", each->key, depth);
      for (const Hint *need = each->needs[depth];
           need < each->needs[depth] + arrlenu(each->needs[depth]); need++)
        fprintf(stream, " %s%c%u", hints->keys[need->key].key, need->is_sibling ? '=' : '@',
                need->cycle);
      fputc('\n', stream);
    }
}

void hints_free(Hints *hints) {
  for (size_t i = 0; i < shlenu(hints->keys); i++)
    for (unsigned depth = 0; depth < HINT_DEPTHS; depth++) arrfree(hints->keys[i].needs[depth]);
  shfree(hints->keys);
}
