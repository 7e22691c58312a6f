#include "tb/signoff/tokens.h"

#include <ctype.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"

#define DIGITS "0123456789_"

static size_t length_of(const Token *token) { return (size_t)(token->end - token->start); }

bool token_among(const Token *token, const char *choices) {
  for (size_t length; *choices; choices += length + !!choices[length]) {
    length = strcspn(choices, " ");
    if (length == length_of(token) && !memcmp(choices, token->start, length)) return true;
  }
  return false;
}

static const char *skip_blanks(const char *at) {
  for (;;) {
    at += strspn(at, " \t\r\n\f");
    if (has_prefix(at, "//")) {
      at += strcspn(at, "\n");
    } else if (has_prefix(at, "/*") || (has_prefix(at, "(*") && at[2] != ')')) {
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
      "<<<=", ">>>=", "<<<", ">>>", "===", "!==", "==?", "!=?", "<<=", ">>=", "|->", "|=>", "<<",
      ">>",   "<=",   ">=",  "==",  "!=",  "&&",  "||",  "**",  "~&",  "~|",  "~^",  "^~",  "++",
      "--",   "+=",   "-=",  "*=",  "/=",  "&=",  "|=",  "^=",  "+:",  "-:",  "::",  "->",  "'{"};
  for (size_t i = 0; i < COUNT_OF(longer); i++)
    if (has_prefix(at, longer[i])) return at + strlen(longer[i]);
  return at + 1;
}

static Token next_token(const char *at) {
  at = skip_blanks(at);
  if (!*at) return (Token){TOKEN_END, at, at};
  const char *end = based_number_end(at + strspn(at, DIGITS));
  if (end && *at != '_') return (Token){TOKEN_NUMBER, at, end};
  if (isdigit((unsigned char)*at)) return (Token){TOKEN_NUMBER, at, word_end(at)};
  if (in_word(*at) || *at == '`') return (Token){TOKEN_WORD, at, word_end(at + 1)};
  if (*at == '\\') return (Token){TOKEN_WORD, at, at + strcspn(at, " \t\r\n")};
  if (*at != '"') return (Token){TOKEN_SYMBOL, at, symbol_end(at)};
  for (end = at + 1; *end && *end != '"';) end += 1 + (*end == '\\' && end[1]);
  return (Token){TOKEN_STRING, at, end + !!*end};
}

/* ---- Directives ---- */

typedef struct {
  bool shown, settled; /* this branch is read; no later one is */
} Conditional;

typedef struct {
  Token *defined;
  Conditional *open;
} Preprocessor;

static bool is_defined(const Preprocessor *state, const Token *name) {
  for (size_t i = 0; i < arrlenu(state->defined); i++)
    if (length_of(&state->defined[i]) == length_of(name) &&
        !memcmp(state->defined[i].start, name->start, length_of(name)))
      return true;
  return false;
}

static bool is_shown(const Preprocessor *state) {
  return !arrlenu(state->open) || arrlast(state->open).shown;
}

static void take_branch(Preprocessor *state, Token *directive) {
  if (!arrlenu(state->open)) return;
  Conditional *branch = &arrlast(state->open);
  bool holds = true;
  if (!token_among(directive, "`else")) {
    Token name = next_token(directive->end);
    branch->settled |= token_among(&name, "SYNTHESIS FORMAL VERILATOR verilator YOSYS");
    holds = is_defined(state, &name) != token_among(directive, "`ifndef");
    directive->end = name.end;
  }
  branch->shown = holds && !branch->settled;
  branch->settled |= holds;
}

/* A backslash carries a line on. */
static const char *line_end(const char *at) {
  for (; *at && *at != '\n'; at++)
    if (*at == '\\' && at[1]) at += has_prefix(at + 1, "\r\n") ? 2 : 1;
  return at;
}

/* Returns false for the use of a macro. */
static bool obey(Preprocessor *state, Token *token) {
  if (token_among(token, "`ifdef `ifndef")) {
    Conditional inner = {.settled = !is_shown(state)};
    arrput(state->open, inner);
  }
  if (token_among(token, "`define") && is_shown(state))
    arrput(state->defined, next_token(token->end));
  if (token_among(token, "`ifdef `ifndef `elsif `else"))
    take_branch(state, token);
  else if (token_among(token, "`endif") && arrlenu(state->open))
    arrsetlen(state->open, arrlenu(state->open) - 1);
  else if (token_among(token, "`include `undef `default_nettype"))
    token->end = next_token(token->end).end;
  else if (token_among(token, "`define `timescale `line `pragma"))
    token->end = line_end(token->end);
  else
    return false;
  return true;
}

Token *tokens_read(const char *text, char *const *defines) {
  Preprocessor state = {0};
  for (size_t i = 0; i < arrlenu(defines); i++) arrput(state.defined, next_token(defines[i]));
  Token *tokens = NULL, token = {.end = skip_bom(text)};
  do {
    token = next_token(token.end);
    if (*token.start == '`' && obey(&state, &token)) token.kind = TOKEN_DIRECTIVE;
    if (is_shown(&state) || token.kind == TOKEN_END) arrput(tokens, token);
  } while (token.kind != TOKEN_END);
  arrfree(state.defined);
  arrfree(state.open);
  return tokens;
}
