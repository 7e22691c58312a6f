/* Liberty's Boolean expressions, as truth tables. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TRUTH_VARIABLES = 6 };

/* Bit r is the value when the variables are the bits of r. */
typedef uint64_t Truth;

typedef struct {
  const char *name;
  Truth truth;
} Variable;

Truth truth_of_variable(unsigned index);

/* False if the text is not an expression of these variables. */
bool function_parse(const char *text, const Variable *variables, size_t count, Truth *truth);
