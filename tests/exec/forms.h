/* Runs the lines of forms.txt, whose heading explains them, on an accelerator. */
#pragma once

#include "sw/accelerator/accelerator.h"

enum { FORM_CASES = 2048 };

typedef struct {
  uint64_t a, b, c, e, result;
} FormCase;

typedef struct {
  uint32_t digest;
  char kind;
  const char *pattern;
} FormLine;

/* False for a comment or a blank line. */
bool form_parse(const char *line, FormLine *form);

/* Every choice among a pattern's alternatives. Free with strings_free. */
char **form_expand(const char *pattern);

char *form_kernel(const char *instructions);
bool form_run(Accelerator *accelerator, char kind, const char *instructions,
              FormCase cases[FORM_CASES], Error *error);

/* Hashes the results of every choice. */
bool form_digest(Accelerator *accelerator, const FormLine *form, uint32_t *digest, Error *error);
