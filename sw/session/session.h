/* The simulation inside a program's process: the GPU, and the co-simulation behind its ports. It
 * reports to the journal. Started without heddle run, it uses the defaults and prints the summary
 * itself. It knows nothing of CUDA's API. flight.h runs kernels on it. */
#pragma once

#include "sw/run/summary.h"
#include "sw/session/optimizer.h"
#include "sw/session/sampler.h"
#include "sw/session/watch.h"
#include "tb/systemc/systemc.h"

typedef struct {
  RunOptions options;
  DeviceMemory *memory;
  TextureTable textures;
  Gpu *gpu;
  Checker *checker;        /* NULL without --check */
  uint64_t now;            /* the program's time in cycles, as in Passage */
  struct Flight **flights; /* stb_ds array: the kernels that are under way, oldest first */
  bool is_watched;         /* a thread of the program is running, and can see the kernels' memory */

  /* Private, to this module and flight.c. */
  Cosim *cosim;     /* NULL under the functional engine */
  Systemc *systemc; /* NULL under the others */
  GpuParts parts;
  Watch *watch;
  LaunchSampler *sampler; /* NULL until --sample needs it */
  pid_t sampling_process;
  Cover *covers_sent;
  Summary summary; /* of this process alone */
  Optimizer optimizer;
  Profile unsent;           /* what the journal has yet to hear of the profile */
  uint64_t queued;          /* launches */
  uint64_t time_told;       /* how much of `now` the ledger has */
  uint64_t others_launches; /* of the programs that ran before this stretch */
  int64_t clock_told;       /* the last RECORD_CLOCK */
  uint32_t last_stream;     /* of a launch */
  uint64_t last_mixed; /* the index of the last launch that was queued beside another stream's */
  unsigned timed_alone;
  double started;
  bool has_faulted;
} Session;

/* Tells heddle run that the stand-in is in the process. */
void session_announce(void);

Session *session_open(Error *error);

void session_record(Session *session, const Record *record);

/* Sets the origin of a passage that has just ended. */
void session_place(Session *session, Passage *passage);

/* Where there are no cycles to count, the warp instructions that --max-cycles allows. */
uint64_t session_instruction_limit(const Session *session);

/* Counts a call that returned an error to the program, since many programs never look. */
void session_note_failure(Session *session, const char *reason);

/* Counts a launch that did not run. */
void session_note_refusal(Session *session, const char *reason);

typedef struct {
  const char *name;       /* for people; it lasts as long as the session */
  const Program *program; /* in which it is loaded */
  uint32_t registers, local_bytes;
  bool is_from_nvcc;
} KernelInfo;

/* Sets what the code that will run needs: its local memory, and its registers unless ptxas's count
 * is there. */
bool session_measure(Session *session, const Kernel *kernel, KernelInfo *info, Error *error);

/* Call it before kernels are unloaded. After a fault it also makes the GPU fit to run again. */
void session_reset(Session *session);

/* Call it once, at exit. */
bool session_finish(Session *session, Error *error);

/* Reports the error, stops the run and ends the process with the error's status. The session may be
 * NULL. */
_Noreturn void session_stop(Session *session, Error *error);

static inline size_t session_memory_bytes(const Session *session) {
  return (size_t)session->options.config.gpu_memory_mb << 20;
}
