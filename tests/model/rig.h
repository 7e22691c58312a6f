/* A small GPU and a few kernels, to be submitted side by side. */
#pragma once
#include "csim/gpu.h"

enum { SMS = 4, BUFFER_BYTES = 1 << 20, MAX_KERNELS = 40 };

typedef struct {
  Launch launch;
  KernelRun run;
  uint64_t parameters[2];
} Submitted;

typedef struct {
  GpuConfig config;
  PtxModule *module;
  DeviceMemory *memory;
  Program *program;
  Gpu *gpu;
  uint64_t buffer;
  bool is_timed;
  Submitted *kernels;
  size_t count, ended;
  Error error;
} Rig;

/* The default GPU with SMS SMs, and then the settings. `parts` gives its schedulers and threads. */
Rig rig_start(BlockPolicy policy, const char *const *settings, size_t count, GpuParts parts);
void rig_end(Rig *rig);

/* `work` computes, `walk` loads and meets at barriers, and `tally` adds one to each thread's word.
 * `await` polls the first word until it reaches its argument, which `raise` stores there.
 * `race` reads and writes the others' words in no order, and in the end strays if its count is odd.
 */
typedef struct {
  const char *name;
  uint32_t blocks, threads, count;
  uint64_t offset;
  uint8_t priority;
} Shape;

const KernelRun *rig_submit(Rig *rig, Shape shape);

/* Runs until all kernels have ended or none can, in steps of at most `stride` cycles. */
GpuOutcome rig_run(Rig *rig, uint64_t stride);

uint32_t *rig_words(const Rig *rig);
