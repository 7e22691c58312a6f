/* A library of standard cells, and the few of them by which the rest are measured. */
#pragma once

#include "sw/synth/cells/cell.h"

/* What makes a figure comparable between processes: an area in gate equivalents, a delay in FO4,
 * and an energy or a leakage as a multiple of these. */
typedef struct {
  double area_um2, leakage_nw; /* of the smallest two-input NAND */
  double fo4_ns;               /* of the smallest inverter, driving four like it */
  double energy_pj;            /* to charge that inverter's input and discharge it */
} Yardsticks;

/* Those of the Nangate 45 nm Open Cell Library, at 1 V. Heddle's models for other nodes and for
 * memories start from 45 nm. */
extern const Yardsticks yardsticks_at_45_nm;

typedef struct {
  char *key;
  Cell value;
} NamedCell;

typedef struct {
  char *name;
  double volts;
  NamedCell *cells;                 /* stb_ds map */
  const Cell *inverter, *flip_flop; /* the smallest plain ones */
  Yardsticks yardsticks;
} CellLibrary;

/* From a file that cells_merge made. It is to be freed even after an error. */
bool library_read(CellLibrary *library, const char *path, Error *error);
void library_free(CellLibrary *library);

/* Or NULL. */
const Cell *library_find(const CellLibrary *library, const char *name);

/* The buffer with the least area times delay squared for a load; an inverter if there is none. */
const Cell *library_buffer_for(const CellLibrary *library, double load);
