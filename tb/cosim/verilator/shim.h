/* The C face of a Verilated module. Each variant's shared object exports one Shim. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Rtl Rtl; /* one instance of the module */

typedef struct {
  const char *scope; /* the instance path below the top module, with dots; "" for the top */
  const char *name;
  size_t offset; /* from Shim.state() */
  unsigned bits;
} RtlVariable;

typedef void RtlVisitor(void *context, const RtlVariable *variable);

typedef struct {
  const char *file, *path; /* as Verilator knows them; covers.h has the user's names */
  unsigned line;
  uint64_t hits;
  /* In a coverage variant: a block of code, in all its instances and in reset too. Its `path` is
   * a column and then "if", "else", "case" or the like. */
  bool is_code;
} RtlCover;

typedef void RtlCoverVisitor(void *context, const RtlCover *cover);

typedef struct {
  /* Powers on, with registers random by `seed`, and gives one clock of reset. A seed of 0 starts
   * every register at zero. A silent instance prints nothing for $display. */
  Rtl *(*create)(uint32_t seed, bool silent);
  void (*destroy)(Rtl *rtl);

  /* One clock, between the port's two structs. Returns NULL, or why the Verilog stopped: a failed
   * assertion, $finish, a combinational loop. */
  const char *(*step)(Rtl *rtl, bool reset, const void *in, void *out);

  /* For a traced variant: every net and register, as it is after a step. */
  void (*visit_variables)(RtlVisitor *visit, void *context);
  const void *(*state)(const Rtl *rtl);

  /* For a design that holds mutants: switches one on before the first step, or none with 0. */
  void (*select_mutant)(Rtl *rtl, uint16_t mutant);

  /* Whether to pass over the assertions of rtl/ (see heddle_assert.vh). At first it does not. */
  void (*skip_contracts)(Rtl *rtl, bool skip);

  /* For covers.h. */
  void (*visit_covers)(RtlCoverVisitor *visit, void *context);
} Shim;
