/* What each kind of goal needed in its induction before, so that the solver can be given just that.
 * Hints only save time: one that is missing or wrong changes no verdict.
 *
 * As text, a hint is a line "GOAL DEPTH: GOAL@CYCLE ...". A "=" in place of the "@" stands for the
 * one goal of that name whose generate block has the same index. */
#pragma once
#include <stdbool.h>
#include <stdio.h>

typedef struct {
  size_t key;
  unsigned cycle;
  bool is_sibling;
} Hint;

enum { HINT_DEPTHS = 9 };

typedef struct {
  char *key;
  Hint *needs[HINT_DEPTHS]; /* an stb_ds array for each depth */
  bool has_passed[HINT_DEPTHS];
} HintsOfKey;

typedef struct {
  HintsOfKey *keys; /* an stb_ds map */
} Hints;

void hints_parse(Hints *hints, const char *text); /* which may be NULL */
void hints_print(const Hints *hints, FILE *stream);
void hints_free(Hints *hints);

/* The place in `keys` of a goal's name, less its indices and all but its innermost instance. The
 * prefix tells apart goals that are named after one register. */
size_t hints_key(Hints *hints, const char *name, const char *prefix);

bool hints_have(const Hints *hints, size_t key, unsigned depth, Hint need);
void hints_add(Hints *hints, size_t key, unsigned depth, Hint need);
