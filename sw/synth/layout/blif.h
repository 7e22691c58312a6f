/* The modules of a BLIF file, as Yosys writes one for write_netlist in constraints/cells.tcl.
 * Fields marked "array" and "map" are stb_ds's. */
#pragma once

#include <stdint.h>

#include "base/alloc.h"
#include "base/error.h"

/* A module numbers its own nets, and these come first. */
enum { BLIF_FALSE, BLIF_TRUE, BLIF_UNDEFINED };

typedef struct {
  const char *name;
  uint32_t net;
} BlifPin;

typedef struct {
  const char *name, *bits;
} BlifParameter;

typedef struct {
  const char *type, *name;
  BlifPin *pins;             /* array */
  BlifParameter *parameters; /* array */
} BlifCell;

typedef struct {
  struct {
    char *key;
    uint32_t value;
  } *nets;                   /* map */
  BlifPin *inputs, *outputs; /* arrays, with each port's bits in order */
  BlifCell *cells;           /* array */
  uint32_t *joined;          /* array: pairs of nets that are one */
} BlifModule;

typedef struct {
  char *text; /* which holds all the names */
  struct {
    char *key;
    BlifModule value;
  } *modules; /* map */
} Blif;

/* It is to be freed even after an error. */
bool blif_read(Blif *blif, const char *path, Error *error);
void blif_free(Blif *blif);

/* 0 if the cell lacks it. */
unsigned blif_parameter(const BlifCell *cell, const char *name);
