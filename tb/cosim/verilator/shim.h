/* The C face of a Verilated module. Each variant's shared object exports one Shim.
 * Threads may step different instances at once; all else is for one thread, between those steps. */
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

/* A register, or one field or packed element of it. */
typedef struct {
  const char *path;   /* the variable's, with no indices: "gen.u_table.tab_q" */
  const char *suffix; /* ".hot", "[3]" or "" */
  const char *place;  /* "FILE:LINE", with no folder */
  bool is_library;    /* the file is one of Heddle's */
  unsigned variable_bits, lsb, bits;
} RtlField;

/* The value that an instance has for an 'x, or for a read out of range, from its power-on. */
typedef struct {
  const char *place;
  bool is_library;
  size_t offset, size; /* in bytes, from Shim.state() */
} RtlUnknown;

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
  /* Powers on, with registers and each 'x random by `seed`, and gives one clock of reset. A seed of
   * 0 makes them all zero. A silent instance prints nothing for $display. */
  Rtl *(*create)(uint32_t seed, bool silent);
  void (*destroy)(Rtl *rtl);

  /* One clock, between the port's two structs. Returns NULL, or why the Verilog stopped: a failed
   * assertion, $finish, a combinational loop. */
  const char *(*step)(Rtl *rtl, bool reset, const void *in, void *out);

  /* Every register, and in a traced variant every net, as it is after a step. An array is given
   * element by element. */
  void (*visit_variables)(RtlVisitor *visit, void *context);
  void *(*state)(const Rtl *rtl);

  /* For a design that holds mutants: switches one on before the first step, or none with 0. */
  void (*select_mutant)(Rtl *rtl, uint16_t mutant);

  /* Whether to pass over the assertions of rtl/ (see heddle_assert.vh). At first it does not. */
  void (*skip_contracts)(Rtl *rtl, bool skip);

  /* For covers.h. */
  void (*visit_covers)(RtlCoverVisitor *visit, void *context);

  /* Each list ends with a row of NULLs. */
  const RtlField *fields;
  const RtlUnknown *unknowns;

  /* After registers or unknowns have been overwritten: evaluates the logic again, as step() does.
   */
  const char *(*settle)(Rtl *rtl, void *out);

  /* Takes an instance back to a copy of its own state, made after a step. NULL for a design whose
   * strings or queues would not survive that. */
  size_t state_size;
  void (*restore)(Rtl *rtl, const void *saved);
} Shim;
