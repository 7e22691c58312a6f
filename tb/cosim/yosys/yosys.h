/* A design as Yosys reads it, through slang. Every use of Yosys starts from this RTLIL, so none
 * needs to know of lists, packages, include folders or awkward paths.
 *
 * The top module is `unit`, with the design's parameters set and its tables loaded. The hierarchy
 * is kept: each instance has a module of its own, named MODULE$TOP.PATH, unless it has an interface
 * for a port, and then it is part of its parent. Each `src` attribute holds real, absolute paths.
 * Nothing is optimised, so every net of the source still has its name. */
#pragma once

#include "tb/cosim/verilator/design.h"

/* {0} reads the hardware alone, as synthesis does. The arrays are stb_ds's. */
typedef struct {
  bool assertions;   /* defines FORMAL in place of SYNTHESIS, and keeps assertions and covers */
  bool no_memories;  /* an array is one wide register, unless the design loads tables */
  bool flat;         /* one module, as a design with hierarchical references always is */
  bool unchecked;    /* looks for no latch, loop or wrong driver, which can take far longer */
  char **defines;    /* "NAME" or "NAME=VALUE", besides the design's own */
  char **files;      /* absolute paths of further Verilog, such as a harness */
  char **folders;    /* where that finds its own modules and included files */
  const char *top;   /* a module of those files, to be `unit` in place of the design's top */
  char **parameters; /* "NAME=VALUE", for that module */
} YosysReading;

#define YOSYS_REFUSAL "Yosys refuses the Verilog:"

/* The caller frees the text. Where the Verilog is at fault, the message begins with YOSYS_REFUSAL:
 * for a latch too, and without `top`, for a loop or a net with no driver or several. */
char *yosys_read(const Design *design, const YosysReading *reading, Error *error);
