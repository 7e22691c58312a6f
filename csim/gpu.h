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
  bool in_cycle_order; /* the ports must be stepped on the caller's thread, cycle by cycle */
};

/* The config is copied, and has passed config_check. The other parts must outlive the GPU. */
typedef struct {
  const GpuConfig *config;
  DeviceMemory *memory;
  Schedulers *schedulers; /* NULL for the C references */
  Dram *dram;             /* NULL for the built-in model */
  Observer *observer;     /* or NULL */
  uint64_t max_cycles;    /* for all kernels together; 0 for no limit */
  unsigned threads;       /* of the host, at most; 0 means 1. They change no result. */
} GpuParts;

Gpu *gpu_create(const GpuParts *parts);
void gpu_destroy(Gpu *gpu);

/* An empty GPU on the same memory, with this one's clock and L2, and the C references. This one's
 * L1s give up what they own. */
Gpu *gpu_create_alike(Gpu *gpu);

typedef struct {
  /* From the caller. The GPU fills in the launch's memory, sm_count, warps_per_sm, gather and
   * arena. */
  Launch *launch;
  uint32_t registers;  /* per thread; replaced if kernel.registers is set */
  bool timed;          /* false for the functional engine, which takes no cycles */
  bool warms;          /* an untimed one leaves its lines in the L2 */
  uint8_t priority;    /* the higher goes first; below GPU_PRIORITIES */
  uint8_t stream;      /* any tag that is the same for the launches of one stream */
  bool is_cooperative; /* its blocks must all be resident at once */

  /* From the GPU, also when the kernel ends early. */
  uint32_t blocks_per_sm;
  uint64_t start, first_block, end; /* the cycles of gpu_submit, of its first block, and after it */
  bool was_held; /* it waited for another, since the dispatcher takes one kernel at a time */

  /* Those of overlapping kernels add up to the GPU's. So what belongs to no one kernel (cycles,
   * launch_cycles, empty SMs' stall_idle, static energy and the schedulers' own counters) goes to
   * the next that ends, and `cycles` is end - start only for a kernel that runs alone. */
  Counters counters;
  const PcProfile *profile; /* by PC, until the next kernel ends; NULL unless timed */
  double parallel_seconds;  /* of the host's work, what unlimited threads would do side by side */
} KernelRun;

enum { GPU_PRIORITIES = 8 };

typedef enum {
  GPU_DONE,
  GPU_NO_ROOM, /* a block or the grid is too large, and nothing ran; the error says why */
  GPU_FAULT,   /* launch->fault explains it */
  GPU_STUCK,   /* a deadlock, an endless wait or max_cycles; the error explains it */
  GPU_STOPPED, /* a port's step returned false, and its maker knows why */
  GPU_PAUSED,  /* no kernel has ended yet */
  GPU_WAITING, /* every warp waits for another, or for memory to change; the error lists them */
} GpuOutcome;

/* Runs a kernel to its end, on a GPU that holds no other. Waiting counts as GPU_STUCK. After any
 * outcome but the first two, run no other. */
GpuOutcome gpu_run(Gpu *gpu, KernelRun *run, Error *error);

/* Whether gpu_submit would take it. It sets only the run's registers and blocks_per_sm. */
bool gpu_admits(const Gpu *gpu, KernelRun *run, Error *error);

/* Starts a kernel's launch in the present cycle, beside any number of others. It returns GPU_DONE
 * or GPU_NO_ROOM. The run and its launch must stay in place until the GPU hands them back. */
GpuOutcome gpu_submit(Gpu *gpu, KernelRun *run, Error *error);

/* For a GPU that holds a kernel: runs until one ends, and hands it back with GPU_DONE. Or else
 * *ended is NULL, and the outcome is:
 * - GPU_PAUSED, at the start of cycle `until`, after gpu_interrupt, or after a stretch of untimed
 *   instructions. It takes no other time than the kernels' own, so pausing changes no result.
 * - GPU_WAITING. Go on after changing memory or submitting a kernel, or else call gpu_abort.
 * - GPU_FAULT, GPU_STUCK or GPU_STOPPED, after which only gpu_abort may follow. */
GpuOutcome gpu_advance(Gpu *gpu, uint64_t until, KernelRun **ended, Error *error);

/* For a launch's callbacks: makes gpu_advance return after the present cycle. */
void gpu_interrupt(Gpu *gpu);

/* Ends a kernel where it is and hands it back, one that has faulted first. Call it until it returns
 * NULL. The GPU then runs no more timed kernels. */
KernelRun *gpu_abort(Gpu *gpu);

/* The clock stands still while the GPU holds no timed kernel. This moves it on, past cycles that
 * the run has spent on other GPUs. */
void gpu_skip_to(Gpu *gpu, uint64_t cycle);

/* For blocks of `threads` threads, as gpu_run would place them. */
Occupancy gpu_occupancy(const Gpu *gpu, const Kernel *kernel, uint32_t threads, uint32_t registers,
                        uint64_t dynamic_shared_bytes);

/* Call it before kernels that have run are freed. Code that is loaded later is then in no cache. */
void gpu_forget_kernels(Gpu *gpu);

/* Call it before the host touches device memory, whether or not kernels are under way. */
void gpu_host(Gpu *gpu, MemHostAction action, uint64_t address, uint64_t size);

/* Where the run is. The pointer stays valid, and current, as long as the GPU. */
typedef struct {
  uint64_t cycle;     /* from the start of the run */
  uint64_t launch;    /* the number of the Launch that started last, among those under way */
  const char *kernel; /* its name in the PTX */
} GpuMoment;

const GpuMoment *gpu_moment(const Gpu *gpu);

/* The same for an SM's port, during its step. The dispatcher's port goes by gpu_moment. */
const GpuMoment *gpu_sm_moment(const Gpu *gpu, unsigned sm);

/* For waveforms: an SM's warps in the cycle for which its port has just answered `out`. */
typedef struct {
  uint8_t state[WARP_MAX_WARPS]; /* a WarpState */
  uint32_t pc[WARP_MAX_WARPS];
} SmView;

void gpu_view_sm(const Gpu *gpu, unsigned sm, const WarpOut *out, SmView *view);
