/* Something to be proved of a design, and what came of it. */
#pragma once

#include "base/digest.h"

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

const char *verdict_name(Verdict verdict);         /* "proved", "bounded", ... */
const char *property_kind_name(PropertyKind kind); /* "rule", ... */
