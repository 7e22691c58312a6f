/* The tokens of one file of SystemVerilog, as it is written: macros are not expanded. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum {
  TOKEN_END,
  TOKEN_WORD, /* a keyword, a name, a system task or a macro's use */
  TOKEN_NUMBER,
  TOKEN_STRING,
  TOKEN_SYMBOL,
  TOKEN_DIRECTIVE, /* with its operands */
} TokenKind;

typedef struct {
  TokenKind kind;
  const char *start, *end;
} Token;

/* An stb_ds array that ends with TOKEN_END. Comments are left out, and so is text that `ifdef
 * hides, going by `defines` (an stb_ds array of NAME or NAME=VALUE) and the file's own. Text that
 * depends on which tool reads it, as under `ifdef SYNTHESIS, is left out in every branch. */
Token *tokens_read(const char *text, char *const *defines);

/* Whether the token is one of `choices`, which have spaces between them. */
bool token_among(const Token *token, const char *choices);
