/* The tokens of SystemVerilog. Comments and attributes count as blanks, and a directive is a word.
 */
#pragma once

#include <stdbool.h>

typedef enum {
  TOKEN_END,
  TOKEN_WORD, /* a keyword, a name, a system task or a macro's use */
  TOKEN_NUMBER,
  TOKEN_STRING,
  TOKEN_SYMBOL,
  TOKEN_DIRECTIVE, /* with its operands, for a reader that obeys it */
} TokenKind;

typedef struct {
  TokenKind kind;
  const char *start, *end;
  const char *file; /* these two are for a reader that follows `line: up to a quotation mark */
  unsigned line;
} Token;

/* The first at or after this place in a text. */
Token token_at(const char *text);

static inline int token_length(const Token *token) { return (int)(token->end - token->start); }

/* Whether the token is one of `choices`, which have spaces between them. */
bool token_among(const Token *token, const char *choices);
bool tokens_match(const Token *a, const Token *b);
