/* What a run is asked to do. The options are kept as the user's text, so that heddle run, a sweep
 * and the stand-in inside the program all resolve them in one way. */
#pragma once

#include "csim/config/config.h"
#include "sw/passes/compiler.h"
#include "tb/cosim/cosim.h"

#define RUN_ENVIRONMENT "HEDDLE_RUN"

enum { MAX_RUN_THREADS = 256 };

typedef enum {
  ENGINE_FUNCTIONAL,
  ENGINE_MODEL,
  ENGINE_RTL,
  ENGINE_LOCKSTEP,
  ENGINE_SYSTEMC,
  ENGINE_COUNT
} Engine;

extern const char *const engine_names[ENGINE_COUNT];

typedef struct {
  char *name, *value;
} Setting;

/* Start from {0}, add the settings, then resolve. */
typedef struct {
  /* An stb_ds array: those of options.def, and some that heddle run adds for the stand-in. "folder"
   * is where relative paths start, and "journal" is the name of the journal. */
  Setting *settings;

  Engine engine;
  bool checks, samples;
  GpuConfig config;
  Passes passes;
  CosimOptions cosim;
  uint64_t first_timed, last_timed; /* launches, from 1 */
  uint64_t max_cycles;              /* 0 for no limit */
  uint64_t detail;                  /* 0 for none */
  uint64_t launch_entries;          /* UINT64_MAX for no limit */
  uint64_t export_cycles;
  unsigned threads;                                         /* from 1 to MAX_RUN_THREADS */
  const char *stats, *timeline, *profile, *memory, *export; /* paths, or NULL */
} RunOptions;

void run_options_add(RunOptions *options, const char *name, const char *value);

/* The last value that was given for a name, or NULL. */
const char *run_options_get(const RunOptions *options, const char *name);

/* The values of --opt and --compiler, or their defaults. They are not checked here. */
const char *run_options_passes(const RunOptions *options);
const char *run_options_compiler(const RunOptions *options);

typedef enum {
  OPTION_SHAPES = 1 << 0,  /* the GPU, its schedulers or the code that it runs */
  OPTION_LIST = 1 << 1,    /* a comma belongs to its value */
  OPTION_ORDERED = 1 << 2, /* it depends on the order of the launches */
  OPTION_PATH = 1 << 3,
  OPTION_INERT = 1 << 4,                              /* it changes no result */
  OPTION_OUTPUT = 1 << 5 | OPTION_PATH | OPTION_INERT /* a file that the run writes */
} OptionTrait;

/* False for a name that options.def lacks. */
bool run_option_is(const char *name, OptionTrait trait);

/* Whether a GPU key belongs to the model that --memory replaces. */
bool is_dram_key(const char *key);

/* The name of a given option that depends on the order of the launches, or NULL. */
const char *run_options_need_order(const RunOptions *options);

/* Checks the settings, makes their paths absolute, reads the GPU file and fills in the rest. */
bool run_options_resolve(RunOptions *options, Error *error);

/* The settings as the value of RUN_ENVIRONMENT, for the caller to free; and back. */
char *run_options_encode(const RunOptions *options);
void run_options_decode(RunOptions *options, const char *text);

void run_options_free(RunOptions *options);
