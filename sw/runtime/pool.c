#include "sw/runtime/pool.h"

#include "sw/runtime/handle.h"
#include "sw/runtime/memory.h"

enum { RESERVE_UNIT = 2 << 20 };

typedef struct {
  void *key;
  size_t bytes;
  MemoryPool *pool; /* NULL if it has none, or no longer */
  unsigned holds;
  bool is_live;
  uint32_t spare_in; /* the stream whose free of it is queued, or NO_STREAM */
} Lease;

static MemoryPool default_pool = {.reuse = {1, 1, 1}}, graph_pool = {.threshold = UINT64_MAX};
static MemoryPool **pools; /* stb_ds array: the program's own */
static Lease *leases;      /* stb_ds map */
static void **spares;      /* stb_ds array: the leases that have a `spare_in` */

MemoryPool *pool_default(void) { return &default_pool; }
MemoryPool *pool_of_graphs(void) { return &graph_pool; }

MemoryPool *pool_create(uint64_t most_bytes) {
  MemoryPool *pool = handle_create(HANDLE_POOL, sizeof *pool);
  *pool = (MemoryPool){most_bytes, .reuse = {1, 1, 1}};
  arrput(pools, pool);
  return pool;
}

bool pool_is(const MemoryPool *pool) {
  return pool == &default_pool || handle_is(HANDLE_POOL, pool);
}

void pool_destroy(MemoryPool *pool) {
  for (size_t i = 0; i < hmlenu(leases); i++)
    if (leases[i].pool == pool) leases[i].pool = NULL;
  for (size_t i = 0; i < arrlenu(pools); i++)
    if (pools[i] == pool) arrdelswap(pools, i);
  handle_destroy(HANDLE_POOL, pool);
}

static uint64_t in_units(uint64_t bytes) { return bytes + -bytes % RESERVE_UNIT; }

void pool_trim(MemoryPool *pool, uint64_t kept_bytes) {
  if (pool->reserved > kept_bytes) pool->reserved = in_units(MAX(pool->used, kept_bytes));
}

cudaError_t pools_after_wait(cudaError_t status) {
  pool_trim(&default_pool, default_pool.threshold);
  for (size_t i = 0; i < arrlenu(pools); i++) pool_trim(pools[i], pools[i]->threshold);
  return status;
}

static Lease *lease_at(const void *pointer) {
  return leases ? hmgetp_null(leases, (void *)pointer) : NULL;
}

bool lease_exists(const void *pointer) { return lease_at(pointer); }
bool lease_is_live(const void *pointer) { return lease_at(pointer) && lease_at(pointer)->is_live; }
bool lease_is_of_graph(const void *pointer) {
  return lease_at(pointer) && lease_at(pointer)->pool == &graph_pool;
}

void lease_hold(void *pointer) { lease_at(pointer)->holds++; }

static void withdraw_spare(Lease *lease) {
  if (lease->spare_in == NO_STREAM) return;
  size_t place = 0;
  while (spares[place] != lease->key) place++;
  arrdelswap(spares, place);
  lease->spare_in = NO_STREAM;
}

/* The lowest, as a free and a fresh allocation would give. */
static Lease *find_spare(size_t bytes, const MemoryPool *pool, uint32_t stream) {
  Lease *best = NULL;
  for (size_t i = 0; i < arrlenu(spares); i++) {
    Lease *lease = lease_at(spares[i]);
    if (lease->spare_in == stream && lease->bytes == bytes && lease->pool == pool &&
        (!best || lease->key < best->key))
      best = lease;
  }
  return best;
}

cudaError_t lease_create(void **pointer, size_t bytes, MemoryPool *pool, uint32_t stream) {
  if (pool->most_bytes && bytes > pool->most_bytes - pool->used) return cudaErrorMemoryAllocation;
  Lease *spare = find_spare(bytes, pool, stream);
  if (spare) {
    withdraw_spare(spare);
    spare->holds++;
    *pointer = spare->key;
    return cudaSuccess;
  }
  cudaError_t status = memory_allocate(pointer, bytes, MEMORY_POOLED);
  if (!status) hmputs(leases, ((Lease){*pointer, bytes, pool, 1, .spare_in = NO_STREAM}));
  return status;
}

void lease_adopt(void *pointer) {
  hmputs(leases, ((Lease){pointer, .holds = 1, .is_live = true, .spare_in = NO_STREAM}));
}

void lease_release(void *pointer) {
  Lease *lease = lease_at(pointer);
  if (--lease->holds) return;
  withdraw_spare(lease);
  (void)hmdel(leases, pointer);
  memory_free(pointer, MEMORY_POOLED | MEMORY_DEVICE | MEMORY_MANAGED);
}

void lease_begin(void *pointer) {
  Lease *lease = lease_at(pointer);
  MemoryPool *pool = lease->pool;
  if (lease->is_live) return;
  lease->is_live = true;
  lease->holds++;
  pool->used += lease->bytes;
  pool->used_high = MAX(pool->used_high, pool->used);
  pool->reserved = MAX(pool->reserved, in_units(pool->used));
  pool->reserved_high = MAX(pool->reserved_high, pool->reserved);
}

bool lease_end(void *pointer) {
  if (!lease_is_live(pointer)) return false;
  Lease *lease = lease_at(pointer);
  lease->is_live = false;
  if (lease->pool) lease->pool->used -= lease->bytes;
  return true;
}

static void free_in_order(void *pointer) {
  if (lease_at(pointer)->holds > 1) memory_renew(pointer);
  lease_release(pointer);
}

Task lease_free_task(void *pointer, uint32_t stream) {
  Lease *lease = lease_at(pointer);
  if (stream != NO_STREAM && lease->pool && lease->pool != &graph_pool) {
    lease->spare_in = stream;
    arrput(spares, pointer);
  }
  return (Task){TASK_ACTION, .action = {free_in_order, pointer}};
}
