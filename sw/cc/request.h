/* What one nvcc command line asks for. */
#pragma once

#include <stdint.h>

#include "sw/cc/cc.h"

typedef enum {
  GOAL_PROGRAM,
  GOAL_ARCHIVE,        /* -lib */
  GOAL_DEVICE_LINK,    /* -dlink: an object that holds the linked device code of its inputs */
  GOAL_OBJECTS,        /* -c, -dc */
  GOAL_PTX,            /* -ptx */
  GOAL_FAT_BINARY,     /* -fatbin */
  GOAL_PREPROCESSED,   /* -E, -M, -MM */
  GOAL_DEVICE_HEADERS, /* cuda_runtime.h, precompiled for clang's device pass */
  GOAL_HOST_HEADERS,   /* and for its host pass */
  GOAL_VERSION,        /* --version */
  GOAL_TOOLKIT_PATH,   /* --cuda-dir */
} Goal;

/* An option that is true or false, or left to -use_fast_math. */
typedef enum { CHOICE_UNSET, CHOICE_TRUE, CHOICE_FALSE } Choice;

/* -ftz, -prec-div, -prec-sqrt and -fmad */
typedef enum { MATHS_FTZ, MATHS_PREC_DIV, MATHS_PREC_SQRT, MATHS_FMAD, MATHS_OPTIONS } MathsOption;

typedef enum { LANGUAGE_BY_SUFFIX, LANGUAGE_CUDA, LANGUAGE_C, LANGUAGE_CXX } Language;

/* Each list is an stb_ds array of owned words, in the form that its tool takes. */
typedef struct {
  Goal goal;
  Compiler compiler;
  Language language; /* -x */
  bool fast_maths;
  Choice maths[MATHS_OPTIONS];
  char load_cache[3];      /* -Xptxas -dlcm: the cache operator of loads that name none, or "" */
  uint8_t max_registers;   /* -maxrregcount, or 0 */
  uint8_t architecture;    /* -arch and -gencode, brought within 70 to 80; or 0 */
  bool from_environment;   /* one of request_variables held options */
  bool relocatable;        /* device code is linked across files */
  bool keeps_preprocessed; /* -cuda: in NAME.cu.cpp.ii, and not on stdout */
  bool verbose;
  const char *output, *host_compiler, *standard; /* NULL if not given */
  const char *dependency_file, *dependency_target;
  const char *precompiled;  /* a folder with device.pch and host.pch for these options, or NULL */
  bool writes_dependencies; /* -MD, -MMD */
  char **words;             /* the whole command line */
  char **inputs;
  char **preprocessor; /* for clang and the host's compiler */
  char **dependency;   /* -M and its relatives, for the pass that lists a source's headers */
  char **host;         /* for host code, and for the link */
  char **nvcc;         /* for nvcc's preprocessor and device code */
  char **linker;
} Request;

/* The environment variables whose words stand before and after those of every command line. */
extern const char *const request_variables[2];

/* `arguments` ends with NULL. The request needs freeing even on failure. */
bool request_parse(Request *request, char *const *arguments, Error *error);
void request_free(Request *request);

/* A tenth of __CUDA_ARCH__. */
unsigned request_architecture(const Request *request);

/* An option's value: the last one given, else what -use_fast_math or its absence implies. */
bool request_maths(const Request *request, MathsOption option);
