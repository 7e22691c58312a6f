/* Where the device's addresses lie, and ranges of them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { DEVICE_ALIGNMENT = 256, DEVICE_LOAD_SLACK = 1 << 20 };

/* Every address is in [BASE, BASE + SPAN). ThreadSanitizer keeps the usual place for itself. */
#ifdef __SANITIZE_THREAD__
#define DEVICE_BASE UINT64_C(0x1000000000)
#else
#define DEVICE_BASE UINT64_C(0x200000000000)
#endif
#define DEVICE_SPAN (UINT64_C(1) << 36)

/* The flags of an allocation or a mapping. */
enum {
  DEVICE_SHARED = 1,    /* the host uses it directly, with no call to warn the caches */
  DEVICE_HEAP = 2,      /* a kernel's malloc made it */
  DEVICE_READ_ONLY = 4, /* a mapping that kernels may not write */
  DEVICE_OWN_FLAGS = 8  /* this and the higher bits are the caller's */
};

typedef struct {
  uint64_t base, bytes;
} Allocation;

static inline bool allocation_holds(Allocation allocation, uint64_t address, uint64_t bytes) {
  return bytes <= allocation.bytes && address - allocation.base <= allocation.bytes - bytes;
}

static inline uint64_t device_padded(uint64_t bytes) {
  return (bytes + DEVICE_ALIGNMENT - 1) & ~(uint64_t)(DEVICE_ALIGNMENT - 1);
}
