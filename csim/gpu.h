/* The GPU model. It has no global state, never prints and never exits.
 *
 *   Gpu *gpu = gpu_create(&(GpuParts){.config = &config, .memory = memory});
 *   KernelRun run = {.launch = &launch, .registers = 16, .timed = true};
 *   if (gpu_run(gpu, &run, &error) == GPU_DONE) use(run.counters);
 */
#pragma once
#include "csim/config/config.h"
#include "csim/counters/counters.h"
#include "csim/exec/launch.h"
#include "csim/exec/program.h"
#include "csim/mem/mem.h"
#include "csim/observer.h"
#include "csim/occupancy.h"

typedef struct Gpu Gpu;

/* Makes the ports, and cannot fail. The GPU asks for each once, at its first timed kernel, and
 * destroys them itself. */
typedef struct Schedulers Schedulers;
struct Schedulers {
  WarpPort *(*warp)(Schedulers *self, const Gpu *gpu, const WarpParams *params, unsigned sm);
  BlockPort *(*block)(Schedulers *self, const Gpu *gpu, const BlockParams *params);
};

/* The config is copied, and has passed config_check. The other parts must outlive the GPU. */
typedef struct {
  const GpuConfig *config;
  DeviceMemory *memory;
  Schedulers *schedulers; /* NULL for the C references */
  Dram *dram;             /* NULL for the built-in model */
  Observer *observer;     /* or NULL */
  uint64_t max_cycles;    /* for all kernels together; 0 for no limit */
} GpuParts;

Gpu *gpu_create(const GpuParts *parts);
void gpu_destroy(Gpu *gpu);

typedef struct {
  /* From the caller. gpu_run fills in the launch's memory, sm_count, warps_per_sm and gather. */
  Launch *launch;
  uint32_t registers; /* per thread; gpu_run replaces it if kernel.registers is set */
  bool timed;         /* false for the functional engine */

  /* From gpu_run, also when the kernel ends early. */
  uint32_t blocks_per_sm;
  Counters counters;
  const PcProfile *profile; /* by PC, until the next gpu_run; NULL unless timed */
} KernelRun;

typedef enum {
  GPU_DONE,
  GPU_NO_ROOM, /* a block or the grid is too large, and nothing ran; the error says why */
  GPU_FAULT,   /* launch->fault explains it */
  GPU_STUCK,   /* a deadlock, an endless wait or max_cycles; the error explains it */
  GPU_STOPPED, /* a port's step returned false, and its maker knows why */
} GpuOutcome;

/* Runs a kernel to its end. After any outcome but the first two, run no other. */
GpuOutcome gpu_run(Gpu *gpu, KernelRun *run, Error *error);

/* Between kernels: moves the clock on, past cycles that the run has spent on other GPUs. */
void gpu_skip_to(Gpu *gpu, uint64_t cycle);

/* For blocks of `threads` threads, as gpu_run would place them. */
Occupancy gpu_occupancy(const Gpu *gpu, const Kernel *kernel, uint32_t threads, uint32_t registers,
                        uint64_t dynamic_shared_bytes);

/* Call it before kernels that have run are freed. Code that is loaded later is then in no cache. */
void gpu_forget_kernels(Gpu *gpu);

/* Call it before the host touches device memory. */
void gpu_host(Gpu *gpu, MemHostAction action, uint64_t address, uint64_t size);

/* Where the run is. The pointer stays valid, and current, as long as the GPU. */
typedef struct {
  uint64_t cycle;     /* from the start of the run */
  uint64_t launch;    /* the running Launch's number */
  const char *kernel; /* its name in the PTX */
} GpuMoment;

const GpuMoment *gpu_moment(const Gpu *gpu);

/* For waveforms: an SM's warps in the cycle for which its port has just answered `out`. */
typedef struct {
  uint8_t state[WARP_MAX_WARPS]; /* a WarpState */
  uint32_t pc[WARP_MAX_WARPS];
} SmView;

void gpu_view_sm(const Gpu *gpu, unsigned sm, const WarpOut *out, SmView *view);
