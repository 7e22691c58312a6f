#include "sw/cc/device_launches.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"

typedef struct {
  const char *start;
  size_t length;
} Word;

typedef struct {
  const char *open, *close; /* its two triples */
  Word macro;               /* in whose definition it is, if any */
  bool is_on_device;
} Site;

typedef struct {
  Site *sites;                  /* stb_ds array */
  unsigned depth, device_depth; /* of braces; and that inside the device's function, or 0 */
  bool says_device, says_host;  /* since the last declaration began */
  bool is_in_directive;
  unsigned directive_words;
  Word macro;
} Scan;

static bool is_in_word(char c) { return isalnum((unsigned char)c) || c == '_' || c == '$'; }

static bool is_word(Word word, const char *text) {
  return word.length == strlen(text) && !strncmp(word.start, text, word.length);
}

/* The end of the comment or the literal that starts here, or `at` if none does. */
static const char *skip_inert(const char *at) {
  if (has_prefix(at, "//")) return at + strcspn(at, "\n");
  if (has_prefix(at, "/*")) return strstr(at + 2, "*/") ? strstr(at + 2, "*/") + 2 : strchr(at, 0);
  if (*at != '"' && *at != '\'') return at;
  const char *end = at + 1;
  while (*end && *end != *at && *end != '\n') end += *end == '\\' && end[1] ? 2 : 1;
  return *end == *at ? end + 1 : at + 1;
}

static void take_word(Scan *scan, Word word) {
  if (scan->is_in_directive) {
    if (++scan->directive_words == 2) scan->macro = word;
    return;
  }
  scan->says_device |= is_word(word, "__global__") || is_word(word, "__device__");
  scan->says_host |= is_word(word, "__host__");
  for (size_t i = 0; scan->device_depth && i < arrlenu(scan->sites); i++) {
    Word macro = scan->sites[i].macro;
    if (macro.length == word.length && !strncmp(macro.start, word.start, word.length))
      scan->sites[i].is_on_device = true;
  }
}

static void take_punctuation(Scan *scan, char c, bool is_relocatable) {
  if (scan->is_in_directive || !strchr("{};", c)) return;
  if (c == '{') scan->depth++;
  if (c == '{' && !scan->device_depth && scan->says_device && (is_relocatable || !scan->says_host))
    scan->device_depth = scan->depth;
  if (c == '}' && scan->depth == scan->device_depth) scan->device_depth = 0;
  if (c == '}' && scan->depth) scan->depth--;
  scan->says_device = scan->says_host = false;
}

static void take_launch(Scan *scan, const char *open) {
  const char *close = strstr(open, ">>>");
  if (!close || close > open + strcspn(open, ";")) return;
  close += strspn(close, ">") - 3; /* the others end a template's arguments */
  arrput(scan->sites, ((Site){open, close, scan->is_in_directive ? scan->macro : (Word){0},
                              !scan->is_in_directive && scan->device_depth}));
}

static Site *find_sites(const char *text, bool is_relocatable) {
  Scan scan = {0};
  for (const char *at = text, *next; *at; at = next) {
    if ((next = skip_inert(at)) != at) continue;
    while (is_in_word(*next) || (isdigit((unsigned char)*at) && *next == '\'')) next++;
    if (next != at) {
      take_word(&scan, (Word){at, (size_t)(next - at)});
      continue;
    }
    next =
        at + (*at == '\\' ? 1 + strspn(at + 1, "\r") + (at[1 + strspn(at + 1, "\r")] == '\n') : 1);
    if (*at == '#' && !scan.is_in_directive) scan.directive_words = 0;
    if (*at == '#' || *at == '\n') scan.is_in_directive = *at == '#';
    if (has_prefix(at, "<<<")) take_launch(&scan, at);
    take_punctuation(&scan, *at, is_relocatable);
  }
  return scan.sites;
}

static const char *back_over_blanks(const char *first, const char *at) {
  while (at > first && isspace((unsigned char)at[-1])) at--;
  return at;
}

static const char *back_over_group(const char *first, const char *at, char open, char close) {
  for (int depth = 0; at > first && (depth || at[-1] == close);) {
    at--;
    depth += (*at == close) - (*at == open);
    if (!depth) break;
  }
  return at;
}

/* The start of what names the kernel: a name with its scopes, members and template arguments, or
 * anything in parentheses. */
static const char *kernel_start(const char *first, const char *at) {
  at = back_over_blanks(first, at);
  if (at > first && at[-1] == ')') return back_over_group(first, at, '(', ')');
  for (;;) {
    const char *before = back_over_group(first, back_over_group(first, at, '[', ']'), '<', '>');
    if (before != at) at = back_over_blanks(first, before);
    while (at > first && (is_in_word(at[-1]) || at[-1] == '#')) at--;
    size_t joint = at - first >= 2 && (has_prefix(at - 2, "::") || has_prefix(at - 2, "->"))
                       ? 2
                       : at > first && at[-1] == '.';
    if (!joint) return at;
    at -= joint;
  }
}

char *device_launches_rewrite(const char *text, bool is_relocatable) {
  Site *sites = strstr(text, "<<<") ? find_sites(text, is_relocatable) : NULL;
  char *result = NULL;
  size_t size;
  FILE *stream = NULL;
  const char *done = text;
  for (size_t i = 0; i < arrlenu(sites); i++) {
    Site site = sites[i];
    if (!site.is_on_device || site.open < done) continue;
    if (!stream) stream = open_memstream(&result, &size);
    const char *kernel = kernel_start(done, site.open), *shape = site.open + 3;
    fprintf(stream, "%.*s __HEDDLE_LAUNCH(%.*s)(%.*s)", (int)(kernel - done), done,
            (int)(site.open - kernel), kernel, (int)(site.close - shape), shape);
    done = site.close + 3;
  }
  if (stream) fputs(done, stream);
  if (stream) fclose(stream);
  arrfree(sites);
  return result;
}
