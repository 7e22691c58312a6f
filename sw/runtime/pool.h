/* Memory pools, and the leases on their memory.
 *
 * An allocation gets its address and its memory in the call, and gives them back when its stream
 * reaches the free. Until then only that stream may have them again. What a pool is said to reserve
 * is a count: it holds no memory that is not leased. */
#pragma once

#include "sw/runtime/task.h"

typedef struct CUmemPoolHandle_st {
  uint64_t most_bytes; /* or 0 */
  uint64_t threshold, reserved, reserved_high, used, used_high;
  int reuse[3]; /* the three policies, which are only remembered */
} MemoryPool;

MemoryPool *pool_default(void);
MemoryPool *pool_of_graphs(void);
MemoryPool *pool_create(uint64_t most_bytes);
bool pool_is(const MemoryPool *pool);
void pool_destroy(MemoryPool *pool); /* its leases outlive it */
void pool_trim(MemoryPool *pool, uint64_t kept_bytes);

/* Trims each pool to its threshold, as CUDA does in a wait, and returns `status`. */
cudaError_t pools_after_wait(cudaError_t status);

/* A lease lasts while anything holds it: a graph's node, or its being live, which it is from an
 * allocation to its free in the program's order. The caller holds the one that it makes. `stream`
 * is the number of the stream whose queued frees may serve. */
cudaError_t lease_create(void **pointer, size_t bytes, MemoryPool *pool, uint32_t stream);
void lease_adopt(void *pointer); /* a live one, for memory that no pool made */
bool lease_exists(const void *pointer);
bool lease_is_of_graph(const void *pointer);
bool lease_is_live(const void *pointer);
void lease_hold(void *pointer);
void lease_release(void *pointer);

void lease_begin(void *pointer);

/* Fails if it is not live. Otherwise the caller is left with the hold that being live had. */
bool lease_end(void *pointer);

/* The task that releases that hold. Unless `stream` is NO_STREAM, it may use the memory again. */
#define NO_STREAM UINT32_MAX
Task lease_free_task(void *pointer, uint32_t stream);
