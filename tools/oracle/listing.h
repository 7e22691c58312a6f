/* A kernel's machine instructions, from nvdisasm or from lowering, in one form for comparing. */
#pragma once

#include "csim/ptx/ptx.h"

typedef struct {
  int *reads, *writes; /* stb_ds arrays of registers */
  int target;          /* of a branch, or PTX_NONE */
  int words;           /* that it loads or stores, but for constants */
  bool is_global_load;
} Listed;

/* Each returns an stb_ds array. The first is NULL if the kernel is not in the text, and leaves out
 * the subroutines that follow it, which hold the slow paths of divisions and the like. */
Listed *listing_of_sass(const char *text, const char *kernel, int *registers);
Listed *listing_of_lowered(const PtxFunction *kernel);
void listing_free(Listed *listing);

typedef struct {
  int length;
  bool has_loop;
  /* Instructions for each word that is loaded or stored, in the innermost loop with the most such
   * words; or 0. Unrolling leaves this comparable. */
  double loop_cost;
  double load_distance; /* the mean, in instructions, from a global load to its first use; or 0 */
} Summary;

Summary summarise(const Listed *listing);
