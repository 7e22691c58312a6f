/* What the kernels of kernels.cu and their host agree on. Each kernel takes one ProbeArguments. */
#pragma once
#include <stdint.h>

enum {
  PROBE_LINE_BYTES = 128,
  CHASE_LOADS = 16, /* in a trip of a loop */
  READ_LOADS = 8,
  SWEEP_PARTS = 2,
  SWEEP_LOADS = 8, /* in each */
  SWEEP_THREADS = 256,
  PIPE_CHAINS = 4, /* in each thread of a kernel that fills a pipe */
};

typedef struct {
  double *a, *b, *c, *d; /* the buffers; the streams write only `a` */
  long long *cycles;     /* receives, for each block, the time of `trips` trips */
  /* A loop runs for `warm`, `lead` and then `lead + trips` trips. The last two differ by the time
   * of `trips` alone, whatever it costs to start, drain and read the clock. */
  uint32_t warm, lead, trips;
  uint32_t count; /* the elements of a stream, the lines of a chain, or the parts of a buffer */
  /* Link i of a chain is at byte `offset` of line i * stride % count. The first `linked` are
   * written, and the first bytes of the last `touched` are read before the chase. */
  uint32_t stride, offset, linked, touched;
  uint32_t is_alone; /* one block works: the only one, or else the one on SM 0 */
  uint32_t zero;     /* which no compiler can know */
} ProbeArguments;
