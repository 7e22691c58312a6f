/* Preprocessed SystemVerilog as tokens: just enough to find assertions and take them apart. */
#pragma once
#include <stdbool.h>
#include <stdio.h>

typedef struct {
  const char *text;
  int length;
  const char *file; /* as the last `line gave it, up to a quotation mark */
  unsigned line;
} Token;

/* From `at` up to, and not including, `end`. */
typedef struct {
  const Token *at, *end;
} Span;

/* An stb_ds array that points into the text. Its last token is empty. */
Token *verilog_tokens(const char *text);

/* `words` are separated by spaces. */
bool token_in(const Token *token, const char *words);
bool token_names(const Token *token);
bool tokens_match(const Token *a, const Token *b);

/* The token after this one, or after the bracket that closes it. It never passes the last. */
const Token *token_skip(const Token *token);

/* What lies between an opening bracket and its partner. */
Span token_inside(const Token *bracket);

/* The first of `words` that is outside brackets, or NULL. */
const Token *span_find(Span span, const char *words);
