/* The co-simulation: what stands behind the GPU model's scheduler ports in a run.
 *
 * It gives the model C references, Verilated modules or lockstep pairs of both, records waves, and
 * explains the earliest mismatch:
 *
 *   Cosim *cosim = cosim_open(&options, &config, error);
 *   Gpu *gpu = gpu_create(&(GpuParts){&config, memory, .schedulers = cosim_schedulers(cosim)});
 *   if (gpu_run(gpu, &run, error) == GPU_STOPPED) cosim_explain(cosim, error);
 *   gpu_destroy(gpu);
 *   cosim_close(cosim, error);
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "csim/gpu.h"
#include "tb/cosim/replay/place.h"
#include "tb/cosim/verilator/covers.h"
#include "tb/cosim/wave/window.h"

typedef enum { COSIM_MODEL, COSIM_RTL, COSIM_LOCKSTEP } CosimEngine;

enum { COSIM_MAX_RTL_FILES = 2 }; /* one for each port */

typedef struct {
  CosimEngine engine; /* COSIM_MODEL takes no waveform, and runs a user's file by its reference */
  /* Users' schedulers (--rtl), NULL where absent. Each file's top module picks its port. */
  const char *rtl_files[COSIM_MAX_RTL_FILES];
  /* The policy was named on the command line, which makes it the reference of a user's file. */
  bool warp_policy_named, block_policy_named;
  WaveOptions wave;
  EvidencePlace evidence; /* --mismatch NAME */
  const char *record;     /* --record smN|dispatcher: the unit whose record is long; or NULL */
  const char *traffic;    /* a request of replay/traffic.h, or NULL */
  const char *command;    /* the shell words that repeat the run after `heddle run`; or NULL */
} CosimOptions;

/* What ran behind one port, and what it was held to. The strings last as long as the Cosim. */
typedef struct {
  const char *rtl_file;   /* the user's file, or NULL for the built-in scheduler */
  const char *reference;  /* a policy or a C file; NULL if there is none */
  bool rules_only;        /* lockstep had no reference, so it checked only the port's rules */
  const PortStats *stats; /* its own counters */
} CosimPortReport;

typedef struct {
  uint64_t decisions;  /* grants compared in lockstep: issues, fetches and dispatched blocks */
  uint64_t mismatches; /* 0 or 1, since the first one stops the run */
  CosimPortReport warp, block;
} CosimReport;

typedef struct Cosim Cosim;

/* Builds whatever cosim_open() would build, and checks the users' files, so that a slow step or a
 * syntax error comes before the program starts. Says on stderr when it has to compile. */
bool cosim_prepare(const CosimOptions *options, const GpuConfig *config, Error *error);

/* Returns NULL on failure. The options' strings must outlive the Cosim. */
Cosim *cosim_open(const CosimOptions *options, const GpuConfig *config, Error *error);

/* Its ports may be stepped on several threads at once, and out of step with each other, unless it
 * sets `in_cycle_order`: for a waveform, and for a user's scheduler that is not isolated (see
 * lockstep/isolation.h). Call the functions below only while no port is being stepped. */
Schedulers *cosim_schedulers(Cosim *cosim);

/* If one of its ports stopped the run: writes the replay and its waveform, replaces *error
 * with the side-by-side explanation (status 123) and returns true. Otherwise changes nothing.
 * Of several failures it takes the earliest; within a cycle the dispatcher's, then the lowest SM's.
 */
bool cosim_explain(Cosim *cosim, Error *error);

CosimReport cosim_report(const Cosim *cosim);

/* Those of the users' schedulers, over all SMs so far. Free them with covers_free(). */
Cover *cosim_covers(const Cosim *cosim);

/* Frees the Cosim. Ports that are still alive must not be used again. */
bool cosim_close(Cosim *cosim, Error *error);
