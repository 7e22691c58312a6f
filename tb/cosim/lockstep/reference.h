/* The C reference of a design: a built-in policy, or a user's file. */
#pragma once

#include "tb/cosim/port/port.h"

typedef struct {
  char *name;   /* the policy, or the file; NULL if there is no reference */
  char *object; /* the file's shared object, or NULL */
  union {
    WarpPort *(*create_warp)(const WarpParams *params);
    BlockPort *(*create_block)(const BlockParams *params);
  };
  InputSet named;  /* the inputs whose fields a user's file names */
  PortStats stats; /* the counters that it keeps, in the order of out->stats */
} Reference;

Reference reference_built_in(const PortParams *params);
void reference_free(Reference *reference);

/* The optional inputs that it must be given. */
InputSet reference_reads(const Reference *reference, const PortParams *params);

/* Where the reference of a user's Verilog would be. The caller frees the path. */
char *reference_beside(const char *verilog);

/* The path of the reference's shared object in the cache, which the caller frees. Each setting
 * is a macro in it. */
char *reference_build(const char *path, const RtlSettings *settings, Error *error);

/* Compiles and loads a C file that defines warp_scheduler_create or block_dispatcher_create. It may
 * use whatever the built-in references use. If it keeps counters, it lists their NAMEs, up to a
 * NULL, in warp_scheduler_stats or block_dispatcher_stats. */
bool reference_from_file(Reference *reference, const char *path, const PortParams *params,
                         Error *error);
