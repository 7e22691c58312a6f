/* The C face of the SystemC platform. It lives in a shared object of its own, which exports one
 * Bridge, so that only a run with --engine systemc loads SystemC. */
#pragma once

#include "csim/mem/dram.h"
#include "tb/cosim/port/port.h"

typedef struct Platform Platform;

typedef struct {
  unsigned sms; /* units 0 to sms - 1 are the warp schedulers, and unit `sms` the dispatcher */
  unsigned clock_mhz;

  /* One clock of the Verilated module inside a unit. False stops the run. */
  bool (*clock_unit)(void *context, unsigned unit, const PortIn *in, PortOut *out);
  void *context;

  void *make_memory; /* a user's heddle_memory(), or NULL for a target around `dram` */
  Dram *dram;
} PlatformParts;

typedef struct {
  /* Builds and binds the modules. SystemC allows this once in a process. */
  Platform *(*create)(const PlatformParts *parts);

  /* Runs `job` in the GPU model's thread, and returns when it does. */
  void (*run)(Platform *platform, void (*job)(void *), void *context);

  /* For the job: one clock of a unit, and one DRAM transaction, at a core cycle. */
  bool (*step)(Platform *platform, unsigned unit, uint64_t cycle, const PortIn *in, PortOut *out);
  uint64_t (*access)(Platform *platform, DramRequest request, uint64_t cycle);

  /* NULL, or the first thing that went wrong in SystemC. Steps then return false. */
  const char *(*failure)(const Platform *platform);
} Bridge;
