/* Which passes to run, and what they are told. */
#pragma once

#include "csim/config/config.h"
#include "sw/passes/backend.h"
#include "sw/passes/profile.h"

typedef enum { PASS_NONE, PASS_AUTO, PASS_LIST, PASS_TRACE, PASS_ACO, PASS_COUNT } Pass;

extern const char *const pass_names[PASS_COUNT];

/* The schedulers, in the order in which they run, each once, and without PASS_NONE. With any, the
 * code is lowered; PASS_AUTO is the scheduler of csim/lower. */
typedef struct {
  int count;
  Pass passes[PASS_COUNT];
} Passes;

/* Reads a list such as "trace,aco". */
bool passes_parse(Passes *passes, const char *text, Error *error);
bool passes_have(const Passes *passes, Pass pass);

typedef struct {
  Passes passes;
  const GpuConfig *config; /* for latencies and occupancy */
  const Profile *profile;  /* or NULL; trace leaves alone a function that is not in it */
  Backend backend;         /* of aco; all give the same schedule */
  uint64_t seed;           /* of aco */
  unsigned threads;        /* of aco; 0 for the usable cores */
  bool skips_lowering;     /* to try a scheduler alone, on the PTX as written */
  FILE *explanation;       /* receives what was done to each region, and why; or NULL */
  FILE *notices;           /* is told which device BACKEND_CUDA runs on; or NULL */
} CompilerOptions;
