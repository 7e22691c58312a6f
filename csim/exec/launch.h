/* One launch of a kernel, and the functional engine that runs it without timing. */
#pragma once

#include "csim/exec/arena.h"
#include "csim/exec/device_call.h"
#include "csim/exec/fault.h"
#include "csim/exec/kernel.h"
#include "csim/exec/memory.h"
#include "csim/exec/texture.h"

enum { LAUNCH_MAX_THREADS = 1024, LAUNCH_MAX_STACK_BYTES = 512 << 10 };

typedef struct Checker Checker;
typedef struct Crew Crew;

/* The caller fills in the first part and zeroes the rest. It has already refused what the GPU
 * would: an empty grid, too many threads, too much shared memory. */
typedef struct Launch {
  const Kernel *kernel;
  Dim3 grid, block;
  unsigned dynamic_shared_bytes;
  const uint8_t *parameters; /* kernel->parameter_bytes of them */
  DeviceMemory *memory;
  const TextureTable *textures; /* or NULL */
  Arena *arena;                 /* or NULL; for its blocks */
  Checker *checker;             /* or NULL; only the functional engine takes one */
  struct Tracker *tracker;      /* the same */
  bool is_watched; /* the host may be looking at memory, so nothing may be written and undone */
  unsigned sm_count, warps_per_sm;
  unsigned clock_mhz;    /* for %globaltimer; with 0, a cycle is a nanosecond */
  uint64_t number;       /* %gridid */
  uint64_t grid_barrier; /* %envreg1 and 2: the address of a cooperative launch's 8 zeroed bytes */

  /* The callbacks may be NULL. `print` receives the text of each thread's printf. `gather` is
   * called before memory is used behind the caches' back (by printf, textures and surfaces),
   * and must bring that range up to date in `memory` and leave no cached copy. It can be left out
   * for a kernel that only reads so, where no cache owns a word. */
  void *context;
  void (*print)(void *context, const char *text, size_t length);
  void (*serve)(void *context, DeviceCall *call); /* without it, each call returns 0 */
  void *gather_context;
  void (*gather)(void *gather_context, uint64_t address, uint64_t bytes);

  uint64_t clock; /* what %clock64 reads; the engine advances it */

  /* Results. */
  uint64_t warp_instructions, thread_instructions;
  bool has_read_clock;
  BranchCount
      *branches; /* the kernel's own; but a part may be given others, to be added to those */

  /* Private. */
  struct Block *blocks; /* those started and not finished */
  uint64_t changes;     /* grows when memory changes, or a warp starts or ends */
  struct Launch *whole, *next_part;
  uint64_t changes_seen, gathered_textures[16];
  unsigned stuck_looks;
  struct LaunchOrder *order; /* with a checker */
  Allocation reached[2][64]; /* what the load, or the store, at each PC last used */

  Fault fault; /* a result too */
} Launch;

/* A part is a private copy of a launch, so that a thread can run some of its blocks beside others'.
 * It has its own clock, counts and fault, and knows only of the changes that it makes itself. Only
 * a kernel that is not `is_exclusive` may have parts, which end after their blocks. */
Launch *launch_add_part(Launch *whole);
void launch_collect(Launch *whole); /* moves their counts and changes to the whole */
void launch_end_parts(Launch *whole);

/* The whole, and then its parts. */
#define FOR_EACH_PART(part, whole) for (const Launch *part = (whole); part; part = part->next_part)

bool launch_has_blocks(const Launch *whole); /* that have started and not finished */
void launch_forget_reach(Launch *whole);     /* after an allocation is freed */

static inline uint64_t dim3_count(Dim3 d) { return (uint64_t)d.x * d.y * d.z; }

/* Runs a launch to its end, or until it has run `limit` more warp instructions and can pause. */
typedef struct Functional Functional;

typedef enum { FUNCTIONAL_DONE, FUNCTIONAL_PAUSED, FUNCTIONAL_FAULT } FunctionalStatus;

/* Blocks run one at a time, except that up to `resident_blocks` are started while they wait for
 * one another. */
Functional *functional_create(Launch *launch, unsigned resident_blocks);
void functional_use_crew(Functional *engine, Crew *crew); /* which changes no result */
FunctionalStatus functional_run(Functional *engine, uint64_t limit);
void functional_destroy(Functional *engine);

/* Memory has changed behind the launch's back, so its warps may no longer be waiting. */
static inline void launch_note_change(Launch *launch) { launch->changes++; }

/* Looks for an endless wait; call it at intervals long enough for any warp that can run to have
 * done so, such as 100,000 cycles. It is true when, over the last few looks, no memory changed and
 * every live warp either did nothing or kept returning to the same PC with the same registers.
 * launch->fault then lists what each warp waits for. */
bool launch_is_stuck(Launch *launch);
