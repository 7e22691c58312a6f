/* The journal: how the stand-in, inside the program, reports to heddle run.
 *
 * It is a ring of binary records in shared memory, which heddle run empties while the program fills
 * it. So it has one size however long the run is, and a record that was added outlives any end of
 * the program. It needs no descriptor, and any number of processes may add to it. */
#pragma once

#include "base/digest.h"
#include "csim/counters/counters.h"
#include "csim/exec/fault.h"
#include "csim/observer.h"
#include "sw/passes/profile.h"
#include "sw/run/ledger.h"

typedef enum {
  RECORD_ARRIVAL, /* a process has loaded the stand-in, or a fork of one has begun to use it */
  RECORD_PORT,    /* a user's scheduler; the text is its file, a newline and its reference */
  RECORD_STAT,    /* a scheduler's own counter; the text is its name */
  RECORD_COVER, /* new hits of a scheduler's cover; the text is its name, a newline and its file */
  RECORD_CLOCK, /* what to add to the cycles of later blocks and spans, for the run's time */
  RECORD_BLOCK, /* blocks and spans come before the record of their kernel */
  RECORD_SPAN,
  RECORD_KERNEL,      /* the text is its name */
  RECORD_CORRECTION,  /* of the estimated counters of earlier kernels; it may wrap round */
  RECORD_COPY,        /* the text is its kind, such as "to_device" */
  RECORD_RUN_AHEAD,   /* the GPU went on, although a thread was not known to be waiting */
  RECORD_LINE,        /* the text is the kernel's name, a newline and the source file */
  RECORD_SHAPE,       /* for the profile, a launch's size; the text is the function's name */
  RECORD_BRANCH,      /* and a branch's counts */
  RECORD_LOWERED,     /* for the cache; the text is a piece of a kernel's code */
  RECORD_FAILED_CALL, /* the text is the error that the program was given */
  RECORD_REFUSAL,     /* a launch that did not run; the text says why */
  RECORD_FAULT,       /* the text explains the fault of the kernel before it */
  RECORD_FINDING,     /* of --check; the text explains it */
  RECORD_STOP,        /* Heddle ended the program; the text says why */
} RecordKind;

enum { TIMELINE_MAX_EVENTS = 2000000 }; /* of spans, and of blocks: about what Perfetto loads */

/* What a launch adds to the statistics of sampling. These add up over launches and programs. */
typedef struct {
  double variance; /* of the run's cycles */
  double doubt;    /* each stratum's variance squared, over its degrees of freedom */
  uint32_t strata;
} Uncertainty;

typedef struct {
  bool is_block_port, rules_only;
} PortRecord;

typedef struct {
  unsigned line;
  uint64_t hits;
} CoverRecord;

/* A kernel's or a copy's way through its stream. Cycles are of its program's time, which starts at
 * 0 and, unlike the GPU's clock, also passes during copies and untimed kernels. */
typedef struct {
  uint32_t stream;  /* 0 is the legacy stream; the others count in the order of their making */
  int32_t priority; /* as in CUDA: the lower goes first */
  uint64_t queued, ready; /* the program's call, and the end of all that it had to wait for */
  uint64_t start, end;    /* a kernel starts with its first block */
  uint64_t origin;        /* added to those, it gives the time of a run of several programs */
} Passage;

typedef struct {
  Passage passage;
  uint64_t bytes;
} CopyRecord;

typedef struct {
  uint64_t launch;        /* its number in the run */
  uint64_t index, parent; /* its number in its program, and that of the kernel which launched it */
  Passage passage;
  Birth process;
  Dim3 grid, block;
  uint32_t registers, blocks_per_sm, shared_bytes;
  bool is_timed, is_finished, is_from_nvcc;
  bool is_estimated; /* by sampling: it was not timed, but has cycles and all counters */
  bool has_shared;   /* the GPU with another kernel */
  bool was_held;     /* by a dispatcher that takes one kernel at a time */
  uint32_t company;  /* other kernels that were under way as it began */
  uint64_t digest;   /* of its name and shape, and its place among its thread's launches */
  uint64_t decisions, mismatches;
  uint64_t cycles, launch_cycles; /* its own; those in `counters` are its share of the GPU's */
  uint64_t alone_cycles; /* what `cycles` would be with the GPU to itself; 0 if not known */
  double parallel_seconds;
  Uncertainty uncertainty;
  Counters counters;
} KernelRecord;

static inline bool kernel_has_cycles(const KernelRecord *kernel) {
  return kernel->is_timed || kernel->is_estimated;
}

/* A stretch of one warp's life in one state. */
typedef struct {
  uint64_t launch, block, start, end;
  uint16_t sm, warp;
  WarpState state; /* STATE_ISSUED stands for every state in which it is merely taking its turn */
} SpanRecord;

/* What the warps did at one source line, in one launch. */
typedef struct {
  int line;
  PcProfile profile;
} LineRecord;

typedef struct {
  char hash[PROFILE_HASH_BYTES];
  union {
    LaunchShape shape;
    BranchProfile branch;
  };
} ProfileRecord;

typedef struct {
  Digest key, digest;   /* of the entry, and of its whole text */
  size_t offset, bytes; /* of this piece, and of the whole */
} LoweredRecord;

typedef struct {
  RecordKind kind;
  const char *text; /* NULL for none when written, and then "" when read */
  union {
    pid_t arrival;
    PortRecord port;
    CoverRecord cover;
    BlockRun block;
    SpanRecord span;
    KernelRecord kernel;
    Counters correction;
    CopyRecord copy;
    int64_t clock;
    LineRecord line;
    ProfileRecord profile;
    LoweredRecord lowered;
    Status stop;
    unsigned stat; /* its place in Counters.stats */
  };
} Record;

/* A name for a span's state. */
const char *span_state_name(WarpState state);

typedef struct Journal Journal;

/* The program's side. `name` is journal_name's; the result is NULL if that run has ended. */
Journal *journal_join(const char *name);

/* Waits if the ring is full. With a NULL journal, the record is dropped. */
void journal_add(Journal *journal, const Record *record);

Ledger *journal_ledger(Journal *journal);

/* heddle run's side. */
Journal *journal_create(Error *error);
const char *journal_name(const Journal *journal);

/* Returns when the ring is half full, after journal_wake, or in a tenth of a second. */
void journal_wait(Journal *journal);
void journal_wake(Journal *journal); /* a signal handler may call it */

/* Takes out each record that is there, and calls `visit` for it. */
void journal_drain(Journal *journal, void (*visit)(void *context, const Record *record),
                   void *context);

/* Whether any other process, or fork of one, has it. */
bool journal_is_shared(const Journal *journal);

/* Frees it. A program that is still running stops at its next launch. */
void journal_close(Journal *journal);
