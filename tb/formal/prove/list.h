/* The lists of proofs, tb/formal/PORT.proofs, whose form is given at the top of warp.proofs.
 * Paths are from the root of the checkout. */
#pragma once
#include <stddef.h>

#include "base/error.h"

#define FORMAL_FOLDER "tb/formal"

typedef struct {
  char *name;      /* its list and line, as in block.3, and then the policy for a row of `others` */
  char **policies; /* that it counts for */
  bool quick;
  char *harness;
  unsigned depth;  /* of the induction, or 0 for PDR */
  char **settings; /* NAME=VALUE for a parameter, and -DNAME=VALUE for a macro */
} Proof;

/* Fills the last three fields from the words HARNESS [-kDEPTH] SETTING... */
bool proof_parse(Proof *proof, char *const *words, size_t count, Error *error);
void proof_free(Proof *proof);

/* An stb_ds array of both ports' proofs. It is to be freed even on failure. */
bool proofs_read(Proof **proofs, Error *error);
void proofs_free(Proof *proofs);

bool proof_is_for(const Proof *proof, const char *policy);

/* A listed proof works in FOLDER/NAME, and leaves a line that ends in its verdict in this file.
 * The caller frees the path. */
char *proof_verdict_path(const Proof *proof, const char *folder);

/* NULL if that line says "proved"; otherwise what is wrong, which the caller frees. */
char *proof_complaint(const Proof *proof, const char *folder);
