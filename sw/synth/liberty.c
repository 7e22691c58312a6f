#include "sw/synth/liberty.h"

#include <string.h>

#include "base/alloc.h"
#include "base/file.h"

enum { LIBERTY_LIMIT = 1 << 30 };

/* Braces deep: library { cell (NAME) { area : NUMBER ; } } */
enum { IN_LIBRARY = 1, IN_CELL = 2 };

#define SEPARATORS " \t\r\n\\():;,"

typedef struct {
  const char *text;
  size_t length;
} Token;

static const char *skip_blanks(const char *at) {
  for (;;) {
    at += strspn(at, SEPARATORS);
    if (at[0] != '/' || (at[1] != '*' && at[1] != '/')) return at;
    const char *end = strstr(at + 2, at[1] == '*' ? "*/" : "\n");
    at = end ? end + (at[1] == '*' ? 2 : 1) : strchr(at, '\0');
  }
}

/* A brace, a word, or a string without its quotes. */
static Token take_token(const char **rest) {
  const char *at = skip_blanks(*rest);
  bool quoted = *at == '"';
  at += quoted;
  size_t length = strcspn(at, quoted ? "\"" : SEPARATORS "{}\"");
  if (!quoted && !length && *at) length = 1;
  *rest = at + length + (quoted && at[length]);
  return (Token){at, length};
}

static bool is(Token token, const char *word) {
  return token.length == strlen(word) && !memcmp(token.text, word, token.length);
}

json_t *liberty_areas(const char *path, Error *error) {
  char *text = file_read(path, LIBERTY_LIMIT, NULL, error);
  if (!text) return NULL;
  json_t *areas = json_object();
  Token cell = {0};
  int depth = 0;
  for (const char *rest = text; *rest;) {
    Token token = take_token(&rest);
    depth += is(token, "{") - is(token, "}");
    if (depth == IN_LIBRARY && is(token, "}")) cell = (Token){0};
    if (depth == IN_LIBRARY && is(token, "cell")) cell = take_token(&rest);
    if (depth == IN_CELL && cell.text && is(token, "area"))
      json_object_setn_new(areas, cell.text, cell.length,
                           json_real(strtod(take_token(&rest).text, NULL)));
  }
  free(text);
  return areas;
}
