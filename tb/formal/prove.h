/* Proofs of any design, at its own size: the port's rules, the truth of quiet_o, and every
 * assertion and cover in its Verilog. They hold from any power-on state, with a reset at any
 * moment, and for all inputs that keep the port's promises. docs/proofs.md has the method. */
#pragma once

#include "tb/cosim/lockstep/dut.h"

typedef enum {
  PROPERTY_RULE,      /* of the port, quiet_o's truth among them */
  PROPERTY_CONTRACT,  /* an assertion in a module of Heddle's library */
  PROPERTY_ASSERTION, /* one in the user's own files */
  PROPERTY_COVER,
} PropertyKind;

typedef enum {
  VERDICT_UNKNOWN,
  VERDICT_BOUNDED,     /* no run of `depth` cycles from power-on breaks it, or reaches the cover */
  VERDICT_PROVED,      /* for all time */
  VERDICT_FAILED,      /* a run of `depth` cycles breaks it, and its replay fails too */
  VERDICT_REACHED,     /* a cover, in `depth` cycles */
  VERDICT_UNREACHABLE, /* a cover, proved so */
} Verdict;

typedef struct {
  PropertyKind kind;
  char *name;  /* a rule's, or MODULE.LABEL for all the module's instances */
  char *place; /* FILE:LINE, or NULL for a rule */
  Verdict verdict;
  unsigned depth;
  char *method;  /* in words, as "induction over 2 cycles"; for an unknown one, why it is */
  char *replay;  /* the path of a failure's counterexample, or NULL */
  Digest digest; /* of all that it depends on: where two designs' are equal, it is one proof */
} Property;

typedef struct {
  const char *folder; /* made if need be; gets the replays */
  double seconds;     /* of the tools' processor time, for all of it */
  double deadline;    /* by wall_seconds, at which it ends in any case; 0 for none */
  void (*progress)(void *context, const char *step); /* may be NULL */
  void *context;
} ProofOptions;

typedef struct {
  char *size;           /* as "64 warps, 32 blocks, 4 slots" */
  Property *properties; /* an stb_ds array, each property once */
  double seconds;       /* used */
} Proofs;

/* Fails only if the tools cannot run, or cannot read the design: a property that is false, or that
 * there was no time for, is a result. Leaves `proofs` to be freed either way. */
bool prove_design(Proofs *proofs, const Dut *dut, const ProofOptions *options, Error *error);
void proofs_release(Proofs *proofs);

const char *verdict_name(Verdict verdict);         /* "proved", "bounded", ... */
const char *property_kind_name(PropertyKind kind); /* "rule", ... */
