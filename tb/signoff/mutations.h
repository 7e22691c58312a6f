/* Mutations: small slips that an author could make in a file of Verilog, each a change to its text.
 *
 * They lie in what is computed in every cycle: assignments, conditions, functions and the inputs of
 * instances. Parameters, ranges, indices, loop bounds, assertions and initial blocks are left
 * alone.
 */
#pragma once

#include <stddef.h>

/* What a mutation lies in, which decides how both versions can stand in one text. */
typedef enum { SITE_STATEMENT, SITE_CONDITION, SITE_VALUE } SiteKind;

typedef struct {
  size_t start, end; /* bytes of the file's text */
} Span;

typedef struct {
  Span replaced;
  char *replacement;
  const char *what; /* as "a term is dropped" */
  SiteKind site_kind;
  Span site; /* two sites are the same, or apart */
} Mutation;

/* All of a file's, as an stb_ds array in the order of their sites. `defines` as in tokens_read. */
Mutation *mutations_find(const char *text, char *const *defines);
void mutations_free(Mutation *mutations);
