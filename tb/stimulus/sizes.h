/* Sizes worth testing besides a GPU's own: the smallest, odd ones and the largest. */
#pragma once

#include "tb/cosim/port/port.h"

typedef enum { SIZE_SMALLEST, SIZE_ODD, SIZE_LARGEST, SIZES } Size;

/* Keeps the policy and its constants. */
PortParams params_at_size(const PortParams *params, Size size);

/* As in "48 warps, 8 blocks, 2 slots". The caller frees it. */
char *size_text(const PortParams *params);
