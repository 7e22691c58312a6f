/* The host's pages behind device memory. Addresses are taken from the system only while something
 * is near them, so a process under a limit on its size pays for no more than it allocates. */
#pragma once

#include "base/error.h"
#include "csim/exec/addresses.h"

typedef struct {
  uint8_t *start;  /* of DEVICE_SPAN bytes, far from where the system puts anything */
  uint64_t *users; /* of each chunk */
} Pages;

/* With `is_unified`, the start is DEVICE_BASE. */
bool pages_open(Pages *pages, bool is_unified, Error *error);
void pages_close(Pages *pages);

/* Ranges are in device addresses, and may overlap. Holding fails if the system has no room. */
bool pages_hold(Pages *pages, Allocation range);
void pages_release(Pages *pages, Allocation range);

/* Zeroes a range that is held. */
void pages_clear(const Pages *pages, Allocation range);
