/* Variants: a design Verilated and compiled into a shared object, on first use, in the cache. */
#pragma once

#include "tb/cosim/verilator/design.h"
#include "tb/cosim/verilator/shim.h"

typedef enum {
  VARIANT_FAST,     /* for runs; that of a built-in policy hides its registers */
  VARIANT_BENCH,    /* the same, and shows them */
  VARIANT_TRACED,   /* keeps every net, for waves */
  VARIANT_COVERAGE, /* the same, and counts the blocks of code that run */
} VariantKind;

/* The variant stays loaded until the process ends. Says on stderr when it has to compile, and
 * passes on Verilator's warnings about a user's file. */
const Shim *variant_load(const Design *design, VariantKind kind, Error *error);
