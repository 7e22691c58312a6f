/* The calls that a kernel makes to CUDA's device runtime, to launch other kernels. Whoever made the
 * launch serves them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* They have nvcc's names, which start with this. */
#define DEVICE_CALL_PREFIX "__cudaCDP2"

enum { DEVICE_CALL_MAX_ARGUMENTS = 6 };

typedef union {
  uint64_t number;
  uint32_t words[4]; /* of a structure, such as a dim3 */
} DeviceArgument;

/* One thread's call. */
typedef struct {
  const char *name; /* without the prefix */
  DeviceArgument arguments[DEVICE_CALL_MAX_ARGUMENTS];
  uint64_t block;
  unsigned thread;

  /* From the server. */
  uint64_t result;
  uint64_t answer;       /* to store where the first argument points, */
  unsigned answer_bytes; /* unless this is 0 */
} DeviceCall;
