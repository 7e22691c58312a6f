/* A design's mutants: each is one mutation of one of its sources.
 *
 * Any number of them go into one copy of the design, each behind its number on the harness's
 * selector, so that one build serves them all. The copy keeps every line where it was. */
#pragma once

#include "tb/cosim/verilator/design.h"
#include "tb/cosim/verilator/shim.h"
#include "tb/signoff/mutations.h"

typedef struct {
  const char *path; /* the design's */
  char *text;
  Mutation *mutations;
} MutableFile;

typedef struct {
  const MutableFile *file;
  const Mutation *mutation;
  unsigned line, site_line; /* where the change starts, and where its site does */
} Mutant;

/* The arrays are stb_ds's. */
typedef struct {
  MutableFile *files;
  Mutant *all; /* by file, and then by site */
} Mutants;

/* In a user's design, the files of Heddle's library are left alone. Leaves `mutants` to be freed.
 */
bool mutants_find(Mutants *mutants, const Design *design, Error *error);
void mutants_free(Mutants *mutants);

/* Whether a file of a user's design is one of Heddle's. */
bool is_library_file(const Design *design, const char *path);

/* The lines that change, as a unified diff. The caller frees it. */
char *mutant_diff(const Mutant *mutant);

/* These two write a copy of the design's sources under `folder`. The copy borrows from `design`,
 * and is freed with design_copy_free even on failure. `design` may be of another size than the one
 * in which the mutants were found.
 *
 * Of `chosen`, which are indices into `all` in rising order, number i is selected by i + 1. Those
 * that Verilator refuses, such as one in a function that a parameter calls, are set to -1. The
 * result is the copy's variant, or NULL. */
const Shim *mutants_combine(const Mutants *mutants, int *chosen, size_t count, const Design *design,
                            const char *folder, Design *copy, Error *error);
bool mutant_apply(const Mutant *mutant, const Design *design, const char *folder, Design *copy,
                  Error *error);
void design_copy_free(Design *copy);
