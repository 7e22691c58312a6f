/* Copies and fills: checking them, and putting them in a stream. */
#pragma once

#include "sw/runtime/stream.h"

/* Each checks a copy, and sets the task, which is a mark if there are no bytes. An extent's width
 * is in bytes. */
cudaError_t copy_box(Task *task, Box to, Box from, cudaExtent extent, cudaMemcpyKind kind);
cudaError_t copy_linear(Task *task, void *to, const void *from, size_t bytes, cudaMemcpyKind kind);
cudaError_t copy_fill(Task *task, Box box, uint32_t pattern, cudaExtent extent);

/* To a symbol from `other`, or the reverse. */
cudaError_t copy_symbol(Task *task, const void *symbol, size_t offset, void *other, size_t bytes,
                        cudaMemcpyKind kind, bool to_symbol);

/* Puts the task in the stream unless `status` is an error, and waits where CUDA would. */
cudaError_t copy_send(cudaError_t status, const Task *task, cudaStream_t stream);

/* A call that copies. `check` is one of the above, and sets `task`. */
#define COPY_CALL(stream, check) STREAM_CALL(stream, copy_send(check, &task, stream))
