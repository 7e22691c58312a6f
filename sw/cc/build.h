/* One build in progress, and what it needs from a CUDA compiler. Private to sw/cc. */
#pragma once

#include "base/process.h"
#include "sw/cc/request.h"

typedef struct {
  const Request *request;
  char *toolkit; /* the folder that --cuda-dir prints */
  char *scratch;
  char **strings; /* freed with the build */
  Error *error;
} Build;

#define CLANG "/usr/bin/clang-19"
#define SYMBOL_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$"

/* A source file, and what to make of it. */
typedef struct {
  const char *source;
  Goal goal;          /* GOAL_OBJECTS or a later one */
  const char *output; /* in the scratch folder */
  const char *name;   /* the output's final name, for dependency rules */
  const char *rule;   /* where that rule goes, in the scratch folder; or NULL */
} Unit;

typedef struct {
  /* The compiler's executable, for the caller to free. */
  char *(*locate)(Error *error);
  bool (*compile)(Build *build, const Unit *unit);
  /* Links the relocatable device code in `objects` into a host object that registers it. */
  bool (*link_device)(Build *build, const char *const *objects, const char *output);
} Toolchain;

extern const Toolchain clang_toolchain, nvcc_toolchain;
const Toolchain *toolchain_for(Compiler compiler);

/* The start of a symbol that each object with relocatable device code needs the device link to
 * define, under either compiler. */
#define DEVICE_LINK_SYMBOL "__cudaRegisterLinkedBinary"

/* Carries out a request. */
bool build_run(const Request *request, Error *error);

/* A string that lasts as long as the build. */
const char *build_format(Build *build, const char *format, ...) PRINTF_LIKE(2);

/* The path of a new file in the scratch folder. */
const char *build_temporary(Build *build, const char *suffix);

/* An object, archive or intermediate file, whole, which lasts as long as the build; or NULL. */
char *build_read(Build *build, const char *path, size_t *size);

/* Adds each word of an stb_ds array. */
void add_words(Process *process, char *const *words);

/* Adds the request's -M options, in the form that gcc, clang and nvcc share. */
void add_dependency_options(Build *build, Process *process, const Unit *unit);

/* Runs a tool, whose diagnostics go to stderr, and frees `process`. The message of a failure is
 * "could not " and `task`, and names any of NVIDIA's libraries that the tool missed. */
bool build_step(Build *build, Process *process, const char *task);

/* The same for a compiler's pass over `unit`. */
bool build_pass(Build *build, Process *process, const Unit *unit);
