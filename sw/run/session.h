/* The simulation inside a program's process: the GPU, and the co-simulation behind its ports. It
 * reports to the journal. Started without heddle run, it uses the defaults and prints the summary
 * itself. It knows nothing of CUDA's API. */
#pragma once

#include "sw/run/optimizer.h"
#include "sw/run/summary.h"
#include "sw/run/watch.h"
#include "tb/systemc/systemc.h"

typedef struct {
  RunOptions options;
  DeviceMemory *memory;
  TextureTable textures;
  Gpu *gpu;
  double milliseconds; /* simulated time, for events */

  /* Private. */
  Cosim *cosim;     /* NULL under the functional engine */
  Systemc *systemc; /* NULL under the others */
  GpuParts parts;
  Watch *watch;
  Cover *covers_sent;
  Summary summary; /* of this process alone */
  Optimizer optimizer;
  Profile unsent; /* what the journal has yet to hear of the profile */
  double started;
  bool has_faulted;
} Session;

/* Tells heddle run that the stand-in is in the process. */
void session_announce(void);

Session *session_open(Error *error);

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

/* Runs a launch whose kernel, shape and parameters are set. After any outcome but GPU_DONE the
 * error holds the explanation. */
GpuOutcome session_launch(Session *session, Launch *launch, const KernelInfo *info, Error *error);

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
