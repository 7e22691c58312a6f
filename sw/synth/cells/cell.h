/* A standard cell: what it computes, how long that takes and what energy it needs. Units are ns,
 * pF, pJ, nW and um2. Fields marked "array" are stb_ds arrays. */
#pragma once

#include "sw/synth/cells/function.h"
#include "sw/synth/cells/lookup.h"

typedef enum { RISE, FALL, EDGES } Edge;

typedef enum { SENSE_SAME, SENSE_OPPOSITE, SENSE_EITHER } Sense;

/* From an input to the output that has it. The tables are by the output's edge. */
typedef struct {
  unsigned from;
  Sense sense;
  Lookup delay[EDGES], slew[EDGES];
} Arc;

/* What the cell itself takes when a pin changes, in one of its states. */
typedef struct {
  unsigned from; /* the input that caused it; an input's own number */
  Lookup energy[EDGES];
} InternalPower;

typedef struct {
  char *name;
  double capacitance[EDGES];
  Lookup setup[EDGES];   /* of a flip-flop's input */
  Truth function;        /* of an output: over the inputs, and then a flip-flop's state */
  Arc *arcs;             /* array */
  InternalPower *powers; /* array */
} Pin;

typedef struct {
  char *name;
  double area, leakage;
  Pin *pins; /* array: the inputs, and then the outputs */
  unsigned inputs, outputs;
  unsigned supplies; /* internal power is given once for each */
  bool is_flip_flop, is_on_falling_edge;
  unsigned clock; /* a flip-flop's input */
  Truth next_state, clear, preset;
} Cell;

/* False for a cell that is not logic or a flip-flop, has too many inputs for a Truth, or has a
 * broken table. It is to be freed even so. */
bool cell_read(Cell *cell, const Liberty *group, const Liberty *library);
void cell_free(Cell *cell);

/* Or -1. */
int cell_find_pin(const Cell *cell, const char *name);

/* From any input to the first output, as the mean of both edges; and that output's slew. */
double cell_delay(const Cell *cell, double input_slew, double load, double *output_slew);
