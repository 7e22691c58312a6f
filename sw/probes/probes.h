/* Heddle's probes, on a card or on a model of one. A probe knows only the device's attributes, its
 * clock and the time of a launch. On a card each runs for longer, and gives the median of several.
 *
 * After a failure every probe gives NAN, and prober_close reports the first. */
#pragma once
#include "sw/accelerator/accelerator.h"

typedef struct Prober Prober;

/* Takes the accelerator over. If that is NULL, so is the result, and the error is left alone. */
Prober *prober_open(Accelerator *gpu, Error *error);
bool prober_close(Prober *prober, Error *error);
const Accelerator *prober_gpu(const Prober *prober);

/* The core clock in MHz while the GPU works: the one that it states, if that is within 1%. */
double probe_clock(Prober *prober);

/* Cycles for a launch that does nothing. */
double probe_launch(Prober *prober);

/* Cycles from one empty block to the next on an SM that holds `resident` at once, or with 0 as many
 * as it can. */
double probe_blocks(Prober *prober, unsigned resident);

/* Cycles a load, as one thread chases pointers through the lines of a warm buffer, out of order. */
double probe_chase(Prober *prober, double kb);

/* The same in a small buffer, of which only the other end of each line is warm. */
double probe_other_sector(Prober *prober);

/* The same in shared memory, and with atomic adds in place of loads. */
double probe_chase_shared(Prober *prober);
double probe_chase_atomic(Prober *prober);

/* The largest buffer, in KB, in which the chase still hits the L1. */
double probe_l1_size(Prober *prober);

/* Bytes a cycle that one SM reads in words of `width` bytes, with read_shared or read_l1_WIDTH. */
double probe_read(Prober *prober, const char *kernel, unsigned width);

/* GB/s, as a block of 256 threads on each of `sms` SMs sums the same buffer again and again. */
enum { PROBE_SWEEP_UNIT_KB = 16 }; /* the buffer is rounded up to a multiple */
double probe_sweep(Prober *prober, unsigned kb, unsigned sms);

/* GB/s from and to DRAM, with a double for each thread. `resident` is as for probe_blocks. */
typedef enum {
  STREAM_INIT,
  STREAM_READ,
  STREAM_SCALE,
  STREAM_TRIAD,
  STREAM_STENCIL3,
  STREAM_STENCIL5,
  STREAM_COUNT
} Stream;

extern const char *const stream_names[STREAM_COUNT];
double probe_stream(Prober *prober, Stream stream, unsigned threads, unsigned resident);

typedef enum {
#define PIPE(name, ...) PIPE_##name,
#include "sw/probes/pipes.def"
  PIPE_COUNT
} Pipe;

/* Cycles for each operation of a warp on one SM. Each thread has one chain of dependent operations,
 * or with `fills` four. With 0 `warps`, a block is as large as any kernel's can be. */
double probe_pipe(Prober *prober, Pipe pipe, unsigned warps, bool fills);
