/* The outline of a design, as Verilator elaborates it: its parameters, ports and nets. */
#pragma once

#include "tb/cosim/verilator/design.h"

typedef enum { PIN_PARAMETER, PIN_INPUT, PIN_OUTPUT, PIN_INOUT } PinKind;

typedef struct {
  char *name;
  PinKind kind;
  unsigned bits;    /* 0 if its type is not packed */
  bool is_unpacked; /* an array */
  bool is_read;   /* an input that the module, or an instance which it is passed to, may refer to */
  bool has_value; /* a parameter that is an integer of at most 64 bits */
  int64_t value;  /* its default, unless it is among the design's parameters */
} Pin;

typedef struct {
  char *name, *file;
  Pin *pins;
} OutlineModule;

/* A net or register that a waveform can show. Integers count loops, and are left out. */
typedef struct {
  char *key;  /* "MODULE NAME" */
  bool value; /* false if the name is also an integer's */
} OutlineNet;

typedef struct {
  OutlineNet *nets;    /* an stb_ds map */
  OutlineModule *tops; /* the modules that no other instantiates */
  char **files;        /* all that Verilator read */
  Table *tables;       /* not yet looked for */
} Outline;

/* Elaborates the design's top module with its parameters, or if it has no top yet, all that its
 * file holds. If Verilator refuses the Verilog, the message is its own. */
bool outline_read(Outline *outline, const Design *design, Error *error);

/* The same without the nets, from the cache while the files are as they were. */
bool outline_recall(Outline *outline, const Design *design, Error *error);

void outline_free(Outline *outline);

/* Or NULL. */
const Pin *outline_pin(const OutlineModule *module, const char *name);
