/* The device's global memory: one flat range of addresses, whose pages cost nothing until touched.
 *
 * Addresses depend only on the order of allocations and frees. New memory reads as zero.
 *
 * A kernel's store or atomic must fall inside an allocation, rounded up to DEVICE_ALIGNMENT. A load
 * may stray DEVICE_LOAD_SLACK outside one, because hardware checks only pages and well-known
 * benchmarks rely on that. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "csim/exec/addresses.h"

typedef struct DeviceMemory DeviceMemory;
typedef struct Mappings Mappings;

/* `capacity` bounds the sum of the allocations. With `is_unified`, each device address is also
 * the host pointer to the same byte; a process can have only one such memory at a time. */
DeviceMemory *device_create(uint64_t capacity, bool is_unified, Error *error);
void device_destroy(DeviceMemory *memory);

/* Each returns 0 when there is no room, on the device or in the process. */
uint64_t device_allocate(DeviceMemory *memory, uint64_t bytes);
uint64_t device_allocate_flagged(DeviceMemory *memory, uint64_t bytes, unsigned flags);
/* Returns false unless `base` is the start of an allocation. */
bool device_free(DeviceMemory *memory, uint64_t base);

/* The allocation that holds `address`, with its size as requested. */
bool device_find(const DeviceMemory *memory, uint64_t address, Allocation *found);
uint64_t device_bytes_used(const DeviceMemory *memory);

/* The same search, which gives the allocation's flags, or 0 if there is none. */
unsigned device_flags(const DeviceMemory *memory, uint64_t address, Allocation *found);
void device_set_flags(DeviceMemory *memory, uint64_t address, unsigned flags);

/* Frees every allocation that has any of these flags. */
void device_free_flagged(DeviceMemory *memory, unsigned flags);

/* Bounds the sum of the DEVICE_HEAP allocations, which at first only the capacity does. */
void device_limit_heap(DeviceMemory *memory, uint64_t bytes);

/* The host's memory that kernels may use besides; see mappings.h. For unified memory only. */
Mappings *device_mappings(DeviceMemory *memory);

/* A range around `address` that a kernel may read, or write; empty if the address is wild. */
Allocation device_reach(const DeviceMemory *memory, uint64_t address, bool writes);

/* Where an address is stored, unchecked. Consecutive addresses are consecutive bytes. */
uint8_t *device_bytes(const DeviceMemory *memory, uint64_t address);
