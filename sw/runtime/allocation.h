/* Allocating and freeing outside any stream. */
#pragma once

#include "sw/runtime/memory.h"

/* As memory_allocate, but a capture may forbid it; and it waits for queued frees if it must. */
cudaError_t allocation_make(void **pointer, size_t bytes, unsigned flags);

/* As memory_free, after waiting for all work. */
cudaError_t allocation_free(void *pointer, unsigned kinds);

/* Waits for all work, before something that it may use is taken away. */
cudaError_t allocation_quiesce(void);
