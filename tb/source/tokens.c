#include "tb/source/tokens.h"

#include <ctype.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"

#define DIGITS "0123456789_"

bool tokens_match(const Token *a, const Token *b) {
  return token_length(a) == token_length(b) && !memcmp(a->start, b->start, (size_t)token_length(a));
}

bool token_among(const Token *token, const char *choices) {
  for (size_t length; *choices; choices += length + !!choices[length]) {
    length = strcspn(choices, " ");
    if (length == (size_t)token_length(token) && !memcmp(choices, token->start, length))
      return true;
  }
  return false;
}

static const char *skip_blanks(const char *at) {
  for (;;) {
    at += strspn(at, " \t\r\n\f");
    if (has_prefix(at, "//")) {
      at += strcspn(at, "\n");
    } else if (has_prefix(at, "/*") ||
               (has_prefix(at, "(*") && at[2 + strspn(at + 2, " ")] != ')')) {
      const char *close = strstr(at + 2, *at == '/' ? "*/" : "*)");
      at = close ? close + 2 : at + strlen(at);
    } else {
      return at;
    }
  }
}

static bool in_word(char c) { return isalnum((unsigned char)c) || c == '_' || c == '$'; }

static const char *word_end(const char *at) {
  while (in_word(*at)) at++;
  return at;
}

/* After the digits of a size, if any. NULL if this is a cast's apostrophe, or a pattern's. */
static const char *based_number_end(const char *at) {
  if (at[0] != '\'' || !at[1]) return NULL;
  if (strchr("01xXzZ", at[1])) return at + 2;
  at += 1 + (tolower(at[1]) == 's');
  if (!*at || !strchr("bBoOdDhH", *at)) return NULL;
  at += 1 + strspn(at + 1, " \t");
  return at + strspn(at, DIGITS "abcdefABCDEFxXzZ?");
}

static const char *symbol_end(const char *at) {
  static const char *const longer[] = {
      "<<<=", ">>>=", "<<<", ">>>", "===", "!==", "==?", "!=?", "<<=", ">>=", "|->",
      "|=>",  "#-#",  "#=#", "##",  "<<",  ">>",  "<=",  ">=",  "==",  "!=",  "&&",
      "||",   "**",   "~&",  "~|",  "~^",  "^~",  "++",  "--",  "+=",  "-=",  "*=",
      "/=",   "&=",   "|=",  "^=",  "+:",  "-:",  "::",  "->",  "'{"};
  for (size_t i = 0; i < COUNT_OF(longer); i++)
    if (has_prefix(at, longer[i])) return at + strlen(longer[i]);
  return at + 1;
}

Token token_at(const char *text) {
  const char *at = skip_blanks(text);
  if (!*at) return (Token){TOKEN_END, at, .end = at};
  const char *end = based_number_end(at + strspn(at, DIGITS));
  if (end && *at != '_') return (Token){TOKEN_NUMBER, at, .end = end};
  if (isdigit((unsigned char)*at)) return (Token){TOKEN_NUMBER, at, .end = word_end(at)};
  if (in_word(*at) || *at == '`') return (Token){TOKEN_WORD, at, .end = word_end(at + 1)};
  if (*at == '\\') return (Token){TOKEN_WORD, at, .end = at + strcspn(at, " \t\r\n")};
  if (*at != '"') return (Token){TOKEN_SYMBOL, at, .end = symbol_end(at)};
  for (end = at + 1; *end && *end != '"';) end += 1 + (*end == '\\' && end[1]);
  return (Token){TOKEN_STRING, at, .end = end + !!*end};
}
