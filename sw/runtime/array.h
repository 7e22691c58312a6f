/* CUDA arrays: device memory in rows and slices, with no gaps. */
#pragma once

#include "sw/runtime/task.h"

struct cudaArray {
  void *texels;
  cudaChannelFormatDesc format;
  cudaExtent extent; /* as the program gave it, with 0 for a dimension that it lacks */
  unsigned flags;
  size_t texel_bytes, pitch, rows, slices; /* the last two are at least 1 */
};

/* The number of channels of a format that textures can have, or else 0. */
unsigned format_channels(const cudaChannelFormatDesc *format);

/* As copy_box, for the copy whose ends may be arrays. */
cudaError_t copy_3d(Task *task, const cudaMemcpy3DParms *copy);
