/* The table of `make signoff`, from the figures that the steps and the proofs left. */
#pragma once

#include "tb/formal/prove/list.h"

typedef struct {
  const char *folder; /* holds POLICY/STEP.txt */
  const char *const *policies, *const *steps;
  size_t policy_count, step_count;
  /* NULL for the quick run, whose mutants are also too few to hold to a percentage. */
  const char *proofs_folder;
  const Proof *proofs;
} Campaign;

/* Prints each file that the table needs, for make. */
void table_print_targets(const Campaign *campaign);

/* Prints it as Markdown, and then a line for each goal that was missed. Returns whether all are
 * met. */
bool table_print(const Campaign *campaign);
