/* Preprocessed SystemVerilog as tokens: just enough to find assertions and take them apart. */
#pragma once
#include <stdio.h>

#include "tb/source/tokens.h"

/* From `at` up to, and not including, `end`. */
typedef struct {
  const Token *at, *end;
} Span;

/* An stb_ds array that points into the text, with places, and ends with TOKEN_END. */
Token *verilog_tokens(const char *text);

bool token_names(const Token *token);

/* The token after this one, or after the bracket that closes it. It never passes the last. */
const Token *token_skip(const Token *token);

/* What lies between an opening bracket and its partner. */
Span token_inside(const Token *bracket);

/* The first of `words` that is outside brackets, or NULL. */
const Token *span_find(Span span, const char *words);
