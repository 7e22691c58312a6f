/* Finds every assertion and cover in a design's Verilog, and rewrites it into a form that Yosys
 * reads. An assumption is an assertion too, as in simulation, and so is a $error, $fatal or $stop.
 */
#pragma once
#include <stdbool.h>

typedef struct {
  char *name; /* MODULE.LABEL, or else MODULE.line_N */
  char *file;
  unsigned line;
  bool is_cover;
  bool is_complaint; /* it fails wherever it is reached */
  char *problem;     /* why it is left out, or NULL */
} Assertion;

/* `text` is preprocessed, with `line marks. The checks that come of an assertion have the attribute
 * heddle_tag = "N", where N is its place in the stb_ds array. To leave out some more, give them a
 * problem and call it again. `free_bit` is the hierarchical name of an input that nothing else
 * reads. The caller frees the result. */
char *assertions_rewrite(const char *text, const char *free_bit, Assertion **assertions);
void assertions_free(Assertion *assertions);
