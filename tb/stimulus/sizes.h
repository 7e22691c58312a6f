/* Sizes worth testing besides a GPU's own: the smallest, odd ones, a GTX 480's and the largest. */
#pragma once

#include "tb/cosim/verilator/design.h"

typedef enum { SIZE_SMALLEST, SIZE_ODD, SIZE_FERMI, SIZE_LARGEST, SIZES } Size;

/* Keeps the policy and its constants. */
PortParams params_at_size(const PortParams *params, Size size);

bool same_size(const PortParams *a, const PortParams *b);

/* Fails if the design's module lacks a parameter in which `params` differ from its own size. */
bool design_takes_size(const Design *design, const PortParams *params, Error *error);

/* As in "48 warps, 8 blocks, 2 slots". The caller frees it. */
char *size_text(const PortParams *params);
