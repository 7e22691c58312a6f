/* A concurrent assertion as registers and immediate assertions, since Yosys reads only Boolean
 * ones.
 *
 * It takes |->, |=>, not, and, or, throughout, ##n, ##[m:n], [*n], [*m:n], [+], [->n], `disable
 * iff`, and named properties and sequences with arguments. A count may be any constant expression.
 */
#pragma once

#include "base/error.h"
#include "tb/formal/assertions/spans.h"

/* What an assertion takes from around it. */
typedef struct {
  Span clock, disable;        /* the module's defaults, which may be empty */
  const Token **declarations; /* an stb_ds array of the keywords `property` and `sequence` */
  bool is_procedural;         /* it has the clock of a process, and can have no registers */
  const char *free_bit;       /* names an input that nothing else reads */
} Surroundings;

/* One statement or module item on one line, for the caller to free; or NULL, if the property is not
 * of that kind. Each check in it has the attribute heddle_tag = "TAG", and is enabled while the
 * antecedent obliges it. */
char *temporal_checker(Span span, bool is_cover, int tag, const Surroundings *around, Error *error);

/* Prints an expression, spelling out $rose, $stable and the others that Yosys lacks. */
void print_expression(FILE *stream, Span expression, Error *error);
