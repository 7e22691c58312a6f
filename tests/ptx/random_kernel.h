/* Random PTX kernels that are free of races, so that every correct way to run or rewrite one leaves
 * the same memory. They mix arithmetic of every type with uniform and divergent branches, loops,
 * jumps out of them, calls, barriers, and pointers that alias. Some loads fault unless guarded. */
#pragma once

#include "sw/passes/profile.h"

/* The buffer holds a table that is only read, then a sum, then a slice for each thread. */
enum {
  RANDOM_BLOCKS = 2,
  RANDOM_THREADS = 64,
  RANDOM_TABLE_BYTES = 1024,
  RANDOM_SLICE_BYTES = 256,
  RANDOM_BUFFER_BYTES =
      RANDOM_TABLE_BYTES + (1 + RANDOM_BLOCKS * RANDOM_THREADS) * RANDOM_SLICE_BYTES
};

/* A module with the kernel `random`. The caller frees the text. */
char *random_kernel_text(uint64_t seed);

typedef struct {
  uint64_t input_seed;
  bool use_vectors;
  Profile *profile; /* receives the branch counts; or NULL */
} RandomRun;

/* Runs the kernel on random input, and gives the buffer that it leaves. */
bool random_kernel_run(const PtxModule *module, RandomRun run, uint8_t buffer[RANDOM_BUFFER_BYTES],
                       Error *error);

/* How many kernels a test tries: $KERNELS, else `usual`. */
uint64_t random_kernel_count(uint64_t usual);
