/* A design in a folder of qflow's, before and after route.sh. */
#pragma once

#include "sw/synth/layout/layout.h"

typedef struct {
  Layout layout;
  double *wires; /* by net, in pF, as qrouter extracted them */
  double area_um2, delay_ns;
} Routed;

/* Fills the folder from the result of heddle synth that lies in it, result.json. */
bool routed_prepare(const char *folder, const CellLibrary *library, Error *error);

/* The delay is OpenSTA's, with the extracted loads. It is to be freed even after an error. */
bool routed_read(Routed *routed, const char *folder, const CellLibrary *library,
                 const char *liberty, Error *error);
void routed_free(Routed *routed);

/* Of its cells, with the ports' registers, which were placed too. */
double routed_cell_area(const Routed *routed);
